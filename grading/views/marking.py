"""What the marking page asks for as it goes: another essay, the total, and an essay's details."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import total_so_far
from grading.models import Assessment, Essay, User
from grading.services.base import answer_keys
from grading.services.marks import anonymity, evidence, history, pile, suggestions
from grading.services.marks.redrafts import for_staff as redrafts
from grading.services.marks.redrafts import suggesting
from grading.services.marks.rubric import Rubric
from grading.views.in_place import in_place


@access.rule(Rule.STAFF)
@in_place
def previous(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    if earlier := pile.before(essay, request.user):
        return redirect(earlier)
    messages.info(request, f"This is the first {essay.assignment.work_noun}.")
    return redirect(essay)


@access.rule(Rule.STAFF)
@in_place
def skip(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    if following := pile.after(essay, request.user):
        return redirect(following)
    messages.info(request, f"No other {essay.assignment.work_noun} is waiting for your review.")
    return redirect("dashboard", essay.assignment_id)


@access.rule(Rule.STAFF)
def total(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    """The page asks, and does no sums of its own, so it always agrees with what is saved."""
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    so_far = total_so_far(Rubric.of(assignment), request.GET, answer_keys.of(assignment))
    return render(request, "review/_total.html", {"total": so_far})


@access.rule(Rule.STAFF)
@never_cache
def details(request: SignedInRequest, essay_id: int) -> HttpResponse:
    found = access.essays_staffed_by(request.user).select_related("assessment", "grade")
    essay = get_object_or_404(found, pk=essay_id)
    opening = suggestions.open_for(essay, request.user)
    context: dict[str, Any] = {"assignment": essay.assignment, "essay": essay, "opening": opening}
    if not essay.blind:
        context["history"] = history.of(essay, with_scores=not opening.blind)
    if essay.assessment and not opening.blind:
        suggestions.note_seen(request.user, [essay])
        context |= _evidence(essay, essay.assessment, request.user)
        if opening.suggestion:
            earlier = redrafts.earlier_than(essay, request.user, blind=False)
            context["from_earlier"] = suggesting.from_earlier(essay, opening.suggestion, earlier)
    in_drawer = "HX-Request" in request.headers
    return render(request, "review/_details.html" if in_drawer else "review/details.html", context)


def _evidence(essay: Essay, assessment: Assessment, viewer: User) -> dict[str, Any]:
    return {
        "score": assessment,
        "parts": evidence.parts(assessment.explanation),
        "point_parts": evidence.key_points(essay, assessment),
        "classic_parts": evidence.parts(assessment.classic_explanation),
        "neighbours": [
            (near, anonymity.hidden_names(near.essay) if near.essay else [])
            for near in evidence.neighbours(essay, assessment, viewer)
        ],
        "trait_scores": [
            (trait, assessment.traits[trait.key])
            for trait in essay.assignment.traits.all()
            if trait.key in assessment.traits
        ],
    }
