"""What an assignment allows one student: until when, how often and how long."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Adjustment, Assignment, Essay, User
from grading.services.base import deadlines


@dataclass(frozen=True)
class Terms:
    assignment: Assignment
    due_at: datetime | None
    extended: bool
    excused: bool
    # None when there is no limit.
    attempts_allowed: int | None
    attempts: list[Essay]

    @property
    def latest(self) -> Essay | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def counting(self) -> Essay | None:
        return next((essay for essay in self.attempts if essay.counts), None)

    @property
    def attempts_left(self) -> int | None:
        if self.attempts_allowed is None:
            return None
        return max(0, self.attempts_allowed - len(self.attempts))

    @property
    def past_due(self) -> bool:
        return deadlines.is_past(self.due_at, timezone.now())

    @property
    def to_do(self) -> bool:
        return not (self.attempts or self.excused or self.refusal)

    @property
    def refusal(self) -> str:
        """Why this student cannot submit now, or nothing if they can."""
        if self.assignment.course.archived:
            return "This course has been archived, so it takes no more essays."
        if not self.assignment.is_open:
            return "This assignment is not open for essays. Your instructor can open it."
        if self.past_due and not self.assignment.accepts_late:
            return (
                "The due date has passed, and this assignment takes no late essays. "
                "Your instructor can give you an extension."
            )
        if self.attempts_left == 0:
            return "You have no attempts left. Your instructor can give you another."
        return ""


def for_each(assignments: QuerySet[Assignment], user: User) -> list[Terms]:
    """With what a list of marks needs of each attempt."""
    listed = list(assignments.select_related("course").prefetch_related("traits"))
    return _for_each(listed, user, Essay.objects.select_related("release", "assessment__model"))


def of(assignment: Assignment, user: User) -> Terms:
    [found] = _for_each([assignment], user, Essay.objects.all())
    return found


def _for_each(assignments: list[Assignment], user: User, essays: QuerySet[Essay]) -> list[Terms]:
    # With a join in place of this subquery, SQLite reads every essay of the class.
    own = {"assignment__in": assignments, "student__in": user.students.values("pk")}
    adjustments = {each.assignment_id: each for each in Adjustment.objects.filter(**own)}
    attempts = defaultdict(list)
    for essay in essays.filter(**own).defer("text").order_by("attempt", "pk"):
        attempts[essay.assignment_id].append(essay)
    return [
        _terms(assignment, adjustments.get(assignment.pk), attempts[assignment.pk])
        for assignment in assignments
    ]


def outside_word_limits(assignment: Assignment, words: int) -> bool:
    """Such an essay is still taken, once its author has been told."""
    return words < (assignment.min_words or 0) or words > (assignment.max_words or words)


def _terms(assignment: Assignment, adjustment: Adjustment | None, attempts: list[Essay]) -> Terms:
    for essay in attempts:
        essay.assignment = assignment
    due_at = deadlines.due_at(assignment, adjustment)
    extra = adjustment.extra_attempts if adjustment else 0
    return Terms(
        assignment=assignment,
        due_at=due_at,
        extended=due_at != assignment.due_at,
        excused=bool(adjustment and adjustment.excused),
        attempts_allowed=None if assignment.attempts is None else assignment.attempts + extra,
        attempts=attempts,
    )
