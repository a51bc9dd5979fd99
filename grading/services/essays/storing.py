"""Storing essays, and choosing among a student's attempts."""

import hashlib
from collections.abc import Iterable, Sequence

from django.db.models import Max, Q

from grading.models import Assignment, Essay, NearCopy, Student, User
from grading.services.base import bulk, essay_state, grade_return, job_kinds, jobs, locks
from grading.services.modelling import versions
from lsa_core import InputError, limits
from lsa_core.text.length import count_words


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def student_for(course_id: int, user: User) -> Student:
    student, _ = Student.objects.get_or_create(
        course_id=course_id, user=user, defaults={"name": str(user), "email": user.email}
    )
    return student


def store(assignment: Assignment, essays: Sequence[Essay]) -> list[Essay]:
    """Save new essays and ask for their scores. A student's attempts are numbered as given."""
    for essay in essays:
        _prepare(essay, assignment)
    with locks.locked(assignment) as current:
        attempts = _last_attempts(assignment, (e.student_id for e in essays if e.student_id))
        for essay in essays:
            if essay.student_id:
                essay.attempt = attempts[essay.student_id] = attempts.get(essay.student_id, 0) + 1
        stored = Essay.objects.bulk_create(essays, batch_size=500)
        essay_state.refresh(current, [essay.pk for essay in stored])
        jobs.request(job_kinds.SCORE, assignment)
    return stored


def choose_attempt(essay: Essay) -> None:
    """Make this attempt the one that counts. Choosing the latest lets later ones count again."""
    if essay.student_id is None:
        raise InputError("An example has no other attempts.")
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.defer("text"), essay)
        attempts = assignment.essays.filter(student=essay.student_id)
        attempts.update(chosen=False)
        if attempts.filter(attempt__gt=essay.attempt).exists():
            attempts.filter(pk=essay.pk).update(chosen=True)
        essay_state.refresh(assignment, [essay.pk])


def remove(assignment: Assignment, essay_ids: Iterable[int]) -> None:
    """Delete essays with their grades, scores and files, and retrain without them."""
    with locks.locked(assignment) as current:
        affected: set[int] = set()
        taught = False
        for ids in bulk.chunks(essay_ids):
            doomed = current.essays.filter(pk__in=ids)
            taught = taught or doomed.filter(grade__isnull=False).exists()
            attempts = current.essays.filter(student__in=doomed.values("student"))
            pairs = NearCopy.objects.filter(Q(first__in=ids) | Q(second__in=ids))
            affected.update(attempts.values_list("pk", flat=True))
            affected.update(pk for pair in pairs.values_list("first", "second") for pk in pair)
            doomed.defer("text").delete()
        essay_state.refresh(current, affected)
        grade_return.request(current)
        if taught:
            versions.retrain_after_pause(current)


def remove_one(essay: Essay) -> None:
    with locks.locked(essay.assignment) as assignment:
        if assignment.essays.filter(pk=essay.pk, release__isnull=False).exists():
            raise InputError("This essay's mark has been released. Withdraw it first.")
        remove(assignment, [essay.pk])


def _prepare(essay: Essay, assignment: Assignment) -> None:
    essay.assignment = assignment
    # PostgreSQL cannot store a NUL, and no reader can see one.
    essay.text = essay.text.replace("\0", "")
    essay.word_count = count_words(essay.text)
    if essay.word_count > limits.ESSAY_WORDS:
        raise InputError(
            f"This essay has {essay.word_count:,} words, past the limit of {limits.ESSAY_WORDS:,}."
        )
    essay.digest = digest(essay.text)
    essay.needs_score = not essay.problem
    essay.needs_copy_check = essay.needs_feedback = essay.needs_score and bool(essay.student_id)


def _last_attempts(assignment: Assignment, student_ids: Iterable[int]) -> dict[int, int]:
    last: dict[int, int] = {}
    for ids in bulk.chunks(student_ids):
        essays = Essay.objects.filter(assignment=assignment, student__in=ids)
        last.update(essays.values_list("student").annotate(Max("attempt")))
    return last
