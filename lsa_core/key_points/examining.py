"""Gathering the evidence on one point, which is all the costly work."""

from collections.abc import Iterable

import numpy as np

from lsa_core.errors import InputError
from lsa_core.key_points import objections, overlap
from lsa_core.key_points.evidence import EVIDENCE_VERSION, OBJECTIONS, RECORD, Evidence
from lsa_core.key_points.locating import in_sentences, locate
from lsa_core.key_points.points import Objection, Point, wordings_of
from lsa_core.key_points.statements import Statement, statement
from lsa_core.neural.catalog import ENTAILMENT_MODEL
from lsa_core.progress import Progress, silent
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.language import LANGUAGES
from lsa_core.text.size import check_essay_length
from lsa_core.text.words import as_texts


def can_read_meaning(language: str) -> bool:
    """Whether the entailment model knows the language, and is on this computer."""
    return language == "en" and ENTAILMENT_MODEL.is_present()


def examine(
    answers: Iterable[str],
    point: Point,
    *,
    prompt: str = "",
    language: str = "en",
    neural: bool = False,
    space: SemanticSpace | None = None,
    progress: Progress = silent,
) -> list[Evidence]:
    """The evidence in each answer. Without `neural` it is from words, and the `space` if given."""
    answers = as_texts(answers)
    for number, answer in enumerate(answers, 1):
        check_essay_length(answer, f"Answer {number}")
    check_essay_length(prompt, "The prompt")
    if language not in LANGUAGES:
        raise InputError(f"The language must be a code such as 'en', not {language!r}.")
    wordings = [statement(wording, language) for wording in wordings_of(point)]
    asked = statement(prompt, language)
    return [_examine(answer, wordings, asked, language, space) for answer in answers]


def _examine(
    text: str,
    wordings: list[Statement],
    prompt: Statement,
    language: str,
    space: SemanticSpace | None,
) -> Evidence:
    record = np.zeros((), RECORD)
    record["version"] = EVIDENCE_VERSION
    answer = in_sentences(text, language)
    if not answer.sentences:
        return record.tobytes()
    place = locate(answer, wordings, prompt, space)
    passage, span = answer.passage(place.first, place.last), answer.spans[place.likeliest]
    if objections.is_a_list(passage, wordings, prompt, language):
        record["objection"] = OBJECTIONS.index(Objection.LIST)
    elif opposite := objections.opposite_clause(answer, place, wordings):
        record["objection"], span = OBJECTIONS.index(Objection.BOTH_WAYS), opposite
    record["start"], record["end"] = span
    each = np.array([overlap.signals(passage, wording, prompt, space) for wording in wordings])
    record["overlap"] = each[each[:, :4].sum(axis=1).argmax()]
    record["sketch"] = overlap.sketch(passage)
    return record.tobytes()
