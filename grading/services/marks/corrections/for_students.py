"""The proofreading in a student's result."""

from grading.models import Essay
from grading.services.base import coursework
from grading.services.marks.corrections import priorities, revisions, showing
from grading.services.marks.corrections.dismissals import Dismissed
from grading.services.marks.result_parts import Check, Fixed, Proofread


def of(essay: Essay, dismissed: Dismissed | None = None) -> Proofread | None:
    """The essay must be as one of its authors has it. None if they may see nothing."""
    assignment = essay.assignment
    if not (assignment.proofreading and (assignment.practice or essay.release)):
        return None
    dismissed = dismissed or Dismissed(assignment)
    if (shown := showing.for_author(essay, dismissed)) is None:
        return None
    return Proofread(
        check=shown.check,
        corrections=shown.corrections,
        priorities=priorities.of(shown.corrections),
        fixed=_fixed(essay, shown, dismissed),
    )


def _fixed(essay: Essay, shown: showing.Checked, dismissed: Dismissed) -> Fixed | None:
    if (previous := _previous(essay)) is None:
        return None
    earlier = showing.for_author(previous, dismissed)
    # An error that this check did not look for is not thereby fixed.
    if not (earlier and earlier.corrections and shown.check in (Check.COMPLETE, earlier.check)):
        return None
    count = revisions.fixed(previous.text, earlier.corrections, essay.text, shown.corrections)
    return Fixed(count, out_of=len(earlier.corrections), attempt=previous.attempt)


def _previous(essay: Essay) -> Essay | None:
    if essay.attempt == 1 or essay.student_id is None:
        return None
    work = coursework.of(essay.assignment, essay.student_id)
    earlier = [pk for pk, each in work.attempts.items() if each.attempt < essay.attempt]
    found = Essay.objects.select_related("proofreading").filter(pk__in=earlier[-1:]).first()
    return found and work.own(found)
