"""What a student's result is made of: plain values, through which no row can be reached."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from lsa_core.proofreading.correction import Correction, Kind


class Source(StrEnum):
    PERSON = "person"
    MODEL = "model"
    ESTIMATE = "estimate"


class Status(StrEnum):
    RELEASED = "released"
    NOT_RELEASED = "not_released"
    # The others arise only in practice.
    SCORING = "scoring"
    ESTIMATED = "estimated"
    HELD = "held"
    FEEDBACK_ONLY = "feedback_only"


class Check(StrEnum):
    """How far an essay has been proofread."""

    PENDING = "pending"
    COMPLETE = "complete"
    SPELLING = "spelling"
    IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class Point:
    value: float
    label: str

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Place:
    """A place on a scale: a point, a likely range, or both. Labels have no `out_of`."""

    point: Point | None
    low: Point | None
    high: Point | None
    out_of: Point | None


@dataclass(frozen=True)
class TraitMark(Place):
    name: str
    description: str
    # The grader's own words on this criterion, which may have no point.
    comment: str = ""
    # The name of the rubric's level, if it has one.
    level: str = ""
    # What the level above asks for, where the rubric says.
    next_level: str = ""
    # Such as "counts double", without which the criteria would not seem to make the mark.
    weighting: str = ""


@dataclass(frozen=True)
class Mark(Place):
    source: Source
    traits: list[TraitMark]
    before_penalty: Point | None = None
    penalty: float = 0
    comment: str = ""
    released_at: datetime | None = None


@dataclass(frozen=True)
class Influence:
    """`direction` is 1, 0 or -1. There is no `amount` where the sum would give the score away."""

    name: str
    meaning: str
    direction: int
    amount: float | None
    # How many of the essay's corrections bear on it.
    to_fix: int
    # What the student can do about it, if anything.
    advice: str


@dataclass(frozen=True)
class Priority:
    kind: Kind
    count: int
    advice: str


@dataclass(frozen=True)
class Fixed:
    """How many of the corrections in the attempt before this one have been made."""

    count: int
    out_of: int
    attempt: int


@dataclass(frozen=True)
class Proofread:
    """It is automatic. Having no corrections means little unless the `check` is complete."""

    check: Check
    corrections: list[Correction]
    # The kinds of error that are most worth fixing, the first first.
    priorities: list[Priority]
    fixed: Fixed | None


@dataclass(frozen=True)
class TextComment:
    """What a person wrote on some words, which are counted in characters of the essay's text."""

    start: int
    end: int
    text: str
    # The name of the rubric's row that it is about, if any.
    criterion: str


@dataclass(frozen=True)
class Explanation:
    """A passage of a reading that students may read."""

    reading_id: int
    title: str
    section: str
    text: str


@dataclass(frozen=True)
class ShownPoint:
    """A key point. A misconception is listed only if the essay has it."""

    text: str
    misconception: bool
    # The marks that it earns or costs, if the points give the grade.
    worth: float | None
    # It is one of several, of which so many count.
    cap: int | None
    # "made", "missing" or "contradicted". None if it was not ticked.
    status: str | None
    # No person gave the status. With `by_words`, it was not even read for its meaning.
    automatic: bool
    by_words: bool
    # The student's sentence that shows it, if that is known.
    sentence: str
    explanation: Explanation | None


@dataclass(frozen=True)
class Result:
    status: Status
    mark: Mark | None
    # Which part of their file could not be read, as a sentence; or nothing.
    unread: str
    # Why the model gave its score. Their amounts add up to it.
    influences: list[Influence]
    # Each: reason, message, and the start and end of a stretch, or None for the whole essay.
    flags: list[dict[str, Any]]
    # As the engine's feedback has them.
    coverage: list[dict[str, Any]]
    readings: list[dict[str, Any]]
    has_feedback: bool
    feedback_coming: bool
    # In the order of the text.
    comments: list[TextComment]
    key_points: list[ShownPoint]
    # They are released, but left out until nobody can hand in any more.
    key_points_kept_back: bool
    proofreading: Proofread | None
    # Each: reason, created_at, reply, closed_at.
    requests: list[Mapping[str, Any]]

    @property
    def key_points_cap(self) -> int | None:
        return next((point.cap for point in self.key_points if point.cap), None)

    @property
    def key_points_note(self) -> str:
        if self.key_points and not any(point.status for point in self.key_points):
            return "Your answer was graded as a whole, so these are not ticked one by one."
        if not any(point.automatic for point in self.key_points):
            return ""
        how = ", from your words alone" if any(p.by_words for p in self.key_points) else ""
        return f"A computer gave the automatic ticks{how}, and they can be wrong."
