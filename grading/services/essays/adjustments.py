"""Extensions, excusals and late penalties for single students."""

from dataclasses import replace
from datetime import datetime
from types import EllipsisType

from grading.models import Adjustment, Assignment, Student, User
from grading.services.base import coursework, essay_state, locks
from grading.services.base.coursework import Coursework
from grading.services.essays import revisions
from lsa_core import InputError


class Unusable(InputError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def in_force(work: Coursework) -> Adjustment:
    """A student's adjustment to start from, without a penalty that has lapsed."""
    stored = work.adjustment or Adjustment()
    return Adjustment(
        due_at=stored.due_at,
        extra_attempts=stored.extra_attempts,
        excused=stored.excused,
        penalty=work.penalty,
        note=stored.note,
    )


def adjust(
    assignment: Assignment,
    student: Student,
    *,
    by: User,
    due_at: datetime | None = None,
    extra_attempts: int = 0,
    excused: bool = False,
    penalty: float = 0,
    note: str = "",
    revise_by: datetime | EllipsisType | None = ...,
) -> Coursework:
    """Replace the student's adjustment. An excusal takes effect at once; a penalty changes a
    released mark only when that is released again.

    A penalty on a late essay is for its lateness, and lapses once what counts is on time.
    An invited revision of that essay keeps it. `revise_by`, if given, is the revision's new date.
    """
    if assignment.exam_id:
        raise InputError("An extension, excusal or penalty is for the whole exam.")
    values = {
        "due_at": due_at,
        "extra_attempts": extra_attempts,
        "excused": excused,
        "penalty": penalty,
        "note": note,
    }
    with locks.locked(assignment) as current:
        before = coursework.of(current, student.pk)
        _check_penalty(current, penalty)
        _check_extension(before, due_at)
        if revise_by is not ...:
            _check_revision_date(before, revise_by)
            revisions.move_date(before, revise_by)
        if before.adjustment and penalty == before.penalty:
            for_lateness = before.adjustment.for_lateness
        else:
            after = replace(coursework.of(current, student.pk), adjustment=Adjustment(**values))
            for_lateness = after.began_late(after.counting_id)
        if any(values.values()):
            Adjustment.objects.update_or_create(
                assignment=current,
                student=student,
                defaults={**values, "for_lateness": for_lateness, "changed_by": by},
            )
        else:
            current.adjustments.filter(student=student).delete()
        essay_state.refresh(current, before.attempts)
        return coursework.of(current, student.pk)


def _check_penalty(assignment: Assignment, penalty: float) -> None:
    scale = assignment.scale
    if not scale.contains(scale.high - penalty):
        raise Unusable(
            "penalty",
            f"A penalty must be a multiple of the scale's step of {scale.step:g}, "
            f"from 0 to {scale.high - scale.low:g}.",
        )


def _check_revision_date(work: Coursework, revise_by: datetime | None) -> None:
    if revise_by and not work.next_revision.is_revision:
        raise Unusable("revise_by", "They are not invited to revise, so there is no date to move.")


def _check_extension(work: Coursework, due_at: datetime | None) -> None:
    if due_at is None or (work.adjustment and due_at == work.adjustment.due_at):
        return
    # Any extension forgives an essay that its platform called late.
    if any(attempt.marked_late for attempt in work.attempts.values()):
        return
    if work.assignment.due_at is None:
        raise Unusable("due_at", "This assignment has no due date, so there is none to extend.")
    if due_at <= work.assignment.due_at:
        raise Unusable(
            "due_at", "This is no later than the class's due date, so it would change nothing."
        )
