"""Sharing the queue among staff, and how each of them grades."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Avg, Count, F, Q, QuerySet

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
    return len(ids)


def compare(assignment: Assignment) -> list[Grader]:
    queue = assignment.essays.filter(listed=True, state__in=essay_state.TO_REVIEW)
    waiting = dict(queue.filter(grader__isnull=False).values_list("grader").annotate(Count("pk")))
    given = Grade.objects.filter(essay__assignment=assignment, retracted_at=None).exclude(
        reason__in=[Grade.Reason.UPLOADED, Grade.Reason.SECOND]
    )
    graded = dict(given.order_by().values_list("by").annotate(Count("essay", distinct=True)))
    by_model = _leans(given.filter(score_then__isnull=False), "score_then")
    overruled = Q(role=Role.ASSISTANT, essay__grade__role=Role.INSTRUCTOR)
    by_instructor = _leans(given.filter(overruled), "essay__grade__value")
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


def _leans(grades: QuerySet[Grade], yardstick: str) -> dict[int, Lean]:
    by_grader = grades.order_by().values_list("by")
    rows = by_grader.annotate(lean=Avg(F("value") - F(yardstick)), essays=Count("*"))
    return {user_id: Lean(points, essays) for user_id, points, essays in rows}
