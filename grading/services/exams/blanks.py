"""Blank answers. Each is a zero, once a person has confirmed that nothing was lost on the way."""

import hashlib
from collections.abc import Iterable

from django.db.models import QuerySet

from grading import access
from grading.models import Assignment, Essay, Grade, State, User
from grading.services.base import essay_state, locks
from grading.services.base.exam_parts import BLANK
from lsa_core import InputError


def waiting(exam: Assignment, viewer: User) -> QuerySet[Essay]:
    """Those of attempts that count, with no grade yet, but for the viewer's own."""
    blank = Essay.objects.filter(assignment__exam=exam, problem=BLANK, counts=True, grade=None)
    blank = blank.filter(state=State.HELD).exclude(access.own_work(viewer))
    return blank.order_by("script", "assignment__position")


def token_of(answer_ids: Iterable[int]) -> str:
    """Stands for exactly the blanks that were shown."""
    return hashlib.sha256(repr(sorted(answer_ids)).encode()).hexdigest()


def confirm(exam: Assignment, *, token: str, by: User) -> int:
    """Give each an instructor's grade of zero, which teaches no model. Returns how many."""
    with locks.locked(exam) as current:
        scripts = dict(waiting(current, by).values_list("pk", "script"))
        if scripts and token != token_of(scripts):
            raise InputError(
                "The blank answers changed after they were listed, so none was confirmed. "
                "Check the new list, and confirm again."
            )
        zero = {"value": 0, "reason": Grade.Reason.REVIEW, "by": by, "teaches": False}
        Grade.objects.bulk_create((Grade(essay_id=pk, **zero) for pk in scripts), batch_size=500)
        essay_state.refresh(current, [pk for pk in scripts.values() if pk])
    return len(scripts)
