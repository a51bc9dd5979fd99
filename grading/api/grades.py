"""People's grades, and the spot check that asks for some blind."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field, StrictFloat, StrictInt

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api import essays
from grading.api.errors import Refusal, refusing_with
from grading.api.inputs import Input, example, optional, problems_of
from grading.api.outputs import Output
from grading.api.paging import Cursor, Page
from grading.forms.review import GradeForm
from grading.models import Assignment, Essay, Grade, Role
from grading.services.marks import grades
from grading.services.modelling import spot_checks
from lsa_core.evaluation.agreement import Agreement

router = Router(tags=["Grades"])

Written = Annotated[StrictFloat | str, Field(description="A number, or a label such as `B+`.")]


class NewGrade(Input):
    model_config = example(last_seen=0, value=4, comment="Clearly argued.")

    last_seen: StrictInt = Field(description="The essay's `last_grade_id` when you read it.")
    value: Written = optional("Leave it out where the overall grade is the traits' total.")
    traits: dict[str, Written] = Field({}, description="By name.")
    trait_comments: dict[str, str] = Field({}, description="For the student, by trait's name.")
    comment: str = optional("For the student.")
    reply: str = optional("Needed to answer a student's request for a review.")


class GradeChanges(Input):
    teaches: bool = Field(description="Whether the model learns from it.")


class GradeOut(Output):
    id: int
    value: float = Field(description="On the scale that the assignment had at the time.")
    traits: dict[str, float]
    trait_comments: dict[str, str]
    comment: str
    reason: Grade.Reason
    by: str | None
    role: Role
    saw_score: bool
    teaches: bool = Field(description="The model learns from it. A held essay's starts false.")
    prevails: bool
    created_at: datetime
    retracted_at: datetime | None


class SpotCheck(Output):
    waiting: list[int] = Field(description="The essays to grade.")
    complete: bool
    against_model: bool = Field(description="It bars the model's scores, whatever the verdict.")
    agreement: Agreement | None = Field(description="Of the grades so far with their scores.")


@router.get("/essays/{int:essay_id}/grades", response=Page[GradeOut])
@access.rule(Rule.STAFF)
def list_grades(request: SignedInRequest, essay_id: int, cursor: Query[Cursor]) -> Page[GradeOut]:
    """Every grade that it was given. 409 while the essay is blind."""
    essay = essays.in_sight(essays.staffed(request, essay_id))
    names = _trait_names(essay)
    given = essay.grades.select_related("by")
    return cursor.page(request, given, lambda grade: _described(grade, essay, names))


@router.post("/essays/{int:essay_id}/grades", response={201: GradeOut})
@access.rule(Rule.STAFF)
def give_grade(request: SignedInRequest, essay_id: int, body: NewGrade) -> GradeOut:
    """409 if it was graded since `last_seen`: read the essay again, and decide."""
    essay = essays.staffed(request, essay_id)
    names = _trait_names(essay)
    entry = _entry(essay, body, names)
    with refusing_with(HTTPStatus.CONFLICT):
        grade = grades.give(essay, entry, by=request.user, last_seen=body.last_seen)
    essay.refresh_from_db(fields=["grade"])
    return _described(grade, essay, names)


@router.patch("/grades/{int:grade_id}", response=GradeOut)
@access.rule(Rule.STAFF)
def change_grade(request: SignedInRequest, grade_id: int, body: GradeChanges) -> GradeOut:
    """Keep a grade from the model, or let it teach. 409 while the essay is blind."""
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    essay = essays.in_sight(grade.essay)
    with refusing_with(HTTPStatus.CONFLICT):
        grades.set_teaching(grade, body.teaches, by=request.user)
    return _described(grade, essay, _trait_names(essay))


@router.delete("/grades/{int:grade_id}", response={204: None})
@access.rule(Rule.STAFF)
def retract_grade(request: SignedInRequest, grade_id: int) -> None:
    """Take back a grade that was entered by mistake. It stays in the essay's history."""
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    with refusing_with(HTTPStatus.CONFLICT):
        grades.retract(grade, by=request.user)


@router.get("/assignments/{int:assignment_id}/spot-check", response=SpotCheck)
@access.rule(Rule.STAFF)
def get_spot_check(request: SignedInRequest, assignment_id: int) -> SpotCheck:
    return _spot_check(_staffed(request, assignment_id))


@router.post("/assignments/{int:assignment_id}/spot-check", response=SpotCheck)
@access.rule(Rule.STAFF)
def start_spot_check(request: SignedInRequest, assignment_id: int) -> SpotCheck:
    """Draw random essays to grade blind. An unproven model's scores can be released after it."""
    assignment = _staffed(request, assignment_id)
    with refusing_with(HTTPStatus.CONFLICT):
        spot_checks.draw(assignment)
    return _spot_check(assignment)


@router.delete("/assignments/{int:assignment_id}/spot-check", response={204: None})
@access.rule(Rule.STAFF)
def stop_spot_check(request: SignedInRequest, assignment_id: int) -> None:
    spot_checks.stop(_staffed(request, assignment_id))


def _staffed(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)


def _trait_names(essay: Essay) -> dict[str, str]:
    return {trait.key: trait.name for trait in essay.assignment.traits.all()}


def _entry(essay: Essay, body: NewGrade, names: dict[str, str]) -> grades.Entry:
    fields: dict[str, str] = {}
    given = body.given("traits", "trait_comments")
    for place, prefix in (("traits", "trait"), ("trait_comments", "comment")):
        fields |= {f"{place}.{name}": f"{prefix}_{key}" for key, name in names.items()}
        given |= {f"{place}.{name}": value for name, value in getattr(body, place).items()}
    typed = {fields.get(place, place): value for place, value in given.items()}
    form = GradeForm(essay, typed)
    places = {field: place for place, field in fields.items()}
    problems = [
        (name, "This essay takes no such field.") for name in typed if name not in form.fields
    ]
    problems += [(places.get(name, name), message) for name, message in problems_of(form)]
    # A retry of an answer to a request has a reply too many, but the conflict is the real news.
    if problems and body.last_seen == grades.latest_id(essay):
        raise Refusal(422, problems=problems)
    if problems:
        raise Refusal(409, "This essay's grades have changed since you read it.", problems)
    return form.entry()


def _described(grade: Grade, essay: Essay, names: dict[str, str]) -> GradeOut:
    def by_name(by_key: dict[str, Any]) -> dict[str, Any]:
        return {names[key]: value for key, value in by_key.items() if key in names}

    return GradeOut.of(
        grade,
        traits=by_name(grade.traits),
        trait_comments=by_name(grade.trait_comments),
        by=str(grade.by) if grade.by else None,
        prevails=grade.pk == essay.grade_id,
    )


def _spot_check(assignment: Assignment) -> SpotCheck:
    summary = spot_checks.summary(assignment)
    return SpotCheck(
        waiting=list(spot_checks.waiting(assignment).values_list("pk", flat=True)),
        complete=spot_checks.is_complete(assignment),
        against_model=summary is not None and summary.is_weak,
        agreement=summary.agreement if summary else None,
    )
