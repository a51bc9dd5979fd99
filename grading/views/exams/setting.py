"""Making and changing an exam."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.exams import ExamForm
from grading.services.assignments import editing
from grading.services.exams import setting
from grading.views import refusals
from grading.views.assignments import save_key


@access.rule(Rule.INSTRUCTOR)
def new(request: SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    form = ExamForm(request.POST or None, None)
    if form.is_valid():
        with refusals.on_form(form):
            make = partial(setting.create, course, form.settings, form.kept)
            return redirect(editing.create_once(course, save_key(request), make))
    return render(request, "exams/new.html", {"course": course, "form": form})


@access.rule(Rule.INSTRUCTOR)
def settings(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)
    form = ExamForm(request.POST or None, exam)
    if form.is_valid():
        with refusals.on_form(form):
            seen = form.cleaned_data["last_seen"]
            setting.change(exam, form.settings, form.kept, form.removed, last_seen=seen)
            messages.success(request, "The exam is saved.")
            return redirect(exam)
    context = {"assignment": exam, "form": form, "answered": exam.essays.count()}
    return render(request, "exams/settings.html", context)
