"""Which essay a grader is shown next, and where a run of grading ends."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import RoundForm
from grading.models import Assignment, Essay, Grade, State
from grading.services.base import job_kinds, jobs
from grading.services.marks import dashboard
from grading.services.modelling import picks, spot_checks, versions
from grading.views.in_place import in_place


@access.rule(Rule.STAFF)
def review_next(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    if essay := dashboard.next_to_review(assignment, request.user):
        return redirect(essay)
    messages.info(request, "No essay is waiting for your review.")
    return redirect("dashboard", assignment.pk)


@access.rule(Rule.STAFF)
@in_place
def grade_next(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    last_job = jobs.latest(job_kinds.PICK, assignment)
    if essay := picks.take_next(assignment, request.user):
        until = round_of(request, assignment).until
        return redirect(f"{essay.get_absolute_url()}?picked&until={until}")
    if not picks.candidates(assignment).exists():
        messages.info(request, "There is no ungraded essay left to pick.")
        return redirect(assignment)
    context = {"assignment": assignment, "error": last_job.error if last_job else ""}
    return render(request, "review/picking.html", context)


def round_of(request: SignedInRequest, assignment: Assignment) -> picks.Round:
    form = RoundForm(request.GET)
    return picks.round_of(assignment, form.cleaned_data["until"] if form.is_valid() else None)


def after_grade(request: SignedInRequest, essay: Essay, grade: Grade) -> HttpResponse:
    """Go on to the next essay of the same kind or, after the last, to the next step.

    `essay` is as it stood before the grade.
    """
    assignment = essay.assignment
    onward = assignment.get_absolute_url()
    if grade.reason == Grade.Reason.PICKED:
        if (current := round_of(request, assignment)).left:
            return redirect(
                reverse("grade_next", args=[assignment.pk], query={"until": current.until})
            )
    elif grade.reason == Grade.Reason.SPOT_CHECK:
        if following := spot_checks.next_for(assignment, request.user):
            return redirect(following)
        onward = reverse("spot_check", args=[assignment.pk])
    else:
        following = dashboard.next_to_review(assignment, request.user, after=essay)
        # Scored essays need no grade, so those who came for the held ones are not led on to them.
        needed = essay.state in (State.HELD, State.REQUESTED)
        if following and not (needed and following.state == State.SCORED):
            return redirect(following)
    versions.end_pause(assignment)
    return redirect(onward)
