"""A key point as the teacher words it, and what is found of it in an answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.text.words import words

# One wording, or several of which any one will do.
Point = str | Sequence[str]
Wordings = tuple[str, ...]


class PointStatus(StrEnum):
    MADE = "made"
    MISSING = "missing"
    CONTRADICTED = "contradicted"


class Objection(StrEnum):
    """Why an answer that has a point's words gets no credit for them."""

    LIST = "list"
    BOTH_WAYS = "both ways"

    @property
    def message(self) -> str:
        if self == Objection.LIST:
            return "This lists terms, and says nothing about them."
        return "The answer says both this and its opposite."


@dataclass(frozen=True)
class Finding:
    """`answer[start:end]` is the sentence that shows it, or for a missing point the closest one.

    `probability` is that the point is made. `neural` is False if only words were compared.
    """

    status: PointStatus
    probability: float
    start: int
    end: int
    neural: bool
    objection: Objection | None = None


def wordings_of(point: Point, name: str = "The key point") -> Wordings:
    """The point's distinct wordings, or a refusal that says what is wrong with them."""
    given = [point] if isinstance(point, str) or not isinstance(point, Iterable) else list(point)
    if not all(isinstance(wording, str) for wording in given):
        raise InputError(f"{name} must be a text, or a list of its wordings.")
    if (longest := max(map(len, given), default=0)) > limits.KEY_POINT_CHARACTERS:
        raise InputError(
            f"{name} has {longest:,} characters, past the limit of "
            f"{limits.KEY_POINT_CHARACTERS:,}. Split it into shorter points."
        )
    wordings = tuple(dict.fromkeys(" ".join(each.split()) for each in given if words(each)))
    if not wordings:
        raise InputError(f"{name} has no words. Write what an answer must say.")
    if len(wordings) > limits.WORDINGS_OF_A_POINT:
        raise InputError(
            f"{name} has {len(wordings)} wordings, past the limit of "
            f"{limits.WORDINGS_OF_A_POINT}. Keep those that differ most."
        )
    return wordings


def as_points(points: Iterable[Point]) -> list[Wordings]:
    if isinstance(points, str | bytes) or not isinstance(points, Iterable):
        raise InputError("A list of key points is needed. Put a single one in a list: [point].")
    listed = list(points)
    if not listed:
        raise InputError("At least one key point is needed.")
    if len(listed) > limits.KEY_POINTS:
        raise InputError(f"There are {len(listed)} key points. The limit is {limits.KEY_POINTS}.")
    return [wordings_of(point, f"Key point {n}") for n, point in enumerate(listed, 1)]
