"""One writer at a time. Locks are taken in one order: course, exam, assignment, rows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from grading.models import (
    Assignment,
    Course,
    Essay,
)
from grading.models.compiled import CompiledQuery
from lsa_core import InputError


@contextmanager
def locked(assignment: Assignment) -> Iterator[Assignment]:
    """One writer at a time for an assignment's essays. Yields the assignment as it now is.

    An exam's lock covers all its questions, since a change to one answer changes a total.
    """
    with transaction.atomic():
        exam = _lock.first(assignment.exam_id) if assignment.exam_id else None
        if (current := _lock.first(assignment.pk)) is None:
            raise InputError("This assignment has been deleted.")
        if exam:
            current.exam = exam
        yield current


@CompiledQuery
def _lock(assignment_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk=assignment_id).select_for_update(no_key=True)


def lock_course(course_id: int) -> bool:
    """Hold a course until the transaction ends. False if it is gone.

    A writer to several of its assignments does this first, so that two never wait on each other.
    """
    return bool(Course.objects.filter(pk=course_id).select_for_update(no_key=True).values("pk"))


@contextmanager
def locked_with_course(assignment: Assignment) -> Iterator[Assignment]:
    """For a writer to an assignment who may also change the class list."""
    with transaction.atomic():
        lock_course(assignment.course_id)
        with locked(assignment) as current:
            yield current


def lock_whole_courses(course_ids: Collection[int]) -> None:
    """Hold these courses and all their assignments, so that no essay of theirs comes or goes."""
    for course_id in sorted(course_ids):
        lock_course(course_id)
    assignments = Assignment.objects.filter(course__in=course_ids).order_by("pk")
    list(assignments.select_for_update(no_key=True).values("pk"))


def present(essays: QuerySet[Essay], essay: Essay) -> Essay:
    """The essay as it now is, among those of a locked assignment."""
    if (current := essays.filter(pk=essay.pk).first()) is None:
        raise InputError("This essay has been deleted.")
    return current
