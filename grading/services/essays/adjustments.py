"""Extensions, excusals and late penalties for single students."""

from datetime import datetime

from grading.models import Adjustment, Assignment, Student, User
from grading.services.base import essay_state, locks
from lsa_core import InputError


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
) -> None:
    """Replace the student's adjustment. A released mark changes only when released again."""
    with locks.locked(assignment) as current:
        scale = current.scale
        if not scale.contains(scale.high - penalty):
            raise InputError(
                f"A penalty must be a multiple of the scale's step of {scale.step:g}, "
                f"from 0 to {scale.high - scale.low:g}."
            )
        terms = {
            "due_at": due_at,
            "extra_attempts": extra_attempts,
            "excused": excused,
            "penalty": penalty,
            "note": note,
        }
        if any(terms.values()):
            Adjustment.objects.update_or_create(
                assignment=current, student=student, defaults={**terms, "changed_by": by}
            )
        else:
            current.adjustments.filter(student=student).delete()
        attempts = current.essays.filter(student=student)
        essay_state.refresh(current, attempts.values_list("pk", flat=True))
