"""Extensions, excusals and penalties for single students."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import AdjustmentForm
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from grading.services.essays import adjustments, allowances


@access.rule(Rule.INSTRUCTOR)
def adjust(request: SignedInRequest, assignment_id: int, student_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    student = get_object_or_404(assignment.course.students, pk=student_id)
    before = coursework.of(assignment, student.pk)
    essay = assignment.essays.filter(pk=before.counting_id or 0).first()
    posted = request.POST if request.method == "POST" else None
    form = AdjustmentForm(posted, instance=adjustments.in_force(before))
    if before.next_revision.is_revision:
        form.offer_revision_date(before)
    if form.is_valid():
        try:
            after = adjustments.adjust(assignment, student, by=request.user, **form.terms())
        except adjustments.Unusable as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            saved = _saved(before, after) if form.has_changed() else "Nothing was changed."
            messages.success(request, saved)
            return redirect(essay) if essay else redirect("missing", assignment.pk)
    name = f"an author of {essay}" if essay and assignment.hide_names else student
    context = {"assignment": assignment, "form": form, "name": name}
    if assignment.due_at and not before.next_revision.is_revision:
        context["submits_for_group"] = allowances.group_of(before)
    return render(request, "review/adjustment.html", context)


def _saved(before: Coursework, after: Coursework) -> str:
    told = ["Saved."]
    if after.releases and after.excused != before.excused:
        told.append("Their mark is no longer shown." if after.excused else "Their mark is back.")
    if after.adjustment and after.adjustment.penalty and not after.penalty:
        told.append("The essay is now on time, so the late penalty no longer applies.")
    if after.due_at != before.due_at and not (after.assignment.is_open or after.is_invited):
        told.append("The assignment is closed, so they cannot submit until you open it.")
    return " ".join(told)
