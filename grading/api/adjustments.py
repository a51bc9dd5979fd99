"""Extensions, excusals and penalties for single students."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import AwareDatetime, Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import Refusal
from grading.api.inputs import Input, Text, checked, example, optional
from grading.api.outputs import Output
from grading.forms.assignments import DueField
from grading.forms.review import AdjustmentForm
from grading.models import Assignment, Student
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from grading.services.essays import adjustments

router = Router(tags=["Submissions"])

ADDRESS = "/assignments/{int:assignment_id}/students/{int:student_id}/adjustment"


class NewAdjustment(Input):
    model_config = example(penalty=1)

    due_at: AwareDatetime | None = Field(
        None, description="Later than the class's due date. It covers every attempt."
    )
    revise_by: AwareDatetime | None = optional(
        "When their invited revision is due, or null for no date. Left out, it stays as it is."
    )
    extra_attempts: int = 0
    excused: bool = False
    penalty: float = Field(0, description="In the scale's units.")
    note: Text = Field("", description="For staff only.")


class AdjustmentOut(Output):
    due_at: datetime | None
    revise_by: datetime | None = Field(description="When their invited revision is due, if any is.")
    extra_attempts: int
    excused: bool
    penalty: float = Field(description="A late penalty lapses once what counts is on time.")
    note: str


@router.get(ADDRESS, response=AdjustmentOut)
@access.rule(Rule.INSTRUCTOR)
def get_adjustment(request: SignedInRequest, assignment_id: int, student_id: int) -> AdjustmentOut:
    assignment, student = _found(request, assignment_id, student_id)
    return _in_force(coursework.of(assignment, student.pk))


@router.put(ADDRESS, response=AdjustmentOut)
@access.rule(Rule.INSTRUCTOR)
def set_adjustment(
    request: SignedInRequest, assignment_id: int, student_id: int, body: NewAdjustment
) -> AdjustmentOut:
    """Replaces all of it. A penalty changes a released mark when that is released again."""
    assignment, student = _found(request, assignment_id, student_id)
    form = AdjustmentForm(body.model_dump())
    if "revise_by" in body.model_fields_set:
        form.fields["revise_by"] = DueField()
    checked(form)
    try:
        work = adjustments.adjust(assignment, student, by=request.user, **form.cleaned_data)
    except adjustments.Unusable as refusal:
        raise Refusal(422, problems=[(refusal.field, str(refusal))]) from refusal
    return _in_force(work)


def _in_force(work: Coursework) -> AdjustmentOut:
    revise_by = work.next_revision.revision_due_at
    return AdjustmentOut.of(adjustments.in_force(work), revise_by=revise_by)


def _found(
    request: SignedInRequest, assignment_id: int, student_id: int
) -> tuple[Assignment, Student]:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    return assignment, get_object_or_404(assignment.course.students, pk=student_id)
