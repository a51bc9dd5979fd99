"""Which essay a grader is shown next, and where a run of grading ends."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import Assignment, Essay, Grade, State
from grading.services.base import job_kinds, jobs
from grading.services.marks import dashboard, next_step, pile
from grading.services.modelling import blind_checks, picks, retraining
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
    if not picks.round_of(assignment).left:
        return redirect(assignment)
    last_job = jobs.latest(job_kinds.PICK, assignment)
    if essay := picks.take_next(assignment, request.user):
        return redirect(f"{essay.get_absolute_url()}?picked")
    context = {"assignment": assignment, "error": last_job.error if last_job else ""}
    return render(request, "review/picking.html", context)


def to_check(request: SignedInRequest, assignment: Assignment) -> HttpResponse | None:
    """On to an essay that is set aside to be graded blind, if there is one for this person."""
    essay = blind_checks.next_for(assignment, request.user)
    return redirect(f"{essay.get_absolute_url()}?picked&check") if essay else None


def round_of(request: SignedInRequest, assignment: Assignment) -> picks.Round:
    if "check" in request.GET:
        return picks.Round(0, blind_checks.left(assignment), is_check=True)
    return picks.round_of(assignment)


def after_grade(request: SignedInRequest, essay: Essay, grade: Grade) -> HttpResponse:
    """Go on to the next essay of the same kind or, after the last, to the next step.

    `essay` is as it stood before the grade.
    """
    assignment = essay.assignment
    if "second_look" in request.GET:
        onward: HttpResponse | None = redirect("second_look", assignment.pk)
    elif grade.reason == Grade.Reason.SPOT_CHECK or "check" in request.GET:
        if onward := to_check(request, assignment):
            return onward
    elif grade.reason == Grade.Reason.PICKED and picks.round_of(assignment).left:
        return redirect("grade_next", assignment.pk)
    elif essay.awaits_choice:
        if following := pile.next_draft(essay, request.user):
            return redirect(following)
        onward = redirect("redrafts", assignment.pk)
    elif following := _next_to_mark(request, essay, grade):
        return redirect(following)
    else:
        onward = None
    retraining.end_pause(assignment)
    return onward or redirect(assignment)


def _next_to_mark(request: SignedInRequest, essay: Essay, grade: Grade) -> Essay | None:
    following = dashboard.next_to_review(essay.assignment, request.user, after=essay)
    was_needed = essay.state in (State.HELD, State.REQUESTED)
    ends_a_run = grade.reason == Grade.Reason.PICKED or (
        was_needed and following is not None and following.state == State.SCORED
    )
    # Those who came for the picks or the held essays go on only if every essay is to be read.
    if (
        ends_a_run
        and next_step.situation(essay.assignment, request.user).step != next_step.Step.MARK
    ):
        return None
    return following
