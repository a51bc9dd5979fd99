"""A second look at the grades that are out of line with the others."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.marks import next_step, second_look, suggestions
from grading.views import refusals

ON_A_PAGE = 5


@access.rule(Rule.STAFF)
def doubts(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    training = next_step.training_of(assignment)
    waiting = second_look.waiting(assignment, request.user)
    page = Paginator(waiting, ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "assignment": assignment,
        "page": page,
        "doubts": second_look.open_for(assignment, request.user, list(page)),
        "kept_blind": suggestions.is_kept_blind(assignment, request.user),
        "learning": training.is_open,
    }
    return render(request, "review/second_look.html", context)


@access.rule(Rule.STAFF)
@require_POST
def keep(request: SignedInRequest, grade_id: int) -> HttpResponse:
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    with refusals.as_message(request):
        second_look.keep(grade, by=request.user)
        messages.success(request, f"Kept the grade for {access.author_shown(grade.essay)}.")
    return redirect("second_look", grade.essay.assignment_id)
