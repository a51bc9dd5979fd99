"""Uploading essays and grades, and what became of each upload."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.imports import UploadForm
from grading.models import Import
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
def one_import(request: access.SignedInRequest, import_id: int) -> HttpResponse:
    source = _taught(request, import_id)
    if source.state == Import.State.PREVIEW:
        return import_preview.respond(request, source)
    context: dict[str, object] = {
        "assignment": source.assignment,
        "source": source,
        "job": lifecycle.job_of(source),
        "current_tab": "import_essays",
    }
    if source.state == Import.State.DONE:
        context["later_grades"] = undoing.later_grades(source)
        context["now"] = next_step.situation(source.assignment, request.user)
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
    return redirect("import_essays", source.assignment_id)


def _taught(request: access.SignedInRequest, import_id: int) -> Import:
    return get_object_or_404(access.imports_taught_by(request.user), pk=import_id)
