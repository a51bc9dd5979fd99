"""Extensions, excusals and late penalties for single students."""

from dataclasses import replace
from datetime import datetime

from grading.models import Adjustment, Assignment, Student, User
from grading.services.base import coursework, essay_state, locks
from grading.services.base.coursework import Coursework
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
) -> Coursework:
    """Replace the student's adjustment. An excusal takes effect at once; a penalty changes a
    released mark only when that is released again.

    A penalty on a late essay is for its lateness, and lapses once what counts is on time.
    An invited revision of that essay keeps it, and so does more time for the revision.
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
        after = replace(before, adjustment=Adjustment(**values))
        _check_penalty(current, penalty)
        _check_extension(before, due_at)
        if before.adjustment and penalty == before.penalty:
            for_lateness = before.adjustment.for_lateness and not _outlasts_extension(before, after)
        else:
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


def _outlasts_extension(before: Coursework, after: Coursework) -> bool:
    """Whether a revision is given more time, while the penalty is for a draft before it.

    A student has one extension, which covers that draft too, so the penalty must stand by itself.
    """
    invitation = before.invitation_before(None)
    if not (invitation and invitation.revise_by and before.penalty and after.counting_id):
        return False
    began = after.dated_by(after.counting_id)
    is_forgiven = before.is_late(began.id) and not after.is_late(began.id)
    return is_forgiven and began.attempt <= invitation.attempt


def _check_penalty(assignment: Assignment, penalty: float) -> None:
    scale = assignment.scale
    if not scale.contains(scale.high - penalty):
        raise Unusable(
            "penalty",
            f"A penalty must be a multiple of the scale's step of {scale.step:g}, "
            f"from 0 to {scale.high - scale.low:g}.",
        )


def _check_extension(work: Coursework, due_at: datetime | None) -> None:
    if due_at is None or (work.adjustment and due_at == work.adjustment.due_at):
        return
    # Any extension forgives an essay that its platform called late.
    if any(attempt.marked_late for attempt in work.attempts.values()):
        return
    if (invitation := work.invitation_before(None)) and invitation.revise_by:
        if due_at <= invitation.revise_by:
            raise Unusable(
                "due_at", "This is no later than their revised draft is due, so it changes nothing."
            )
        return
    if work.assignment.due_at is None:
        raise Unusable("due_at", "This assignment has no due date, so there is none to extend.")
    if due_at <= work.assignment.due_at:
        raise Unusable(
            "due_at", "This is no later than the class's due date, so it would change nothing."
        )
