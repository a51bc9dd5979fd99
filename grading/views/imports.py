"""Uploading essays and grades, and what became of each upload."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.imports import ExamUploadForm, UploadForm
from grading.models import Assignment, Course, Import
from grading.services.imports import lifecycle, undoing
from grading.services.marks import next_step
from grading.views import import_preview, refusals

PAGE_SIZE = 20


@access.rule(access.Rule.INSTRUCTOR)
def import_essays(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals.on_form(form):
            return redirect(lifecycle.start(assignment, **form.cleaned_data, by=request.user))
    context = {
        "assignment": assignment,
        "form": form,
        "page": Paginator(assignment.imports.all(), PAGE_SIZE).get_page(request.GET.get("page")),
        "domain_text_count": assignment.domain_texts.count(),
    }
    return render(request, "imports/upload.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def import_new_exam(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = get_object_or_404(access.courses_taught_by(request.user), pk=course_id)
    return _exam_upload(request, course, course.exam_imports.filter(assignment=None))


@access.rule(access.Rule.INSTRUCTOR)
def import_answers(request: access.SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)
    return _exam_upload(request, exam, exam.imports.all())


def _exam_upload(
    request: access.SignedInRequest, into: Assignment | Course, earlier: QuerySet[Import]
) -> HttpResponse:
    form = ExamUploadForm(*(request.POST, request.FILES) if request.method == "POST" else ())
    if form.is_valid():
        with refusals.on_form(form):
            return redirect(lifecycle.start(into, form.cleaned_data["files"], by=request.user))
    context = {
        "course" if isinstance(into, Course) else "assignment": into,
        "form": form,
        "page": Paginator(earlier, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "imports/exam_upload.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def one_import(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    if source.state == Import.State.PREVIEW:
        return import_preview.respond(request, source)
    context = import_preview.frame(source) | {"job": lifecycle.job_of(source)}
    if source.state == Import.State.DONE:
        context["later_grades"] = undoing.later_grades(source)
        if not source.is_of_exam:
            context["now"] = next_step.situation(source.target, request.user)
    return render(request, "imports/outcome.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def import_progress(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    if not source.is_busy:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(
        request, "imports/_progress.html", {"source": source, "job": lifecycle.job_of(source)}
    )


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def undo_import(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    with refusals.as_message(request):
        lifecycle.undo(source, with_later_grades="with_later_grades" in request.POST)
    return redirect(source)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def retry_import(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    lifecycle.try_again(source)
    return redirect(source)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def discard_import(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    with refusals.as_message(request):
        lifecycle.discard(source)
        messages.success(request, "The upload is discarded.")
    return redirect(import_preview.upload_page(source))


def _taught(request: access.SignedInRequest, import_id: int) -> Import:
    return get_object_or_404(access.imports_taught_by(request.user), pk=import_id)
