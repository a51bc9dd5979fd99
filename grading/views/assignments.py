"""An assignment's hub, and making, changing, copying and deleting it."""

import hashlib
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.assignments import AssignmentForm, CarryOverForm, CopyForm, DeleteForm
from grading.models import Assignment, Role
from grading.services.assignments import duplication, editing, rescaling
from grading.services.base import job_kinds, jobs, workers
from grading.services.exams import progress, setting
from grading.services.marks import next_step, suggestions
from grading.views import refusals, rubric_grid


@access.rule(Rule.MEMBER)
def hub(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_of(request.user), pk=assignment_id)
    role = access.role_in(assignment.course_id, request.user)
    if role not in access.STAFF_ROLES:
        # This is the address that a teacher sees, and so the one that they share.
        return redirect("student_assignment", assignment.pk)
    if assignment.is_exam:
        return redirect(assignment)
    now = next_step.situation(assignment, request.user)
    context = {
        "assignment": assignment,
        "now": now,
        "count": now.counts.by_state,
        "stages": next_step.stage_names(assignment),
        "step_template": _step_template(assignment, now),
        "teaches": role == Role.INSTRUCTOR,
        "no_worker": now.is_changing and workers.unattended_queues(),
        "scoring": jobs.latest(job_kinds.SCORE, assignment) if now.unscored else None,
        "more_may_come": assignment.due_at and assignment.due_at > timezone.now(),
        "kept_blind": suggestions.is_kept_blind(assignment, request.user),
        "domain_texts": assignment.domain_texts.values_list("title", flat=True),
    }
    return render(request, "assignments/hub.html", context)


@access.rule(Rule.INSTRUCTOR)
def new(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = AssignmentForm(request.POST or None, Assignment(course=course))
    if form.is_valid():
        with refusals.on_form(form):
            make = partial(editing.create, course, form.settings)
            return redirect(editing.create_once(course, save_key(request), make))
    context = {"course": course, "form": form, "grid_url": reverse("new_rubric", args=[course.pk])}
    context |= rubric_grid.starting_points(request.user, form.assignment)
    return render(request, "assignments/new.html", context)


@access.rule(Rule.INSTRUCTOR)
def settings(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    data = request.POST.copy()
    form = AssignmentForm(data or None, assignment)
    context: dict[str, object] = {"assignment": assignment, "form": form}
    if form.is_valid():
        with refusals.on_form(form):
            try:
                editing.change(
                    assignment,
                    form.settings,
                    *CarryOverForm(data).answer,
                    last_seen=form.cleaned_data["last_seen"],
                    save_key=save_key(request),
                )
            except rescaling.ChoiceNeeded as asked:
                context["question"] = asked
            except editing.ChangedMeanwhile:
                context["conflict"] = True
                # They have now been told, so saving again is a choice.
                data["last_seen"] = form.initial["last_seen"]
            else:
                messages.success(request, "The settings are saved.")
                return redirect(assignment)
    context["grid_url"] = reverse("rubric", args=[assignment.pk])
    context |= rubric_grid.starting_points(request.user, assignment)
    return render(request, "assignments/settings.html", context)


@access.rule(Rule.INSTRUCTOR)
def copy(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    form = CopyForm(request.POST or None, assignment, access.courses_taught_by(request.user))
    if form.is_valid():
        with refusals.on_form(form):
            copier = setting.copy if assignment.is_exam else duplication.copy
            make = partial(copier, assignment, by=request.user, **form.cleaned_data)
            made = editing.create_once(form.cleaned_data["course"], save_key(request), make)
            messages.success(
                request, "This is the copy. Set its due date and open it to students in Settings."
            )
            return redirect(made)
    context = {"assignment": assignment, "form": form, "current_tab": "assignment_settings"}
    return render(request, "assignments/copy.html", context)


@access.rule(Rule.INSTRUCTOR)
def delete(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    form = DeleteForm(request.POST or None, assignment)
    if form.is_valid():
        with refusals.on_form(form):
            editing.delete(assignment)
            messages.success(request, f"Deleted {assignment}.")
            return redirect(assignment.course)
    context = {
        "assignment": assignment,
        "form": form,
        "essays": assignment.essays.count(),
        "current_tab": "assignment_settings",
    }
    return render(request, "assignments/delete.html", context)


def _step_template(assignment: Assignment, now: next_step.Situation) -> str:
    if assignment.exam_id and now.step in progress.SETTLED:
        return "exams/_question_step.html"
    return f"assignments/steps/{now.step}.html"


def save_key(request: SignedInRequest) -> str:
    """The same only for one page sent twice unchanged, since each page has its own CSRF token."""
    return hashlib.sha256(f"{request.path}?{request.POST.urlencode()}".encode()).hexdigest()
