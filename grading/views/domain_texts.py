"""A course's readings."""

from math import ceil

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Value
from django.db.models.functions import Length, StrIndex, Substr
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.domain_texts import PastedTextForm, TextFilesForm, TitleForm
from grading.models import Course, DomainText
from grading.services.assignments import domain_texts
from grading.services.base import job_kinds, jobs
from grading.views import refusals
from lsa_core.files.documents.paragraphs import printable

PAGE_SIZE = 50
SHOWN_CHARACTERS = 40_000


@access.rule(access.Rule.INSTRUCTOR)
def course_texts(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    course = _course(request, course_id)
    asked = request.GET.get("assignment", "")
    usable = course.assignments.filter(is_exam=False)
    suggested = usable.filter(pk=asked) if asked.isdecimal() else usable
    initial = {"used_by": suggested.order_by("-pk")[:1]}
    pasting = "text" in request.POST
    uploading = request.method == "POST" and not pasting
    pasted = PastedTextForm(
        course, request.POST if pasting else None, initial=initial, auto_id="paste_%s"
    )
    files = TextFilesForm(
        course, *((request.POST, request.FILES) if uploading else ()), initial=initial
    )
    if pasted.is_valid():
        with refusals.on_form(pasted):
            text = domain_texts.add(course, **pasted.choices())
            messages.success(request, f"'{text}' is among the readings.")
            return redirect(request.get_full_path())
    if files.is_valid():
        with refusals.on_form(files):
            domain_texts.upload(course, **files.choices())
            return redirect(request.get_full_path())
    texts = course.domain_texts.defer("text").prefetch_related("assignments")
    # The job first, or one that ended in between would seem to have left its files unread.
    job = jobs.latest(job_kinds.READ_TEXTS, course)
    waiting = course.domain_text_files.filter(problem="").count()
    context = {
        "course": course,
        "files": files,
        "pasted": pasted,
        "page": Paginator(texts, PAGE_SIZE).get_page(request.GET.get("page")),
        "unreadable": course.domain_text_files.exclude(problem=""),
        "waiting": waiting,
        "job": job if waiting else None,
        "back_to": suggested.first() if asked.isdecimal() else None,
    }
    return render(request, "domain_texts/list.html", context)


@access.rule(access.Rule.INSTRUCTOR)
def one_text(request: access.SignedInRequest, domaintext_id: int) -> HttpResponse:
    text = _text(request, domaintext_id)
    initial = {
        "title": text.title,
        "used_by": text.assignments.all(),
        "shared": not text.staff_only,
    }
    form = TitleForm(text.course, request.POST or None, initial=initial)
    if form.is_valid():
        with refusals.on_form(form):
            domain_texts.change(text, **form.choices(unticked=True))
            messages.success(request, f"'{text}' is saved.")
            return redirect("domain_texts", text.course_id)
    context = {"current_tab": "domain_texts", "form": form, **_part(request, text)}
    return render(request, "domain_texts/text.html", context)


@access.rule(access.Rule.MEMBER)
def reading(request: access.SignedInRequest, domaintext_id: int) -> HttpResponse:
    texts = access.domain_texts_readable_by(request.user).defer("text")
    text = get_object_or_404(texts, pk=domaintext_id)
    return render(request, "domain_texts/reading.html", _part(request, text))


@access.rule(access.Rule.INSTRUCTOR)
def text_file(request: access.SignedInRequest, domaintext_id: int) -> FileResponse:
    with_files = access.domain_texts_taught_by(request.user).exclude(file="").defer("text")
    text = get_object_or_404(with_files, pk=domaintext_id)
    return FileResponse(
        text.file.open(),
        as_attachment=True,
        filename=text.file_name,
        content_type="application/octet-stream",
    )


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def remove_text(request: access.SignedInRequest, domaintext_id: int) -> HttpResponse:
    text = _text(request, domaintext_id)
    with refusals.as_message(request):
        domain_texts.remove(text)
        messages.success(request, f"'{text}' is removed.")
    return redirect("domain_texts", text.course_id)


@access.rule(access.Rule.INSTRUCTOR)
@require_POST
def dismiss_problems(request: access.SignedInRequest, course_id: int) -> HttpResponse:
    domain_texts.dismiss_problems(_course(request, course_id))
    return redirect("domain_texts", course_id)


def _part(request: access.SignedInRequest, text: DomainText) -> dict[str, object]:
    """A whole textbook is neither loaded nor shown at once. `find` opens it at those words."""
    stored = DomainText.objects.filter(pk=text.pk)
    starts = range(0, stored.values_list(Length("text"), flat=True).get(), SHOWN_CHARACTERS)
    sought = printable(request.GET.get("find", ""))
    # Counted from 1, and 0 if it is not there.
    place = stored.values_list(StrIndex("text", Value(sought)), flat=True).get() if sought else 0
    page = Paginator(starts, 1).get_page(
        request.GET.get("page") or ceil(place / SHOWN_CHARACTERS) or 1
    )
    shown = Substr("text", (page.number - 1) * SHOWN_CHARACTERS + 1, SHOWN_CHARACTERS)
    part = stored.values_list(shown, flat=True).get()
    offset = place - 1 - (page.number - 1) * SHOWN_CHARACTERS
    found = part.count("\n", 0, offset) if 0 <= offset < len(part) else None
    return {
        "course": text.course,
        "text": text,
        "page": page,
        "lines": [
            (line.startswith("# "), line.removeprefix("# "), number == found)
            for number, line in enumerate(part.split("\n"))
            if line
        ],
    }


def _course(request: access.SignedInRequest, course_id: int) -> Course:
    return get_object_or_404(access.courses_taught_by(request.user), pk=course_id)


def _text(request: access.SignedInRequest, domaintext_id: int) -> DomainText:
    texts = access.domain_texts_taught_by(request.user).defer("text")
    return get_object_or_404(texts, pk=domaintext_id)
