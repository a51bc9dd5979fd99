"""Training a model, how far the work has got, and the model's report."""

from datetime import datetime
from http import HTTPStatus

from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Query, Router
from pydantic import Field

from grading import access
from grading.access import Rule, SignedInRequest
from grading.api.errors import refusing_with
from grading.api.outputs import Output, Work
from grading.api.paging import Cursor, Page
from grading.models import Assignment, ModelDetail, ModelVersion, State
from grading.services.marks import dashboard, next_step
from grading.services.modelling import methods, retraining
from lsa_core.evaluation.agreement import Agreement
from lsa_core.evaluation.report import Confusion, CurvePoint, GroupDifference, Report, SecondGrader
from lsa_core.evaluation.verdict import Decision, Verdict

router = Router(tags=["Training"])


class ModelOut(Output):
    number: int
    verdict: ModelVersion.Verdict = Field(description="From all the grades given blind.")
    more: int = Field(description="The further blind grades that the verdict asks for.")
    qwk: float | None = Field(description="Null until its report is made, while `busy`.")
    graded_count: int
    created_at: datetime


class Progress(Output):
    busy: bool = Field(description="A model is training or waits to, or essays await its scores.")
    training: Work | None = Field(description="The latest training.")
    model: ModelOut | None = Field(description="The one in use.")
    method: Assignment.Method = Field(description="That of a model trained now.")
    method_note: str = Field(description="Why, if it is not the one that the settings name.")
    unscored: int = Field(description="Essays that the model is still to score.")
    essays: dict[State, int] = Field(description="The class's essays, by state.")


class ReportOut(Output):
    model: ModelOut
    summary: list[str] = Field(description="The findings in plain words.")
    method: str
    methods: dict[str, Agreement] = Field(description="With grades that the model had not seen.")
    traits: dict[str, Agreement]
    confusion: Confusion
    curve: list[CurvePoint]
    second_grader: SecondGrader | None
    groups: list[GroupDifference]


@router.post("/assignments/{int:assignment_id}/train", response={202: Progress})
@access.rule(Rule.INSTRUCTOR)
def train(request: SignedInRequest, assignment_id: int) -> Progress:
    """Learn from the graded essays, and score the rest. Ask for its progress until not `busy`."""
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    with refusing_with(HTTPStatus.CONFLICT):
        retraining.train_now(assignment)
    return _progress(assignment)


@router.get("/assignments/{int:assignment_id}/progress", response=Progress)
@access.rule(Rule.STAFF)
def get_progress(request: SignedInRequest, assignment_id: int) -> Progress:
    return _progress(_staffed(request, assignment_id))


@router.get("/assignments/{int:assignment_id}/models", response=Page[ModelOut])
@access.rule(Rule.STAFF)
def list_models(
    request: SignedInRequest, assignment_id: int, cursor: Query[Cursor]
) -> Page[ModelOut]:
    return cursor.page(request, _staffed(request, assignment_id).versions.all(), ModelOut.of)


@router.get("/assignments/{int:assignment_id}/report", response=ReportOut)
@access.rule(Rule.STAFF)
def get_report(
    request: SignedInRequest, assignment_id: int, number: int | None = None
) -> ReportOut:
    """How well the model in use, or the one of this `number`, agrees with people's grades."""
    assignment = _staffed(request, assignment_id)
    version = (
        assignment.model if number is None else assignment.versions.filter(number=number).first()
    )
    if version is None or not version.is_measured:
        raise Http404
    report = Report.from_dict(ModelDetail.objects.only("report").get(version=version).report)
    failed = version.evidence.get("check_failed", False)
    verdict = Decision(Verdict(version.verdict), version.more, check_failed=failed).sentence
    summary = [report.headline, report.qwk_sentence, report.basis_sentence, verdict]
    return ReportOut.of(report, model=version, summary=summary)


def _staffed(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)


def _progress(assignment: Assignment) -> Progress:
    job = next_step.training_of(assignment).job
    essays = assignment.essays
    unscored = essays.filter(needs_score=True).count() if assignment.model else 0
    owed = unscored or essays.filter(needs_copy_check=True).exists()
    return Progress(
        busy=bool(owed or (job and job.is_open)),
        training=Work.of(job) if job else None,
        model=ModelOut.of(assignment.model) if assignment.model else None,
        method=Assignment.Method(methods.in_effect(assignment)),
        method_note=methods.note(assignment),
        unscored=unscored,
        essays={
            State(state): n for state, n in dashboard.state_counts(assignment).by_state.items()
        },
    )
