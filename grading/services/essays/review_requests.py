"""A student asks for a person's grade. Only `grades.give`, with a reply, closes the request."""

from grading.models import Essay, ReviewRequest, State
from grading.services.base import coursework, essay_state, locks, throttle
from grading.services.essays import replies
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable

LONGEST_REASON = 4000
REQUESTS = throttle.Limit("requests for a review", most=5, minutes=60)


def why_not(essay: Essay) -> str:
    """Why its author cannot ask for a review of this essay, or nothing if they can."""
    if essay.assignment.course.archived:
        return "This course has been archived, so it takes no more requests."
    if essay.state == State.EXCUSED:
        return "You are excused from this assignment, so there is no mark to review."
    if not essay.counts:
        return "Only the attempt that counts can be reviewed."
    if essay.release_id is None and not essay.assignment.practice:
        return (
            f"You can ask for a review once this {essay.assignment.work_noun}'s mark is released."
        )
    if essay.open_request() or replies.unsent(essay):
        return "You have already asked for a review of this essay, and it is waiting for a person."
    return ""


def ask(essay: Essay, reason: str, *, throttled: bool = True) -> ReviewRequest:
    """`essay` is as the author who asks has it. A request about several answers is throttled once.

    Asking twice in the same words, as a double click does, makes one request.
    """
    reason = printable(reason)
    if not reason:
        raise InputError("Say what you would like a person to look at.")
    if len(reason) > LONGEST_REASON:
        raise InputError(f"Shorten your reason to at most {LONGEST_REASON:,} characters.")
    with locks.locked(essay.assignment) as assignment:
        asker = coursework.of(assignment, essay.student_id or 0)
        theirs = assignment.essays.filter(pk__in=asker.attempts).defer("text")
        essay = asker.own(locks.present(theirs, essay))
        if repeated := essay.requests.filter(closed_at=None, reason=reason).first():
            return repeated
        if refusal := why_not(essay):
            raise InputError(refusal)
        if throttled:
            throttle.spend(REQUESTS, essay.student_id)
        request = essay.requests.create(reason=reason)
        # Whoever it was shared out to has finished with it, and may not be able to answer.
        Essay.objects.filter(pk=essay.pk).update(grader=None)
        essay_state.refresh(assignment, [essay.pk])
    return request
