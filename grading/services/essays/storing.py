"""Storing essays, and deleting them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from grading.models import Assignment, Essay, NearCopy, Student, User, attempts_of, written_by
from grading.models.compiled import CompiledQuery
from grading.services.base import (
    bulk,
    coursework,
    deadlines,
    essay_state,
    grade_return,
    job_kinds,
    jobs,
    locks,
    namesakes,
)
from grading.services.essays import attempts
from grading.services.modelling import reading_queue, unlearning
from lsa_core import InputError
from lsa_core.screening.boilerplate import counted_words
from lsa_core.text.size import check_essay_length


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def student_for(course_id: int, user: User, *, locked: bool = False) -> Student:
    if known := _line.first(course_id, user, locked):
        return known
    student, created = _line.queryset(course_id, user, locked).get_or_create(
        course_id=course_id, user=user, defaults={"name": str(user), "email": user.email}
    )
    if created:
        namesakes.tell_apart(course_id)
    return student


@CompiledQuery
def _line(course_id: int, user: User, locked: bool) -> QuerySet[Student]:
    own = Student.objects.filter(course_id=course_id, user=user)
    return own.select_for_update(no_key=True) if locked else own


def store(
    assignment: Assignment, essays: Sequence[Essay], partners: Sequence[Sequence[Student]] = ()
) -> list[Essay]:
    """Save new essays and ask for their scores. A student's attempts are numbered as given.

    `partners` has, for each essay, the members of its group besides its student.
    """
    for essay in essays:
        prepare(essay, assignment)
    with locks.locked(assignment) as current:
        return insert(current, essays, partners)


def insert(
    locked: Assignment, prepared: Sequence[Essay], partners: Sequence[Sequence[Student]] = ()
) -> list[Essay]:
    """The part of `store` that needs the assignment's lock."""
    if locked.is_exam or (locked.exam_id and any(essay.student_id for essay in prepared)):
        raise InputError(
            "The class's answers to an exam are handed in or uploaded for the whole exam. "
            "A single question takes only examples."
        )
    stored = number_and_save(locked, prepared, partners)
    essay_state.refresh(locked, [essay.pk for essay in stored])
    ask_for_scores(locked, stored)
    return stored


def number_and_save(
    locked: Assignment, prepared: Sequence[Essay], partners: Sequence[Sequence[Student]] = ()
) -> list[Essay]:
    authors = []
    for essay, others in zip(prepared, partners or [()] * len(prepared), strict=True):
        ids = [essay.student_id, *(other.pk for other in others)] if essay.student_id else []
        authors.append(list(dict.fromkeys(ids)))
    latest = _latest_attempts(locked, (pk for own in authors for pk in own))
    last = Counter({pk: attempt.attempt for pk, attempt in latest.items()})
    for essay, own in zip(prepared, authors, strict=True):
        essay.attempt = attempts.next_number(last, own)
        essay.is_revision, essay.revision_due_at = deadlines.revision_after(
            latest[pk] for pk in own if pk in latest
        )
        if essay.is_revision and not essay.dated:
            # Its platform went by the class's date. One that is here by its own was not late.
            essay.marked_late &= deadlines.is_past(essay.revision_due_at, essay.submitted_at)
    stored = Essay.objects.bulk_create(prepared, batch_size=500)
    Essay.partners.through.objects.bulk_create(
        Essay.partners.through(essay_id=essay.pk, student_id=pk)
        for essay, own in zip(stored, authors, strict=True)
        for pk in own[1:]
    )
    return stored


def ask_for_scores(locked: Assignment, stored: Sequence[Essay]) -> None:
    reading_queue.add_new(locked, stored)
    jobs.request(job_kinds.SCORE, locked)


def remove(assignment: Assignment, essay_ids: Iterable[int]) -> None:
    """Delete essays with their grades, scores and files, and every model that holds their words."""
    with locks.locked(assignment) as current:
        affected: set[int] = set()
        deleted = 0
        for ids in bulk.chunks(essay_ids):
            doomed = current.essays.filter(pk__in=ids)
            for question in current.questions.all() if current.is_exam else ():
                remove(
                    question, question.essays.filter(script__in=ids).values_list("pk", flat=True)
                )
            authors = {pk for own in coursework.authors_of(doomed).values() for pk in own}
            pairs = NearCopy.objects.filter(Q(first__in=ids) | Q(second__in=ids))
            affected.update(current.essays.filter(written_by(authors)).values_list("pk", flat=True))
            affected.update(pk for pair in pairs.values_list("first", "second") for pk in pair)
            deleted += doomed.defer("text").delete()[0]
        essay_state.refresh(current, affected)
        grade_return.request(current)
        if deleted:
            unlearning.forget_deleted_essays(current)


def remove_one(essay: Essay) -> None:
    if essay.script_id:
        raise InputError("This is one answer of an exam. Delete the student's whole attempt.")
    with locks.locked(essay.assignment) as assignment:
        if assignment.essays.filter(pk=essay.pk, release__isnull=False).exists():
            raise InputError("This essay's mark has been released. Withdraw it first.")
        remove(assignment, [essay.pk])


def prepare(essay: Essay, assignment: Assignment) -> None:
    essay.assignment = assignment
    # PostgreSQL cannot store a NUL, and no reader can see one.
    essay.text = essay.text.replace("\0", "")
    check_essay_length(essay.text)
    essay.word_count = counted_words(essay.text)
    essay.digest = digest(essay.text)
    essay.needs_score = not essay.problem
    essay.needs_feedback = essay.needs_score and bool(essay.student_id)
    # Adding a scanned page must not keep the rest from being compared with the class.
    essay.needs_copy_check = essay.needs_feedback or (essay.read_in_part and bool(essay.student_id))


def _latest_attempts(assignment: Assignment, student_ids: Iterable[int]) -> dict[int, Any]:
    """By student, for those who have one."""
    latest: dict[int, Any] = {}
    for ids in bulk.chunks(student_ids):
        wanted = set(ids)
        for row in _attempt_rows(assignment, ids):
            latest |= dict.fromkeys(wanted & {row.student, row.partners}, row)
    return latest


@CompiledQuery
def _attempt_rows(assignment: Assignment, student_ids: list[int]) -> QuerySet[Essay, Any]:
    """An essay has a row for each partner, or one with none."""
    dates = ("invited", "revise_by", *deadlines.RevisionDate._fields)
    essays = attempts_of(student_ids, [assignment.pk]).order_by("attempt", "pk")
    return essays.values_list("attempt", "student", "partners", *dates, named=True)
