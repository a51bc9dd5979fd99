"""Assignments, with their scales and traits."""

from datetime import datetime
from typing import Annotated

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Header, Query, Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal
from grading.api.inputs import checked
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.api.settings_form import AssignmentChanges, NewAssignment, settings_for
from grading.forms.assignments import DeleteForm
from grading.models import Assignment, DomainText, User
from grading.services.assignments import editing, rescaling

router = Router(tags=["Assignments"])


class ScaleOut(Output):
    low: float
    high: float
    step: float
    labels: list[str] = Field(description="If there are any, they stand for 0, 1, 2 and so on.")


class TraitOut(Output):
    id: int
    name: str
    scale: ScaleOut
    weight: float
    levels: dict[str, str]
    level_names: dict[str, str]


class StaffSettings(Output):
    domain_text_ids: list[int]
    hide_names: bool
    blind_assistants: bool
    language: str
    method: Assignment.Method
    mechanics: bool


class AssignmentOut(Output):
    id: int
    course_id: int
    is_exam: bool = Field(description="Its questions are at `/exams/{id}`.")
    exam_id: int | None = Field(description="The exam that it is a question of.")
    title: str
    prompt: str = Field(
        description="Like `traits`, empty for a student while it is closed and they have no essay."
    )
    scale: ScaleOut
    traits: list[TraitOut]
    overall: Assignment.Overall
    totals_by_percent: bool
    min_words: int | None
    max_words: int | None
    is_open: bool
    due_at: datetime | None
    accepts_late: bool
    attempts: int | None
    practice: bool
    proofreading: bool
    for_staff: StaffSettings | None


@router.get("/courses/{int:course_id}/assignments", response=Page[AssignmentOut])
@access.rule(Rule.MEMBER)
def list_assignments(
    request: SignedInRequest, course_id: int, cursor: Query[Cursor]
) -> Page[AssignmentOut]:
    course = get_object_or_404(access.courses_of(request.user), pk=course_id)
    staff = _is_staff(request.user, course.pk)
    found = _visible(request.user).filter(course=course, exam=None)
    return cursor.page(
        request, found, lambda assignment: _described(assignment, request.user, staff)
    )


@router.post("/courses/{int:course_id}/assignments", response={201: AssignmentOut})
@access.rule(Rule.INSTRUCTOR)
def create_assignment(
    request: SignedInRequest, course_id: int, body: NewAssignment
) -> AssignmentOut:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    made = editing.create(course, settings_for(Assignment(course=course), body))
    return _described(_visible(request.user).get(pk=made.pk), request.user, staff=True)


@router.get("/assignments/{int:assignment_id}", response=AssignmentOut)
@access.rule(Rule.MEMBER)
def get_assignment(
    request: SignedInRequest, response: HttpResponse, assignment_id: int
) -> AssignmentOut:
    """Its `ETag` header stands for these settings: send it as `If-Match` with a change."""
    assignment = get_object_or_404(_visible(request.user), pk=assignment_id)
    return _tagged(
        response, assignment, request.user, _is_staff(request.user, assignment.course_id)
    )


@router.patch("/assignments/{int:assignment_id}", response=AssignmentOut)
@access.rule(Rule.INSTRUCTOR)
def change_assignment(
    request: SignedInRequest,
    response: HttpResponse,
    assignment_id: int,
    body: AssignmentChanges,
    etag: Annotated[str, Header(alias="If-Match")] = "*",
) -> AssignmentOut:
    """What is left out stays as it is. A change to what existing grades mean answers 409, with
    examples and a `token`: send the change again with `carry_over`. With `If-Match`, it answers
    412 if the settings have changed since you read them."""
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    answer = body.carry_over.model_dump() if body.carry_over else {}
    last_seen = version_in(etag)
    try:
        editing.change(assignment, settings_for(assignment, body), **answer, last_seen=last_seen)
    except editing.ChangedMeanwhile as conflict:
        raise Refusal(412, str(conflict)) from conflict
    except rescaling.ChoiceNeeded as asked:
        examples = [
            (one.of, f"{one.now}. Keep: {one.kept or 'not possible'}. Convert: {one.converted}.")
            for one in asked.examples
        ]
        raise Refusal(409, str(asked), examples, asked.token) from asked
    return _tagged(response, _visible(request.user).get(pk=assignment.pk), request.user, staff=True)


@router.delete("/assignments/{int:assignment_id}", response={204: None})
@access.rule(Rule.INSTRUCTOR)
def delete_assignment(request: SignedInRequest, assignment_id: int, title: str) -> None:
    """With all its essays, grades and models, for good. Give its `title` to confirm."""
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    checked(DeleteForm({"title": title}, assignment))
    editing.delete(assignment)


def version_in(etag: str) -> str:
    # A proxy that compresses an answer marks its tag as weak.
    return "" if etag == "*" else etag.removeprefix("W/").strip('"')


def _visible(user: User) -> QuerySet[Assignment]:
    texts = Prefetch("domain_texts", DomainText.objects.only("pk"))
    return access.assignments_of(user).prefetch_related("traits", texts)


def _is_staff(user: User, course_id: int) -> bool:
    return access.role_in(course_id, user) in access.STAFF_ROLES


def _tagged(
    response: HttpResponse, assignment: Assignment, user: User, staff: bool
) -> AssignmentOut:
    if staff:
        response["ETag"] = f'"{editing.version_of(assignment)}"'
    return _described(assignment, user, staff)


def _described(assignment: Assignment, user: User, staff: bool) -> AssignmentOut:
    texts = [text.pk for text in assignment.domain_texts.all()]
    readable = staff or access.may_read_prompt(assignment, user)
    return AssignmentOut.of(
        assignment,
        prompt=assignment.prompt if readable else "",
        traits=list(assignment.traits.all()) if readable else [],
        for_staff=StaffSettings.of(assignment, domain_text_ids=texts) if staff else None,
    )
