"""Who grades what, and how harshly."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.marks import graders


@access.rule(Rule.INSTRUCTOR)
def share(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    if request.method == "POST":
        ticked = request.POST.getlist("graders")
        chosen = [one.user for one in graders.staff(assignment) if str(one.user_id) in ticked]
        count = graders.share_queue(assignment, chosen)
        shared = f"Shared {count} essays among {', '.join(map(str, chosen))}."
        messages.success(request, shared if chosen else "Everyone now works from one queue.")
        return redirect("graders", assignment.pk)
    context = {"assignment": assignment, "graders": graders.compare(assignment)}
    return render(request, "review/graders.html", context)
