"""Taking marks and essays out of the site."""

from io import BytesIO
from typing import IO

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.exports import FillForm, packed, unpacked
from grading.forms.percentages import PercentagesForm
from grading.models import Assignment
from grading.services.exams import answer_results
from grading.services.exports import class_exports, gradebooks
from grading.services.marks import percentages, releases, results, student_marks, suggestions
from grading.services.modelling import score_bar
from grading.views import refusals
from grading.views.releases import release_previewed
from lsa_core.files.gradebooks import Gradebook, read_gradebook
from lsa_core.files.tables.spreadsheets import csv_text, xlsx_bytes

SHEETS_AT_ONCE = 200
# Beyond this many unmatched students, a list of them on every row is of no use to anyone.
MOST_CHOICES = 100


def _assignment(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)


def _download(file: IO[bytes], assignment: Assignment, ending: str) -> FileResponse:
    name = f"{class_exports.file_name(assignment.title)} {ending}".strip()
    return FileResponse(file, as_attachment=True, filename=name)


@access.rule(Rule.INSTRUCTOR)
def overview(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    form = PercentagesForm(assignment, request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            percentages.confirm(assignment, form.by_label())
            messages.success(request, "The percentages are saved.")
            return redirect("exports", assignment.pk)
    ungraded = assignment.essays.filter(counts=True, grade=None, release=None).exists()
    context = {
        "assignment": assignment,
        "form": form,
        "ungraded": ungraded,
        "percentages_known": percentages.are_known(assignment),
        "unreleased": len(releases.preview(assignment).essay_ids),
        "barred": not assignment.is_exam and score_bar.why_scores_are_barred(assignment),
        "spoils_blind": suggestions.would_export_spoil_blind_grades(assignment, request.user),
    }
    return render(request, "exports/overview.html", context)


@access.rule(Rule.INSTRUCTOR)
def as_csv(request: SignedInRequest, assignment_id: int) -> FileResponse:
    assignment = _assignment(request, assignment_id)
    suggestions.note_all_seen(request.user, assignment)
    # Without the byte-order mark, Excel misreads every accent.
    data = csv_text(class_exports.table(assignment)).encode("utf-8-sig")
    return _download(BytesIO(data), assignment, "grades.csv")


@access.rule(Rule.INSTRUCTOR)
def as_xlsx(request: SignedInRequest, assignment_id: int) -> FileResponse:
    assignment = _assignment(request, assignment_id)
    suggestions.note_all_seen(request.user, assignment)
    return _download(
        BytesIO(xlsx_bytes(class_exports.table(assignment))), assignment, "grades.xlsx"
    )


@access.rule(Rule.INSTRUCTOR)
def essays(request: SignedInRequest, assignment_id: int) -> FileResponse:
    assignment = _assignment(request, assignment_id)
    return _download(class_exports.essays_archive(assignment), assignment, "essays.zip")


@access.rule(Rule.INSTRUCTOR)
def sheets(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    try:
        only = int(request.GET["essay"]) if "essay" in request.GET else None
    except ValueError:
        raise Http404 from None
    students = student_marks.ids_with_a_mark(assignment, only)
    page = Paginator(students, SHEETS_AT_ONCE).get_page(request.GET.get("page"))
    marks = student_marks.of_students(assignment, list(page))
    wanted = [(work, mark) for work, mark in marks if only in (None, mark.essay_id)]
    found = class_exports.sheet_essays(assignment, wanted)
    context = {
        "assignment": assignment,
        "page": page,
        "sheets": list(zip(found, results.results_of(found), strict=True)),
        "current_tab": "exports",
    }
    if assignment.is_exam:
        context["answers"] = answer_results.of_each(assignment, found)
    return render(request, "exports/sheets.html", context)


@access.rule(Rule.INSTRUCTOR)
def gradebook(request: SignedInRequest, assignment_id: int) -> HttpResponseBase:
    assignment = _assignment(request, assignment_id)
    if request.method != "POST":
        messages.info(request, "A gradebook file is not kept here. Choose it again to fill it.")
        return redirect("exports", assignment.pk)
    if "release" in request.POST:
        with refusals.as_message(request):
            release_previewed(request, assignment)
    with refusals.as_message(request):
        upload = request.FILES.get("file")
        data = packed(upload) if upload else request.POST.dict()
        book = read_gradebook(data.get("name", "The file"), unpacked(data.get("content", "")))
        if column := gradebooks.column_for(book, assignment):
            data.setdefault("column", str(column.index))
        return _fill(request, assignment, book, FillForm(book, data))
    return redirect("exports", assignment.pk)


def _fill(
    request: SignedInRequest, assignment: Assignment, book: Gradebook, form: FillForm
) -> HttpResponseBase:
    context = {"assignment": assignment, "book": book, "form": form, "current_tab": "exports"}
    if form.is_valid():
        column = form.columns[form.cleaned_data["column"]]
        context["column"] = column
        if maximum := column.maximum or form.cleaned_data["maximum"]:
            replace, chosen = form.cleaned_data["replace"], form.chosen_students()
            with refusals.on_form(form):
                plan = gradebooks.plan(
                    assignment, book, column, maximum, replace=replace, chosen=chosen
                )
                context |= {"plan": plan, "choices": plan.absent[:MOST_CHOICES]}
                context["preview"] = preview = releases.preview(assignment)
                if preview.scored:
                    suggestions.note_all_seen(request.user, assignment)
                if "download" in request.POST:
                    filled = gradebooks.fill(plan, confirmed="confirmed" in request.POST)
                    name = form.cleaned_data["name"]
                    return FileResponse(
                        BytesIO(filled),
                        as_attachment=True,
                        filename=f"filled {' '.join(name.split())}",
                        content_type="application/octet-stream",
                    )
    return render(request, "exports/gradebook.html", context)
