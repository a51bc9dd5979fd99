"""An assignment's model: its report, its versions, and training it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access, charts
from grading.access import Rule, SignedInRequest
from grading.models import Assignment, ModelDetail, ModelVersion, Role
from grading.services.assignments import editing
from grading.services.marks import next_step, suggestions
from grading.services.modelling import blind_checks, findings, model_sources, retraining, versions
from grading.views import refusals
from lsa_core.evaluation.acceptance import acceptance_rules
from lsa_core.evaluation.report import METHOD_NAMES, Report

CHANGES_ON_A_PAGE = 10


@access.rule(Rule.STAFF)
def model(request: SignedInRequest, assignment_id: int, number: int | None = None) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    training = next_step.training_of(assignment)
    version = get_object_or_404(assignment.versions, number=number) if number else assignment.model
    scales = model_sources.model_settings(assignment)["scales"]
    context: dict[str, Any] = {
        "assignment": assignment,
        "current_tab": "model",
        "teaches": access.role_in(assignment.course_id, request.user) == Role.INSTRUCTOR,
        "training": training,
        "refusal": "" if assignment.model else model_sources.why_not_trainable(assignment),
        "versions": [
            (each, each.settings["scales"] == scales) for each in assignment.versions.all()
        ],
        "version": version,
        "can_check": blind_checks.candidates(assignment).exists(),
        "coverage": findings.coverage(assignment),
    }
    if version and version.is_measured:
        context |= _report(version)
        fits = version.settings["scales"] == scales
        if fits and not suggestions.is_kept_blind(assignment, request.user):
            context |= _essays(request, assignment, version, context["report"])
    return render(request, "model/model.html", context)


def _report(version: ModelVersion) -> dict[str, Any]:
    version.detail = ModelDetail.objects.defer("grades", "ungraded_ids").get(version=version)
    report = Report.from_dict(version.detail.report)
    return {
        "report": report,
        "methods": [
            (METHOD_NAMES[m], report.methods[m]) for m in METHOD_NAMES if m in report.methods
        ],
        "traits": list(report.traits.items()),
        "rules": acceptance_rules(report),
        "curve": charts.learning_curve(report),
        "confusion": charts.confusion(report.confusion),
    }


def _essays(
    request: SignedInRequest, assignment: Assignment, version: ModelVersion, report: Report
) -> dict[str, Any]:
    """The parts that show marks, which only a version on the present scale can."""
    detail, page_number = version.detail, request.GET.get("page")
    shown = assignment.essays.exclude(access.kept_from(request.user))
    page = Paginator(sorted(detail.would_change), CHANGES_ON_A_PAGE).get_page(page_number)
    scores = {int(essay_id): detail.would_change[essay_id] for essay_id in page}
    disagreements = findings.disagreements(shown, detail, report)
    suggestions.note_seen(request.user, (row.essay for row in disagreements))
    return {
        "disagreements": disagreements,
        "page": page,
        "changes": findings.changed_scores(shown, scores),
        "map": charts.essay_map(findings.places(shown, detail), assignment.scale),
    }


@access.rule(Rule.INSTRUCTOR)
@require_POST
def train(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    with refusals.as_message(request):
        retraining.train_now(assignment)
    return redirect(assignment)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def go_back(request: SignedInRequest, assignment_id: int, number: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    version = get_object_or_404(assignment.versions, number=number)
    with refusals.as_message(request):
        versions.go_back(version)
        messages.success(
            request, f"{version} is in use, and is rescoring the essays that are not released."
        )
    return redirect("model", assignment.pk)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def use_neural(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    with refusals.as_message(request):
        editing.change(assignment, editing.Settings({"method": Assignment.Method.NEURAL.value}))
        retraining.end_pause(assignment)
        messages.success(request, "This assignment now uses the neural method.")
    return redirect(assignment)
