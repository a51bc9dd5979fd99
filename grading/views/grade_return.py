"""An instructor's view of the ties between a course and its platform."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.lms import gradebook, platforms
from grading.lms.gradebook import Delivery
from grading.models import Assignment, GradeColumn
from grading.services.base import grade_return, job_kinds, jobs
from lsa_core.errors import InputError

MOST_LISTED = 100


@access.rule(access.Rule.INSTRUCTOR)
def status(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _taught(request, assignment_id)
    # The job first: once it has ended, the page stops following it, and must show all that it sent.
    job = jobs.latest(job_kinds.RETURN_GRADES, assignment)
    columns = assignment.grade_columns.select_related("platform_course__platform")
    try:
        summaries, obstacle = [_summary(column) for column in columns], ""
    except InputError as refusal:
        summaries, obstacle = [], str(refusal)
    context = {"assignment": assignment, "obstacle": obstacle, "job": job, "columns": summaries}
    return render(request, "lms/grade_return.html", context)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def send_again(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    grade_return.request(_taught(request, assignment_id))
    return redirect("grade_return", assignment_id)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def forget_column(
    request: access.SignedInRequest, assignment_id: int, gradecolumn_id: int
) -> HttpResponse:
    columns = _taught(request, assignment_id).grade_columns
    platforms.forget(get_object_or_404(columns.all(), pk=gradecolumn_id))
    messages.success(request, "Nothing more goes to that column until its link is opened again.")
    return redirect("grade_return", assignment_id)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def disconnect(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    platforms.disconnect(get_object_or_404(access.courses_taught_by(request.user), pk=course_id))
    messages.success(request, "The course is disconnected from the platform.")
    return redirect("course_settings", course_id)


def _taught(request: access.SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)


def _summary(column: GradeColumn) -> dict[str, object]:
    cells = gradebook.cells(column)
    counts = Counter(cell.delivery for cell in cells)
    stuck = [cell for cell in cells if cell.delivery in (Delivery.REFUSED, Delivery.UNKNOWN)]
    return {"column": column, "counts": counts, "stuck": stuck[:MOST_LISTED]}
