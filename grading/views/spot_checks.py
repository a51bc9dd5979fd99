"""The spot check: random essays, graded blind."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.modelling import spot_checks
from grading.views import refusals


@access.rule(Rule.STAFF)
def spot_check(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    if request.method == "POST":
        here = reverse("spot_check", args=[assignment.pk])
        if "stop" in request.POST:
            spot_checks.stop(assignment)
            return redirect(here)
        with refusals.as_message(request):
            spot_checks.draw(assignment)
        return redirect(f"{here}?next")
    waiting = spot_checks.waiting(assignment)
    if "next" in request.GET and (essay := spot_checks.next_for(assignment, request.user)):
        return redirect(essay)
    context = {
        "assignment": assignment,
        "check": spot_checks.summary(assignment),
        "own": assignment.essays.filter(access.kept_from(request.user)).only("pk"),
        "waiting": waiting.count(),
        "size": spot_checks.SIZE,
    }
    return render(request, "review/spot_check.html", context)
