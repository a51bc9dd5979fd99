"""People's grades, the checks that ask for some blind, and the second look."""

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
from grading.forms import ticks
from grading.forms.review import GradeForm
from grading.models import Assignment, Essay, Grade, ModelVersion, Role, Tick
from grading.services.marks import grades, second_look
from grading.services.modelling import blind_checks
from lsa_core.evaluation.agreement import Agreement

router = Router(tags=["Grades"])

MOST_DOUBTS = 100

Written = Annotated[StrictFloat | str, Field(description="A number, or a label such as `B+`.")]


class NewGrade(Input):
    model_config = example(last_seen=0, value=4, comment="Clearly argued.")

    last_seen: StrictInt = Field(description="The essay's `last_grade_id` when you read it.")
    value: Written = optional("Leave it out where the overall grade is a total of traits or ticks.")
    traits: dict[str, Written] = Field({}, description="By name.")
    trait_comments: dict[str, str] = Field({}, description="For the student, by trait's name.")
    ticks: dict[str, Tick] = Field({}, description="By key point's id.")
    comment: str = optional("For the student.")
    reply: str = optional("Needed to answer a student's request for a review.")


class GradeChanges(Input):
    teaches: bool = Field(description="Whether the model learns from it.")


class GradeOut(Output):
    id: int
    value: float = Field(description="On the scale that the assignment had at the time.")
    traits: dict[str, float]
    trait_comments: dict[str, str]
    ticks: dict[str, Tick] = Field(description="By key point's id.")
    by_points: bool = Field(description="Its value is its ticks' total, and follows their worths.")
    comment: str
    reason: Grade.Reason
    by: str | None
    role: Role
    saw_score: bool = Field(description="Its grader had been shown the score, so it is not blind.")
    kept: bool = Field(description="It was confirmed at a second look.")
    teaches: bool = Field(description="The model learns from it. A held essay's starts false.")
    prevails: bool
    created_at: datetime
    retracted_at: datetime | None


class SpotCheck(Output):
    waiting: list[int] = Field(description="The essays to grade.")
    verdict: ModelVersion.Verdict | None = Field(description="From all the blind grades.")
    more: int = Field(description="The further blind grades that the verdict asks for.")
    complete: bool = Field(description="None is waiting, and the verdict asks for no more.")
    against_model: bool = Field(description="The blind grades bar the model's scores.")
    agreement: Agreement | None = Field(description="Of all the blind grades with their scores.")


class OutOfLine(Output):
    essay_id: int
    grade_id: int
    trait: str | None = Field(description="Null for the overall grade.")
    grade: float
    expected: float = Field(description="What the grader's other grades suggest.")
    like: list[int] = Field(description="The graded essays that are most like it.")


class SecondLook(Output):
    items: list[OutOfLine] = Field(description="The worst first. Keep or change them to see more.")
    count: int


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
    """Draw random essays to grade blind. As many are drawn as the verdict asks for."""
    assignment = _staffed(request, assignment_id)
    with refusing_with(HTTPStatus.CONFLICT):
        blind_checks.draw(assignment, request.user)
    return _spot_check(assignment)


@router.delete("/assignments/{int:assignment_id}/spot-check", response={204: None})
@access.rule(Rule.STAFF)
def stop_spot_check(request: SignedInRequest, assignment_id: int) -> None:
    blind_checks.stop(_staffed(request, assignment_id))


@router.get("/assignments/{int:assignment_id}/second-look", response=SecondLook)
@access.rule(Rule.STAFF)
def get_second_look(request: SignedInRequest, assignment_id: int) -> SecondLook:
    """The unreleased grades that are out of line with their grader's own others."""
    assignment = _staffed(request, assignment_id)
    waiting = second_look.waiting(assignment, request.user)
    items = [
        OutOfLine.of(
            doubt,
            essay_id=doubt.essay.pk,
            grade_id=doubt.essay.grade_id,
            trait=doubt.trait.name if doubt.trait else None,
            like=[essay.pk for essay, _ in doubt.like],
        )
        for doubt in second_look.open_for(assignment, request.user, waiting[:MOST_DOUBTS])
    ]
    return SecondLook(items=items, count=len(waiting))


@router.post("/grades/{int:grade_id}/keep", response={204: None})
@access.rule(Rule.STAFF)
def keep_grade(request: SignedInRequest, grade_id: int) -> None:
    """Confirm a grade, so that the second look does not list it again."""
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    with refusing_with(HTTPStatus.CONFLICT):
        second_look.keep(grade, by=request.user)


def _staffed(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)


def _trait_names(essay: Essay) -> dict[str, str]:
    return {trait.key: trait.name for trait in essay.assignment.traits.all()}


def _entry(essay: Essay, body: NewGrade, names: dict[str, str]) -> grades.Entry:
    fields: dict[str, str] = {}
    given = body.given("traits", "trait_comments", "ticks")
    fields |= {f"ticks.{at}": ticks.PREFIX + at for at in body.ticks}
    given |= {f"ticks.{at}": tick for at, tick in body.ticks.items()}
    for place, prefix in (("traits", "trait"), ("trait_comments", "comment")):
        fields |= {f"{place}.{name}": f"{prefix}_{key}" for key, name in names.items()}
        given |= {f"{place}.{name}": value for name, value in getattr(body, place).items()}
    typed = {fields.get(place, place): value for place, value in given.items()}
    form = GradeForm(essay, typed)
    places = {field: place for place, field in fields.items()}
    problems = [
        (places.get(name, name), "This essay takes no such field.")
        for name in typed
        if name not in form.fields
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
    model = assignment.model
    waiting = list(blind_checks.waiting(assignment).values_list("pk", flat=True))
    return SpotCheck(
        waiting=waiting,
        verdict=ModelVersion.Verdict(model.verdict) if model else None,
        more=model.more if model else 0,
        complete=model is not None and not model.more and not waiting,
        against_model=model is not None and model.verdict == ModelVersion.Verdict.NOT_USABLE,
        agreement=model.evidence.get("agreement") if model else None,
    )
