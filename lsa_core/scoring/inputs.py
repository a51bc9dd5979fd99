"""What a scorer is given to learn from, once it has been checked."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from lsa_core.arrays import Vector
from lsa_core.features.answer_key import AnswerKey
from lsa_core.scale import Scale, Trait
from lsa_core.screening.screened import Argument


@dataclass(frozen=True)
class ClassTexts:
    """All but the grades. `authors` has an entry for each of `essays`."""

    graded: Sequence[str]
    ungraded: Sequence[str]
    authors: Sequence[Hashable | None]
    language: str
    prompt: str = ""
    domain_texts: Sequence[str] = ()
    key: AnswerKey | None = None

    @property
    def essays(self) -> list[str]:
        return [*self.graded, *self.ungraded]

    @cached_property
    def arguments(self) -> list[Argument]:
        """One for each of `essays`."""
        return list(map(Argument, self.essays))

    @property
    def characters(self) -> int:
        return sum(map(len, [*self.essays, *self.domain_texts]))


@dataclass(frozen=True)
class ClassGrades:
    """Each vector has an entry for each graded essay. A trait's is NaN where none was given."""

    scale: Scale
    overall: Vector
    traits: Mapping[Trait, Vector]
    # Whether the overall score is the traits' weighted total.
    is_total: bool
