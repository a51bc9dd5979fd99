"""A student hands in an essay."""

from django.core.files import File

from grading.models import Assignment, Essay, User
from grading.services.base import locks, throttle
from grading.services.essays import allowances, drafts, storing
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.text.length import count_words


def submit(
    assignment: Assignment, user: User, text: str, *, file: File | None = None, key: str = ""
) -> Essay:
    """Store a new attempt, and ask for its score. `file` is the document that the text is from.

    Repeating the latest attempt's text, or an earlier request's `key`, returns that attempt and
    uses up nothing, so a double click or a retry submits once.
    """
    # All that can be is done outside the lock, for which a whole class queues at a deadline.
    student = storing.student_for(assignment.course_id, user)
    new = Essay(student=student, text=printable(text), submission_key=key)
    storing.prepare(new, assignment)
    if not count_words(new.text):
        raise InputError("There are no words to submit. Write your essay, or upload it.")
    if file is not None:
        new.file, new.file_name = file, file.name or ""
    with locks.locked(assignment) as current:
        own = allowances.of(current, user)
        essay = _repeated(own, new.digest, key)
        if essay is None:
            if own.refusal:
                raise InputError(own.refusal)
            throttle.spend(throttle.PRACTICE if current.practice else throttle.SUBMISSIONS, user.pk)
            [essay] = storing.insert(current, [new])
    drafts.clear_submitted(current, user)
    return current.essays.get(pk=essay.pk)


def submit_upload(assignment: Assignment, user: User, *, seen: str) -> Essay:
    """Submit the uploaded file. `seen` is the digest of the text that its author checked."""
    with locks.locked(assignment) as current:
        draft = drafts.of(current, user)
        if draft and draft.file_name and storing.digest(draft.file_text) == seen:
            with draft.file.open("rb") as stored:
                return submit(current, user, draft.file_text, file=File(stored, draft.file_name))
        if repeated := _repeated(allowances.of(current, user), seen):
            return repeated
    raise InputError(
        "That file was replaced or removed in another window, so nothing was submitted."
    )


def _repeated(own: allowances.Terms, digest: str, key: str = "") -> Essay | None:
    for essay in own.attempts:
        if key and essay.submission_key == key:
            if essay.digest != digest:
                raise InputError("This key was used for a different essay. Send a new key.")
            return essay
    return own.latest if own.latest and own.latest.digest == digest else None
