"""An assignment's key points as they now stand, what ticks add up to, and when to look again.

Ticks are by a point's `key`. Nothing here costs a query if the assignment has no points.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from grading.models import AnswerKey, Assignment, KeyPoint, Tick
from grading.services.base import job_kinds, jobs
from lsa_core import InputError
from lsa_core.key_points.marking import Scheme

Ticks = Mapping[str, str]


@dataclass(frozen=True)
class Key:
    assignment: Assignment
    stored: AnswerKey
    points: list[KeyPoint]

    @cached_property
    def scheme(self) -> Scheme:
        worths, capped = zip(*((point.worth, point.capped) for point in self.points), strict=True)
        return Scheme(worths, self.stored.cap, capped)

    @property
    def sets_grade(self) -> bool:
        """If not, the points are a checklist beside a grade that is given in another way."""
        return self.stored.sets_grade and self.assignment.overall != Assignment.Overall.TOTAL

    @property
    def is_shared(self) -> bool:
        return self.stored.shared and self.assignment.practice

    @property
    def texts(self) -> list[str]:
        """All its words, which a right answer may well use too."""
        wordings = (wording for point in self.points for wording in point.wordings)
        return [*wordings, self.stored.model_answer]

    @property
    def meaning(self) -> str:
        """Changes whenever the same ticks could come to another grade."""
        points = sorted((point.pk, point.worth, point.capped) for point in self.points)
        described = repr((points, self.stored.cap, self.sets_grade))
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    @property
    def awaiting_ticks(self) -> Q:
        """Selects the essays that were ticked before some point was added."""
        if self.sets_grade:
            return self.outdated_totals("grade__")
        keys = [point.key for point in self.points]
        return Q(grade__ticks__has_any_keys=keys) & ~Q(grade__ticks__has_keys=keys)

    def outdated_totals(self, path: str = "") -> Q:
        """Selects the grades that are totals of fewer points than there now are."""
        complete = Q((f"{path}ticks__has_keys", [point.key for point in self.points]))
        return Q((f"{path}by_points", True)) & ~complete

    def worth_on_scale(self, point: KeyPoint) -> float | None:
        """What it adds to the grade or takes off, since full marks need not be the scale's top.
        None where the grade is a letter, or is not the points' total."""
        scale = self.assignment.scale
        if scale.labels or not self.sets_grade:
            return None
        return round(abs(point.worth) * (scale.high - scale.low) / self._full_marks, 2)

    def worth_to_graders(self, point: KeyPoint) -> float:
        """On the scale where it can be, and otherwise as the key gives it."""
        return self.worth_on_scale(point) or point.worth

    @cached_property
    def _full_marks(self) -> float:
        return self.scheme.full_marks

    def unticked(self, ticks: Ticks) -> list[KeyPoint]:
        return [point for point in self.points if point.key not in ticks]

    def made(self, ticks: Ticks) -> list[bool]:
        return [ticks.get(point.key) == Tick.MADE for point in self.points]

    def made_so_far(self, ticks: Ticks) -> list[bool | None]:
        """None for a point that has no tick."""
        return [ticks[p.key] == Tick.MADE if p.key in ticks else None for p in self.points]

    def total(self, ticks: Ticks) -> float | None:
        """On the assignment's scale. There is none until every point has its tick."""
        if self.unticked(ticks):
            return None
        return self.scheme.total(self.made(ticks), self.assignment.scale)


@dataclass(frozen=True)
class TickedGrade:
    """The fields of a `Grade` that ticks bear on."""

    value: float | None
    ticks: dict[str, str]
    by_points: bool


def of(assignment: Assignment) -> Key | None:
    if not assignment.has_key_points:
        return None
    stored = AnswerKey.objects.filter(assignment=assignment).first()
    points = list(KeyPoint.objects.filter(assignment=assignment))
    return Key(assignment, stored, points) if stored and points else None


def outdated_totals(assignment: Assignment, path: str = "") -> Q:
    """Such grades were given for another key, so they neither teach a model nor test one."""
    key = of(assignment)
    return key.outdated_totals(path) if key and key.sets_grade else Q()


def decide(key: Key | None, ticks: Ticks, value: float | None = None) -> TickedGrade:
    """A person's ticks give the grade, unless they give another `value` themselves."""
    if not ticks.keys() <= {point.key for point in (key.points if key else ())}:
        raise InputError("A tick is for a key point that this assignment does not have.")
    if not set(ticks.values()) <= set(Tick.values):
        raise InputError("A key point is ticked as made, missing or contradicted.")
    ticks = {at: str(tick) for at, tick in ticks.items()}
    if key is None or not key.sets_grade:
        return TickedGrade(value, ticks, by_points=False)
    total = key.total(ticks)
    if value is None and total is None:
        raise InputError("Tick every key point, or give a grade yourself.")
    by_points = total is not None and value in (None, total)
    return TickedGrade(total if by_points else value, ticks, by_points)


def follow(assignment: Assignment, *, awaited: bool = False) -> None:
    """Call this after a change to the answers, points, prompt, language, readings or encoder."""
    if assignment.has_key_points:
        jobs.request(job_kinds.EXAMINE_AWAITED if awaited else job_kinds.EXAMINE, assignment)


def follow_grades(assignment: Assignment) -> None:
    """Call this after a change to the grades, from which the suggested ticks learn."""
    if assignment.has_key_points:
        jobs.request(job_kinds.JUDGE, assignment)
