"""Blank answers. Each is a zero, once a person has confirmed that nothing was lost on the way."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from grading import access
from grading.models import Assignment, Essay, Grade, Role, State, User
from grading.services.base import essay_state, locks
from grading.services.base.digests import digest_of
from grading.services.base.exam_parts import BLANK
from grading.services.essays import attempts
from lsa_core import InputError


def waiting(exam: Assignment, viewer: User) -> QuerySet[Essay]:
    """Those with no grade yet, unless a later attempt that has the answer may yet count."""
    return _counting(exam, viewer).filter(~Exists(_later_answer()), grade=None, state=State.HELD)


def answered_later(exam: Assignment, viewer: User) -> QuerySet[Essay]:
    """Those that a later attempt answers, as when a whole file follows a part that was graded."""
    return _counting(exam, viewer).filter(Exists(_later_answer()))


def later_attempts(exam: Assignment, viewer: User) -> dict[int, int]:
    """By the id of a script with such a blank: that of the attempt which answers it."""
    later = Subquery(_later_answer().values("script")[:1])
    return dict(answered_later(exam, viewer).values_list("script", later))


def _counting(exam: Assignment, viewer: User) -> QuerySet[Essay]:
    """The blanks of attempts that count, but for the viewer's own."""
    blank = Essay.objects.filter(assignment__exam=exam, problem=BLANK, counts=True)
    return blank.exclude(access.own_work(viewer)).order_by("script", "assignment__position")


def _later_answer() -> QuerySet[Essay]:
    """A subquery on blanks: the same student's answer in a later attempt that may yet count."""
    own = Essay.objects.filter(assignment=OuterRef("assignment"), student=OuterRef("student"))
    return own.filter(script__awaits_choice=True).exclude(problem=BLANK)


def token_of(essay_ids: Iterable[int]) -> str:
    """Stands for exactly the blanks, or later attempts, that were shown."""
    return digest_of(sorted(essay_ids))


def confirm(exam: Assignment, *, token: str, by: User) -> int:
    """Give each an instructor's grade of zero, which teaches no model. Returns how many."""
    if access.role_in(exam.course_id, by) != Role.INSTRUCTOR:
        raise InputError("Only an instructor can give blank answers 0.")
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


def choose_attempts(exam: Assignment, *, later: bool, token: str, by: User) -> int:
    """Count all the `later_attempts`, or keep those with the blanks. Returns how many."""
    with locks.locked(exam) as current:
        rivals = later_attempts(current, by)
        if rivals and token != token_of(rivals.values()):
            raise InputError(
                "The later attempts changed after they were listed, so nothing was changed. "
                "Check the new list, and choose again."
            )
        attempts.choose_all(current, list(rivals.values() if later else rivals))
    return len(rivals)
