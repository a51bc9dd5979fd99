"""An answer key as a model keeps it, and the evidence on its points in any answers."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Vector
from lsa_core.errors import InputError
from lsa_core.key_points.evidence import Evidence, Records, as_records, stamp
from lsa_core.key_points.examining import examine
from lsa_core.key_points.marking import Scheme
from lsa_core.key_points.points import Point, Wordings, as_points
from lsa_core.key_points.statements import Statement, statement
from lsa_core.model_file import stored

# Evidence that has been kept, by the `stamp` of its point and the very text of its answer.
KeptEvidence = Mapping[tuple[str, str], Evidence]
NO_EVIDENCE: KeptEvidence = MappingProxyType({})


@dataclass(frozen=True)
class AnswerKey:
    # Every wording of every point, and the number of the point that each belongs to.
    wordings: list[str] = stored("wordings")
    owners: Indices = stored("owners")
    worths: Vector = stored("worths")
    prompt: str = stored("prompt")
    language: str = stored("language")
    # Whether the entailment model must read the answers. If not, only their words are compared.
    entailment: bool = stored("entailment")

    @classmethod
    def of(
        cls,
        points: Iterable[Point],
        scheme: Scheme | None,
        prompt: str,
        language: str,
        *,
        entailment: bool,
    ) -> Self:
        listed = as_points(points)
        worths = np.array(scheme.worths) if scheme else np.ones(len(listed))
        if len(worths) != len(listed):
            raise InputError(f"The scheme needs {len(listed)} worths: one for each key point.")
        owners = np.repeat(np.arange(len(listed)), [len(point) for point in listed])
        wordings = [wording for point in listed for wording in point]
        return cls(wordings, owners, worths, prompt, language, entailment)

    @cached_property
    def points(self) -> list[Wordings]:
        places = (np.flatnonzero(self.owners == point) for point in range(len(self.worths)))
        return [tuple(self.wordings[place] for place in own) for own in places]

    @cached_property
    def stamps(self) -> list[str]:
        return [stamp(point, self.prompt, self.language) for point in self.points]

    @cached_property
    def statements(self) -> list[Statement]:
        """One for each of `wordings`."""
        return [statement(wording, self.language) for wording in self.wordings]

    @cached_property
    def terms(self) -> list[str]:
        return sorted({term for wording in self.statements for term in wording.terms})

    def completed(self, kept: KeptEvidence, answers: Sequence[str]) -> KeptEvidence:
        """The kept evidence, and new evidence wherever these answers have none that will do."""
        new: dict[tuple[str, str], Evidence] = {}
        for point, name in zip(self.points, self.stamps, strict=True):
            if lacking := [text for text in answers if not self._will_do(kept.get((name, text)))]:
                found = examine(
                    lacking,
                    point,
                    prompt=self.prompt,
                    language=self.language,
                    neural=self.entailment,
                )
                new |= {(name, text): each for text, each in zip(lacking, found, strict=True)}
        return ChainMap(new, kept)  # type: ignore[arg-type]

    def records(self, kept: KeptEvidence, answers: Sequence[str]) -> list[Records]:
        """For each point, the evidence in each answer."""
        whole = self.completed(kept, answers)
        found = [as_records([whole[name, text] for text in answers]).copy() for name in self.stamps]
        for records in () if self.entailment else found:
            # A model that was trained on words must not be handed anything more.
            records["neural"], records["meaning"], records["vector"] = False, 0, 0
        return found

    def _will_do(self, evidence: Evidence | None) -> bool:
        return evidence is not None and as_records([evidence])["neural"][0] >= self.entailment
