"""A student hands in an essay."""

from django.db.models import QuerySet

from grading.models import Assignment, Essay, Student, User
from grading.models.compiled import CompiledQuery
from grading.services.base import locks, throttle
from grading.services.essays import allowances, drafts, storing
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.text.length import count_words


def submit(
    assignment: Assignment,
    user: User,
    text: str,
    *,
    document: drafts.Document | None = None,
    key: str = "",
) -> Essay:
    """Store a new attempt, and ask for its score. `document` is the file that the text is from.

    Repeating the latest attempt, or an earlier request's `key`, returns that attempt and uses up
    nothing, so a double click or a retry submits once. A corrected file is no repeat, even if its
    words are the same.
    """
    # All that can be is done outside the lock, for which a whole class queues at a deadline.
    student = storing.student_for(assignment.course_id, user)
    new = Essay(student=student, text=printable(text), submission_key=key)
    if document:
        new.file, new.file_name = document.file, document.file.name or ""
        new.file_digest = document.digest
        new.problem, new.read_in_part = document.unread, bool(document.unread)
    storing.prepare(new, assignment)
    if not count_words(new.text):
        raise InputError("There are no words to submit. Write your essay, or upload it.")
    # The lock does not cover the course, so reading it again there would only add to the wait.
    course = assignment.course
    with locks.locked(assignment) as current:
        current.course = course
        own = allowances.of(current, user)
        essay = _repeated(own, new)
        if essay is None:
            if own.refusal:
                raise InputError(own.refusal)
            throttle.spend(throttle.PRACTICE if current.practice else throttle.SUBMISSIONS, user.pk)
            # Their line of the class list may have been joined to another since it was read.
            new.student_id = own.work.student_id
            [essay] = storing.insert(current, [new], [_give_to_group(new, own)])
    drafts.clear_submitted(current, user)
    if (stored := _stored.first(essay)) is None:
        raise InputError("This essay has been deleted.")
    stored.assignment = current
    return stored


def _give_to_group(new: Essay, own: allowances.Allowance) -> list[Student]:
    """Whoever hands in a group's essay again does so for the group. Returns its partners."""
    if not (members := own.group_ids) or own.latest is None:
        return []
    # The model knows an essay's earlier drafts by its `student`, and would take it for their copy.
    first, *partners = members
    new.student_id, new.submission_key = first, _key_in_group(own, new.submission_key)
    new.group_name, new.submitted_by_id = own.latest.group_name, own.work.student_id
    return list(Student.objects.filter(pk__in=partners))


def _key_in_group(own: allowances.Allowance, key: str) -> str:
    """A key tells one student's requests apart, and another member may send the same one."""
    return key and storing.digest(f"{own.work.student_id}:{key}")


@CompiledQuery
def _stored(essay: Essay) -> QuerySet[Essay]:
    return Essay.objects.filter(pk=essay.pk)


def submit_upload(assignment: Assignment, user: User, *, seen: str) -> Essay:
    """Submit the uploaded file. `seen` is the digest of the text that its author checked."""
    with locks.locked(assignment) as current:
        draft = drafts.of(current, user)
        if draft and draft.file_name and storing.digest(draft.file_text) == seen:
            return submit(current, user, draft.file_text, document=drafts.document_of(draft))
        if repeated := _repeated(allowances.of(current, user), Essay(digest=seen)):
            return repeated
    raise InputError(
        "That file was replaced or removed in another window, so nothing was submitted."
    )


def _repeated(own: allowances.Allowance, new: Essay) -> Essay | None:
    def is_same(essay: Essay) -> bool:
        return essay.digest == new.digest and new.file_digest in ("", essay.file_digest)

    keys = (new.submission_key, _key_in_group(own, new.submission_key))
    for essay in own.attempts:
        if new.submission_key and essay.submission_key in keys:
            if not is_same(essay):
                raise InputError("This key was used for a different essay. Send a new key.")
            return essay
    return own.latest if own.latest and is_same(own.latest) else None
