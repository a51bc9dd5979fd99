"""Erasing a person or a course: rows, files, and the models that learned from their essays.

Each function returns what could not be cleared from the disk at once, which is usually nothing.
"""

from django.db import transaction
from django.db.models import Q, QuerySet

from grading.models import Assignment, Course, Essay, Import, Job, Role, Student, User, written_by
from grading.models.imports import imported_to
from grading.services.base import job_kinds, locks, namesakes
from grading.services.essays import groups, storing
from grading.services.marks.comments import bank
from grading.services.marks.corrections import dismissals
from grading.services.modelling import unlearning
from grading.services.people import accounts
from grading.services.privacy import remnants
from lsa_core import InputError

UNNAMED_UPLOAD = {"title": "An upload", "error": "", "columns": {}, "authors": {}, "left_out": []}


def erase_person(user: User, *, by: User) -> list[str]:
    """The grades and comments that they gave to others stay, with no name."""
    if user == by:
        raise InputError("You cannot erase your own account. Another administrator can.")
    with transaction.atomic():
        for membership in user.memberships.filter(role=Role.INSTRUCTOR).select_related("course"):
            course = membership.course
            if not course.memberships.filter(role=Role.INSTRUCTOR).exclude(user=user).exists():
                raise InputError(
                    f"{user} is the only instructor of {course}. First switch their account off "
                    "and appoint another under Courses, or else erase the course."
                )
        _erase(user.students.all())
        user.saved_comments.filter(shared=False).delete()
        accounts.end_sessions(user)
        user.delete()
    return remnants.clear()


def erase_students(students: QuerySet[Student]) -> list[str]:
    with transaction.atomic():
        _erase(students)
    return remnants.clear()


def erase_course(course: Course) -> list[str]:
    with transaction.atomic():
        _lock(course.students.all(), course.pk)
        course.assignments.all().delete()
        _erase(course.students.all())
        course.delete()
    return remnants.clear()


def copies_of(students: QuerySet[Student]) -> QuerySet[Essay]:
    """Their essays' copies, which serve as examples in other assignments."""
    return Essay.objects.filter(original_author__in=students)


def waiting_uploads(students: QuerySet[Student]) -> QuerySet[Import]:
    """Any upload in their courses that was not imported may hold their essay."""
    uploads = Import.objects.filter(imported_to(students.values("course")))
    return uploads.exclude(state__in=[Import.State.DONE, Import.State.UNDOING, Import.State.UNDONE])


def _erase(students: QuerySet[Student]) -> None:
    _lock(students)
    bank.forget_names(students)
    ids = set(students.values_list("pk", flat=True))
    in_their_courses = Q(course__in=students.values("course"))
    copied_to = Q(pk__in=copies_of(students).values("assignment"))
    for assignment in list(Assignment.objects.filter(in_their_courses | copied_to)):
        groups.leave(assignment, ids)
        theirs = assignment.essays.filter(written_by(students) | Q(original_author__in=students))
        storing.remove(assignment, list(theirs.values_list("pk", flat=True)))
    waiting_uploads(students).delete()
    for assignment in Assignment.objects.filter(in_their_courses):
        # An essay that an earlier Gradeserver deleted may still be inside an old model.
        unlearning.forget_deleted_essays(assignment)
        # Files are named for their authors, and nothing says which of these names are theirs.
        assignment.imports.update(**UNNAMED_UPLOAD)
        assignment.jobs.filter(kind=job_kinds.IMPORT.name).update(error="")
    Job.objects.filter(in_their_courses, kind=job_kinds.IMPORT.name).update(error="")
    dismissals.forget_names(students)
    course_ids = set(students.values_list("course", flat=True))
    students.delete()
    for course_id in course_ids:
        namesakes.tell_apart(course_id)


def _lock(students: QuerySet[Student], *more_courses: int) -> None:
    copied_to = copies_of(students).values_list("assignment__course", flat=True)
    locks.lock_whole_courses(
        {*students.values_list("course", flat=True), *copied_to, *more_courses}
    )
