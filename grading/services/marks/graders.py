"""Sharing the queue among staff, and how each of them grades."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.db.models import Count, QuerySet

from grading import access
from grading.models import Assignment, Grade, Membership, Role, User
from grading.services.base import bulk, essay_state, locks
from grading.services.marks import dashboard


@dataclass(frozen=True)
class Lean:
    """How far above (lenient) or below (harsh) a yardstick someone's grades fall on average."""

    points: float
    essays: int


@dataclass(frozen=True)
class Grader:
    member: Membership
    waiting: int
    graded: int
    against_model: Lean | None
    against_instructor: Lean | None


def staff(assignment: Assignment) -> QuerySet[Membership]:
    members = assignment.course.memberships.filter(role__in=access.STAFF_ROLES)
    return members.select_related("user").order_by("pk")


def share_queue(assignment: Assignment, graders: Sequence[User]) -> int:
    """Deal the unreviewed essays out in turn, so each gets a like share of the hard ones."""
    with locks.locked(assignment) as current:
        current.essays.exclude(grader=None).update(grader=None)
        queue = current.essays.filter(listed=True, state__in=essay_state.TO_REVIEW)
        ids = list(queue.order_by(*dashboard.ORDERS["queue"]).values_list("pk", flat=True))
        for turn, grader in enumerate(graders):
            for share in bulk.chunks(ids[turn :: len(graders)]):
                queue.filter(pk__in=share).update(grader=grader)
            queue.filter(access.own_work(grader), grader=grader).update(grader=None)
    return len(ids)


def compare(assignment: Assignment) -> list[Grader]:
    queue = assignment.essays.filter(listed=True, state__in=essay_state.TO_REVIEW)
    waiting = dict(queue.filter(grader__isnull=False).values_list("grader").annotate(Count("pk")))
    latest = _latest_grades(assignment)
    graded = Counter(grader_id for grader_id, _ in latest)
    by_model = _leans(
        (grader_id, grade.value - score)
        for (grader_id, _), (grade, score) in latest.items()
        if score is not None
    )
    by_instructor = _leans(
        (grade.by, grade.value - grade.essay__grade__value)
        for grade, _ in latest.values()
        if (grade.role, grade.essay__grade__role) == (Role.ASSISTANT, Role.INSTRUCTOR)
    )
    return [
        Grader(
            member,
            waiting.get(member.user_id, 0),
            graded.get(member.user_id, 0),
            by_model.get(member.user_id),
            by_instructor.get(member.user_id),
        )
        for member in staff(assignment)
    ]


def _latest_grades(assignment: Assignment) -> dict[tuple[int, int], tuple[Any, float | None]]:
    """By grader and essay: their latest grade, and the score that their first was given against."""
    given = Grade.objects.filter(essay__assignment=assignment, retracted_at=None)
    rows = given.exclude(reason__in=Grade.FROM_FILES).values_list(
        *("by", "essay", "value", "role", "score_then"),
        *("essay__grade__value", "essay__grade__role"),
        named=True,
    )
    latest: dict[tuple[int, int], tuple[Any, float | None]] = {}
    for grade in rows:
        _, score = latest.get((grade.by, grade.essay), (None, None))
        latest[grade.by, grade.essay] = grade, grade.score_then if score is None else score
    return latest


def _leans(differences: Iterable[tuple[int, float]]) -> dict[int, Lean]:
    by_grader = defaultdict(list)
    for grader_id, difference in differences:
        by_grader[grader_id].append(difference)
    return {grader_id: Lean(fmean(own), len(own)) for grader_id, own in by_grader.items()}
