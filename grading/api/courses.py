"""The caller, their courses, and class lists."""

from http import HTTPStatus

from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Query, Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import refusing_with
from grading.api.inputs import Input, checked, optional
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.forms.courses import CourseForm
from grading.models import Course, Role, User
from grading.services.people import courses

router = Router(tags=["Courses"])


class Account(Output):
    username: str
    name: str
    can_teach: bool


class NewCourse(Input):
    title: str
    term: str = ""


class CourseChanges(Input):
    title: str = optional()
    term: str = optional()
    archived: bool = optional()


class CourseOut(Output):
    id: int
    title: str
    term: str
    archived: bool
    role: Role = Field(description="Yours in this course.")
    join_url: str | None = Field(description="Where students join. Only instructors are told.")


class StudentOut(Output):
    id: int
    name: str
    external_id: str
    email: str
    has_account: bool


@router.get("/me", response=Account)
@access.rule(Rule.SIGNED_IN)
def get_account(request: SignedInRequest) -> Account:
    """Whose token this is."""
    return Account.of(request.user)


@router.get("/courses", response=Page[CourseOut])
@access.rule(Rule.SIGNED_IN)
def list_courses(request: SignedInRequest, cursor: Query[Cursor]) -> Page[CourseOut]:
    return cursor.page(request, _with_role(request.user), lambda row: _described(request, row))


@router.post("/courses", response={201: CourseOut})
@access.rule(Rule.SIGNED_IN)
def create_course(request: SignedInRequest, body: NewCourse) -> CourseOut:
    """Your account must be one that may start courses."""
    form = checked(CourseForm(body.given()))
    with refusing_with(HTTPStatus.FORBIDDEN):
        course = courses.create(**form.cleaned_data, by=request.user)
    return _described(request, _with_role(request.user).get(pk=course.pk))


@router.get("/courses/{int:course_id}", response=CourseOut)
@access.rule(Rule.MEMBER)
def get_course(request: SignedInRequest, course_id: int) -> CourseOut:
    return _described(request, get_object_or_404(_with_role(request.user), pk=course_id))


@router.patch("/courses/{int:course_id}", response=CourseOut)
@access.rule(Rule.INSTRUCTOR)
def change_course(request: SignedInRequest, course_id: int, body: CourseChanges) -> CourseOut:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = checked(CourseForm({"title": course.title, "term": course.term} | body.given()))
    with transaction.atomic():
        courses.rename(course, **form.cleaned_data)
        if body.archived is not None:
            courses.set_archived(course, body.archived)
    return _described(request, _with_role(request.user).get(pk=course.pk))


@router.get("/courses/{int:course_id}/students", response=Page[StudentOut])
@access.rule(Rule.INSTRUCTOR)
def list_students(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[StudentOut]:
    """The class list: those who joined, and those who are known only by a name or an id."""
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    return cursor.page(
        request,
        course.students.all(),
        lambda student: StudentOut.of(student, has_account=student.user_id is not None),
    )


def _with_role(user: User) -> QuerySet[Course]:
    own = access.courses_of(user).filter(memberships__user=user)
    return own.annotate(role=F("memberships__role"))


def _described(request: SignedInRequest, course: Course) -> CourseOut:
    described = CourseOut.of(course, join_url=None)
    if described.role == Role.INSTRUCTOR and course.join_token:
        described.join_url = request.build_absolute_uri(reverse("join", args=[course.join_token]))
    return described
