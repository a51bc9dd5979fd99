"""Grading random essays blind, for the model's verdict."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.modelling import blind_checks
from grading.views import next_essay, refusals


@access.rule(Rule.STAFF)
@require_POST
def check(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    """Draw the essays, if none are waiting, and go straight to the first."""
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    if "stop" in request.POST:
        blind_checks.stop(assignment)
        return redirect(assignment)
    with refusals.as_message(request):
        blind_checks.draw(assignment, request.user)
        if onward := next_essay.to_check(request, assignment):
            return onward
        messages.info(request, "The essay that is left is your own, so someone else must grade it.")
    return redirect(assignment)
