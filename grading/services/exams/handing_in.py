"""A student hands in an exam, or an instructor's program does so for them."""

from collections.abc import Mapping, Sequence

from grading.models import Assignment, Essay, User
from grading.services.base import locks, throttle
from grading.services.essays import allowances, bulk_submissions, drafts, storing
from grading.services.exams import scripts
from lsa_core import InputError


def submit(exam: Assignment, user: User, texts: Mapping[int, str], *, key: str = "") -> Essay:
    """Store all the answers, by question's id, as one attempt.

    Repeating the latest attempt, or an earlier request's `key`, returns that attempt and uses up
    nothing, so a double click or a retry submits once.
    """
    storing.student_for(exam.course_id, user)
    if not (content := scripts.content(texts)):
        raise InputError("Every answer is blank, so there is nothing to submit.")
    with locks.locked(exam) as current:
        own = allowances.of(current, user)
        script = _repeated(own, content, key)
        if script is None:
            if own.refusal:
                raise InputError(own.refusal)
            throttle.spend(throttle.SUBMISSIONS, user.pk)
            new = Essay(student_id=own.work.student_id, submission_key=key)
            [script] = scripts.store(current, [scripts.NewScript(new, texts)])
    for question in current.questions:
        drafts.clear_submitted(question, user)
    return current.essays.get(pk=script.pk)


def _repeated(own: allowances.Allowance, content: dict[int, str], key: str) -> Essay | None:
    earlier = scripts.contents([script.pk for script in own.attempts])
    for script in own.attempts:
        if key and script.submission_key == key:
            if earlier[script.pk] != content:
                raise InputError("This key was used for different answers. Send a new key.")
            return script
    return own.latest if own.latest and earlier[own.latest.pk] == content else None


def store_for_students(
    exam: Assignment, entries: Sequence[tuple[bulk_submissions.Author, Mapping[int, str]]]
) -> list[bulk_submissions.Stored]:
    """All or none. Answers that their student has handed in before are not stored again."""
    with locks.locked_with_course(exam) as current:
        students = bulk_submissions.students_for(current, [author for author, _ in entries], {})
        earlier = current.essays.filter(student__in=students).only("assignment", "student")
        contents = scripts.contents([script.pk for script in earlier])
        known = {(one.student_id, frozenset(contents[one.pk].items())): one for one in earlier}
        found, added = [], []
        for student, (_, texts) in zip(students, entries, strict=True):
            new = Essay(student=student, dated=False)
            script = known.setdefault((student.pk, frozenset(scripts.content(texts).items())), new)
            found.append((script, student, script is new))
            if script is new:
                added.append(scripts.NewScript(new, texts))
        if added:
            scripts.store(current, added)
    return [bulk_submissions.Stored(one.pk, student.pk, is_new) for one, student, is_new in found]
