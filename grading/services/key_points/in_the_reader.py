"""What runs in the worker's child, which has the encoder and no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lsa_core.applications.outline import document_passages
from lsa_core.key_points import examining
from lsa_core.key_points.evidence import Evidence
from lsa_core.space.semantic_space import NoSpaceError, SemanticSpace


@dataclass(frozen=True)
class Setting:
    prompt: str
    language: str
    neural: bool
    # Texts on the subject, whose space tells which words are related.
    background: tuple[str, ...] = ()


def examine(setting: Setting, work: Sequence[tuple[list[str], list[str]]]) -> list[list[Evidence]]:
    """For each pair of a point's wordings and some answers, the evidence in each answer."""
    return [
        examining.examine(
            answers,
            wordings,
            prompt=setting.prompt,
            language=setting.language,
            neural=setting.neural,
            space=_space(setting.background) if setting.background else None,
        )
        for wordings, answers in work
    ]


@lru_cache(maxsize=2)
def _space(texts: tuple[str, ...]) -> SemanticSpace | None:
    passages = [passage.text for passage in document_passages([("", text) for text in texts])]
    try:
        return SemanticSpace(discount_common=True, min_passages=2).fit(passages)
    except NoSpaceError:
        return None
