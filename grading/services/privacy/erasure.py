"""Erasing a person or a course: rows, files, and the models that learned from their essays."""

from django.db import transaction
from django.db.models import Q, QuerySet

from grading.models import (
    Assignment,
    Course,
    Essay,
    Guide,
    Import,
    ModelDetail,
    Role,
    Student,
    User,
)
from grading.services.assignments import editing
from grading.services.base import job_kinds, jobs, locks
from grading.services.essays import storing
from grading.services.explore import current_spaces
from grading.services.modelling import versions
from lsa_core import InputError


def essays_by(students: QuerySet[Student]) -> QuerySet[Essay]:
    """Their essays, and the copies of them that serve as examples in other assignments."""
    return Essay.objects.filter(Q(student__in=students) | Q(original_author__in=students))


@transaction.atomic
def erase_person(user: User, *, by: User) -> None:
    """The grades that they gave to others stay, with no name."""
    if user == by:
        raise InputError("You cannot erase your own account. Another administrator can.")
    for membership in user.memberships.filter(role=Role.INSTRUCTOR).select_related("course"):
        course = membership.course
        if not course.memberships.filter(role=Role.INSTRUCTOR).exclude(user=user).exists():
            raise InputError(
                f"{user} is the only instructor of {course}. "
                "They must hand the course to another instructor, or you must erase it first."
            )
    erase_students(user.students.all())
    user.delete()


@transaction.atomic
def erase_students(students: QuerySet[Student]) -> None:
    theirs = essays_by(students)
    copied_to = theirs.values_list("assignment__course", flat=True)
    for course_id in sorted({*students.values_list("course", flat=True), *copied_to}):
        locks.lock_course(course_id)
    # An essay that was merely deleted earlier may still be inside an old model of the course.
    affected = Q(pk__in=theirs.values("assignment")) | Q(course__in=students.values("course"))
    for assignment in Assignment.objects.filter(affected).order_by("pk"):
        with locks.locked(assignment) as current:
            here = theirs.filter(assignment=current)
            # An upload is titled by its file, which is often named for its author.
            current.imports.filter(pk__in=here.values("source")).update(title="An upload")
            storing.remove(current, here.values_list("pk", flat=True))
            _unlearn(current)
    # An upload that was never imported may hold their essay too, and nothing says which.
    unfinished = Import.objects.exclude(state__in=[Import.State.DONE, Import.State.UNDOING])
    unfinished.filter(assignment__course__in=students.values("course")).delete()
    students.delete()


@transaction.atomic
def erase_course(course: Course) -> None:
    locks.lock_course(course.pk)
    for assignment in course.assignments.order_by("pk"):
        editing.delete(assignment)
    erase_students(course.students.all())
    course.delete()


def _unlearn(assignment: Assignment) -> None:
    """Delete whatever was built from an essay that is gone, and build it again."""
    remaining = set(assignment.essays.values_list("pk", flat=True))
    details = ModelDetail.objects.filter(version__assignment=assignment)
    tainted = [
        version_id
        for version_id, graded, ungraded in details.values_list("pk", "essay_ids", "ungraded_ids")
        if not remaining.issuperset(graded + ungraded)
    ]
    assignment.versions.filter(pk__in=tainted).delete()
    Guide.objects.filter(assignment=assignment).delete()
    current_spaces.forget_essays(assignment.course_id)
    jobs.request(job_kinds.SCORE, assignment)
    if assignment.model_id in tainted:
        if versions.why_not_trainable(assignment):
            versions.retire(assignment)
        else:
            versions.train_now(assignment)
