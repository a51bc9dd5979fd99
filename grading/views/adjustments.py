"""Extensions, excusals and penalties for single students."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import AdjustmentForm
from grading.services.essays import adjustments
from lsa_core import InputError


@access.rule(Rule.INSTRUCTOR)
def adjust(request: SignedInRequest, assignment_id: int, student_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    student = get_object_or_404(assignment.course.students, pk=student_id)
    essay = assignment.essays.filter(student=student, counts=True).first()
    existing = assignment.adjustments.filter(student=student).first()
    form = AdjustmentForm(request.POST if request.method == "POST" else None, instance=existing)
    if form.is_valid():
        try:
            adjustments.adjust(assignment, student, by=request.user, **form.cleaned_data)
        except InputError as refusal:
            form.add_error("penalty", str(refusal))
        else:
            messages.success(request, "Saved. A released mark changes when you release it again.")
            return redirect(essay) if essay else redirect("missing", assignment.pk)
    name = access.author_shown(essay) if essay else student
    context = {"assignment": assignment, "form": form, "name": name}
    return render(request, "review/adjustment.html", context)
