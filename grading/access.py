"""Who may see what. Every query for a course's data starts here.

What a person may not see is simply not in their queryset, so it answers 404.

Pages that grade start from `assignments_`, which has an exam's questions and not the exam. Pages
that give out or adjust marks start from `gradebook_items_`, which has the exam and not its
questions. A student reaches questions and answers only through the exam and their script.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from http import HTTPStatus
from typing import Any, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from grading.models import (
    Assignment,
    Comment,
    Course,
    Dismissal,
    DomainText,
    Essay,
    Grade,
    Import,
    KeyPoint,
    Membership,
    NearCopy,
    Role,
    SavedComment,
    Student,
    User,
    attempts_of,
    written_by,
)
from grading.models.compiled import CompiledQuery
from grading.models.imports import imported_to

# A page answers with a response, and an operation of the API with its data.
View = Callable[..., Any]

STAFF_ROLES = (Role.INSTRUCTOR, Role.ASSISTANT)


class Rule(StrEnum):
    PUBLIC = "anyone"
    SIGNED_IN = "anyone signed in"
    MEMBER = "anyone in the course"
    STUDENT = "the course's students"
    AUTHOR = "the essay's author"
    AUTHOR_OR_STAFF = "the essay's author, and the course's instructors and assistants"
    STAFF = "the course's instructors and assistants"
    INSTRUCTOR = "the course's instructors"
    ADMINISTRATOR = "administrators"


class SignedInRequest(HttpRequest):
    """What a view gets under any rule but PUBLIC."""

    user: User


def rule(declared: Rule) -> Callable[[View], View]:
    """Declare who may use a view, and send anyone not signed in to sign in.

    Within a course, the view's queryset enforces the rule; a test holds each route to it.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if declared is not Rule.PUBLIC and not request.user.is_authenticated:
                if "HX-Request" in request.headers:
                    # A redirect would put the sign-in page inside the one that is showing.
                    return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
                return redirect_to_login(request.get_full_path())
            if declared is Rule.ADMINISTRATOR and not cast(User, request.user).is_superuser:
                raise PermissionDenied
            return view(request, *args, **kwargs)

        guarded.rule = declared  # type: ignore[attr-defined]
        return guarded

    return decorate


def role_in(course_id: int, user: User) -> Role | None:
    role = _roles.first(course_id, user)
    return Role(role) if role else None


@CompiledQuery
def _roles(course_id: int, user: User) -> QuerySet[Membership, str]:
    return Membership.objects.filter(course_id=course_id, user=user).values_list("role", flat=True)


def _course_ids(user: User, *roles: Role) -> QuerySet[Membership, Any]:
    return Membership.objects.filter(user=user, role__in=roles).values("course_id")


def courses_of(user: User) -> QuerySet[Course]:
    return Course.objects.filter(pk__in=_course_ids(user, *Role))


def courses_staffed_by(user: User) -> QuerySet[Course]:
    return Course.objects.filter(pk__in=_course_ids(user, *STAFF_ROLES))


def courses_taught_by(user: User) -> QuerySet[Course]:
    return Course.objects.filter(pk__in=_course_ids(user, Role.INSTRUCTOR))


def _assignments(user: User, *roles: Role) -> QuerySet[Assignment]:
    assignments = Assignment.objects.filter(course_id__in=_course_ids(user, *roles))
    return assignments.select_related("course", "model")


def assignments_of(user: User) -> QuerySet[Assignment]:
    staffed = Q(course_id__in=_course_ids(user, *STAFF_ROLES))
    return _assignments(user, *Role).filter(Q(exam=None) | staffed)


def assignments_set_for(user: User) -> QuerySet[Assignment]:
    return gradebook_items_set_for(user).filter(is_exam=False)


def assignments_staffed_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, *STAFF_ROLES).filter(is_exam=False)


def assignments_taught_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, Role.INSTRUCTOR).filter(is_exam=False)


def gradebook_items_set_for(user: User) -> QuerySet[Assignment]:
    return _assignments(user, Role.STUDENT).filter(exam=None)


def gradebook_items_staffed_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, *STAFF_ROLES).filter(exam=None)


def gradebook_items_taught_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, Role.INSTRUCTOR).filter(exam=None)


def exams_of(user: User) -> QuerySet[Assignment]:
    return _assignments(user, *Role).filter(is_exam=True)


def exams_set_for(user: User) -> QuerySet[Assignment]:
    return _assignments(user, Role.STUDENT).filter(is_exam=True)


def exams_staffed_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, *STAFF_ROLES).filter(is_exam=True)


def exams_taught_by(user: User) -> QuerySet[Assignment]:
    return _assignments(user, Role.INSTRUCTOR).filter(is_exam=True)


def may_read_prompt(assignment: Assignment, user: User) -> bool:
    """The prompt and rubric of a closed assignment may be an exam that a student has yet to sit."""
    return (
        assignment.is_open
        or role_in(assignment.course_id, user) in STAFF_ROLES
        or _handed_in_by(user).filter(assignment=assignment).exists()
    )


def _essays(user: User, *roles: Role) -> QuerySet[Essay]:
    essays = Essay.objects.filter(assignment__course_id__in=_course_ids(user, *roles))
    return essays.select_related("assignment__course", "assignment__model", "student")


def _handed_in_by(user: User) -> QuerySet[Essay]:
    return _essays(user, Role.STUDENT).filter(written_by(user.students.all()), script=None)


def essays_written_by(user: User) -> QuerySet[Essay]:
    return _handed_in_by(user).filter(assignment__is_exam=False)


def scripts_written_by(user: User) -> QuerySet[Essay]:
    return _handed_in_by(user).filter(assignment__is_exam=True)


def essays_staffed_by(user: User) -> QuerySet[Essay]:
    return _essays(user, *STAFF_ROLES).filter(assignment__is_exam=False).exclude(kept_from(user))


def scripts_staffed_by(user: User) -> QuerySet[Essay]:
    return _essays(user, *STAFF_ROLES).filter(assignment__is_exam=True).exclude(kept_from(user))


def essays_taught_by(user: User) -> QuerySet[Essay]:
    return _essays(user, Role.INSTRUCTOR)


def essays_readable_by(user: User) -> QuerySet[Essay]:
    return essays_written_by(user) | essays_staffed_by(user)


def own_work(user: User) -> Q:
    """The essays that a member of staff wrote as a student, which others must grade."""
    return written_by(Student.objects.filter(user=user))


@CompiledQuery
def own_essay_ids(user: User, assignment_id: int) -> QuerySet[Essay, int]:
    return attempts_of(user.students.all(), [assignment_id]).values_list("pk", flat=True)


def kept_from(user: User) -> Q:
    """An assistant's own essays, whose marks they may not see before an instructor's release."""
    assisted = _course_ids(user, Role.ASSISTANT)
    return written_by(Student.objects.filter(user=user, course_id__in=assisted))


def memberships_taught_by(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(course_id__in=_course_ids(user, Role.INSTRUCTOR))


def students_taught_by(user: User) -> QuerySet[Student]:
    return Student.objects.filter(course_id__in=_course_ids(user, Role.INSTRUCTOR))


def domain_texts_readable_by(user: User) -> QuerySet[DomainText]:
    shared = Q(course_id__in=_course_ids(user, Role.STUDENT), staff_only=False)
    return DomainText.objects.filter(shared | Q(course_id__in=_course_ids(user, *STAFF_ROLES)))


def domain_texts_taught_by(user: User) -> QuerySet[DomainText]:
    return DomainText.objects.filter(course_id__in=_course_ids(user, Role.INSTRUCTOR))


def imports_taught_by(user: User) -> QuerySet[Import]:
    imports = Import.objects.filter(imported_to(_course_ids(user, Role.INSTRUCTOR)))
    return imports.select_related("assignment__course", "created_by")


def author_shown(essay: Essay) -> str:
    """What staff see in place of an essay's author, which is no name while names are hidden."""
    if essay.student is None:
        return f"Example {essay.external_id or essay.pk}"
    if essay.assignment.hide_names:
        return f"{essay.assignment.work_noun.capitalize()} {essay.pk}"
    authors = ", ".join(map(str, essay.authors()))
    return f"{essay.group_name} ({authors})" if essay.group_name else authors


def grades_staffed_by(user: User) -> QuerySet[Grade]:
    return Grade.objects.filter(essay__in=essays_staffed_by(user))


def key_points_staffed_by(user: User) -> QuerySet[KeyPoint]:
    points = KeyPoint.objects.filter(assignment__course_id__in=_course_ids(user, *STAFF_ROLES))
    return points.select_related("assignment__course")


def comments_staffed_by(user: User) -> QuerySet[Comment]:
    return Comment.objects.filter(essay__in=essays_staffed_by(user))


def saved_comments_usable_by(user: User) -> QuerySet[SavedComment]:
    staffed = SavedComment.objects.filter(course_id__in=_course_ids(user, *STAFF_ROLES))
    return staffed.filter(Q(shared=True) | Q(owner=user))


def dismissals_restorable_by(user: User) -> QuerySet[Dismissal]:
    """What holds for a whole assignment is its instructors' to decide."""
    single = Q(essay__in=essays_staffed_by(user))
    taught = Q(assignment__course_id__in=_course_ids(user, Role.INSTRUCTOR))
    return Dismissal.objects.filter(single | taught)


def copies_staffed_by(user: User) -> QuerySet[NearCopy]:
    return NearCopy.objects.filter(first__assignment__course_id__in=_course_ids(user, *STAFF_ROLES))
