"""Staff dismiss automatic corrections, and bring them back, without leaving the page."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.corrections import DismissalForm
from grading.models import Dismissal, Essay, Role
from grading.services.marks import anonymity, evidence, suggestions
from grading.services.marks.corrections import dismissals, for_staff, showing
from grading.services.marks.result_parts import Check
from grading.services.modelling import encoders, picks, reading_queue
from lsa_core import InputError


@access.rule(Rule.STAFF)
def essay_corrections(request: SignedInRequest, essay_id: int) -> HttpResponse:
    """The part of the review page that has the essay's text."""
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    outcome: dict[str, Any] = {}
    if request.method == "POST":
        form = DismissalForm(request.POST)
        try:
            if not form.is_valid():
                raise InputError("That was not understood. Reload the page, and try again.")
            outcome["dismissal"] = _act(request, essay, form.cleaned_data)
        except InputError as refusal:
            outcome["refusal"] = str(refusal)
    picked = "picked" in request.GET and picks.is_for(essay, request.user)
    if "HX-Request" not in request.headers:
        return redirect(essay.get_absolute_url() + ("?picked" if picked else ""))
    lacks_grammar = "grammar" in request.GET and showing.check_of(essay) == Check.SPELLING
    if lacks_grammar and not reading_queue.grammar_is_coming(essay):
        # The model may have come only this moment, with nothing queued for it yet.
        reading_queue.add_outdated(essay.assignment)
    if lacks_grammar and _await_grammar(essay):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if request.method == "GET" and showing.check_of(essay) == Check.PENDING:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    context = marked_text(request, essay, picked=picked) | outcome
    return render(request, "review/_text.html", context)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def restore(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    form = DismissalForm(request.POST)
    if form.is_valid():
        dismissals.restore(assignment.dismissals.filter(pk=form.cleaned_data["restore"]))
    if "HX-Request" not in request.headers:
        return redirect("assignment_settings", assignment.pk)
    return render(request, "corrections/_settings.html", {"assignment": assignment})


def marked_text(request: SignedInRequest, essay: Essay, *, picked: bool) -> dict[str, Any]:
    """Corrections say nothing of a score, so they are shown to someone grading blind too."""
    overview = for_staff.of(essay)
    if overview and overview.check == Check.PENDING:
        reading_queue.hurry(essay)
    opening = suggestions.open_for(essay, request.user, picked=picked)
    of_the_model = [] if opening.blind else evidence.stretches(essay)
    return {
        "assignment": essay.assignment,
        "essay": essay,
        "picked": picked,
        "opening": opening,
        "stretches": anonymity.hidden_names(essay) + of_the_model,
        "proofread": overview,
        "awaits_grammar": overview and overview.check == Check.SPELLING and _await_grammar(essay),
        "is_instructor": _is_instructor(request, essay),
    }


def _await_grammar(essay: Essay) -> bool:
    """Returns whether it is coming. An essay that someone has open goes ahead of the others."""
    is_coming = reading_queue.grammar_is_coming(essay)
    if is_coming and encoders.is_ready():
        reading_queue.hurry(essay)
    return is_coming


def _act(request: SignedInRequest, essay: Essay, asked: dict[str, Any]) -> Dismissal | None:
    assignment = essay.assignment
    if asked["correction"]:
        return dismissals.dismiss(essay, showing.at(essay, *asked["correction"]))
    if asked["word"] or asked["kind"]:
        if not _is_instructor(request, essay):
            raise PermissionDenied
        if asked["word"]:
            return dismissals.dismiss_word(assignment, asked["word"])
        return dismissals.dismiss_kind(assignment, asked["kind"])
    theirs = access.dismissals_restorable_by(request.user).filter(assignment=assignment)
    dismissals.restore(theirs.filter(pk=asked["restore"]))
    return None


def _is_instructor(request: SignedInRequest, essay: Essay) -> bool:
    return access.role_in(essay.assignment.course_id, request.user) == Role.INSTRUCTOR
