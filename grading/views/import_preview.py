"""An upload's preview: one form that corrects columns, students and files, and then imports."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from grading import access
from grading.forms.class_lists import describe
from grading.forms.imports import ColumnsForm, PurposeForm
from grading.models import Import
from grading.services.imports import lifecycle, planning
from grading.services.imports.interpreting import Row
from grading.services.imports.planning import Sheet
from grading.views import refusals

PAGE_SIZE = 50
PROBLEMS_SHOWN = 500
# Past this, a list of every student beside every essay would be too heavy a page.
MOST_CHOICES = 600


def respond(request: access.SignedInRequest, source: Import) -> HttpResponse:
    if request.method == "POST":
        with refusals.as_message(request):
            reshaped = _revise(source, request.POST)
            if "confirm" in request.POST and reshaped:
                messages.info(request, "The preview has changed. Check it, and then import.")
            elif "confirm" in request.POST and _has_guesses(source):
                messages.info(request, "There are more guesses. Check them, and then import.")
                return redirect(source)
            elif "confirm" in request.POST:
                lifecycle.confirm(source, skip_problems="skip_problems" in request.POST)
                return redirect(source)
        asked = request.POST.get("page", "")
        return redirect(
            f"{request.path}?page={asked}" if asked.isdecimal() else request.get_full_path()
        )
    plan = planning.plan(source)
    page = Paginator(sorted(plan.rows, key=_need_of_a_look), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    students = source.assignment.course.students.select_related("user")[: MOST_CHOICES + 1]
    choices = [(student.pk, describe(student)) for student in students]
    context = {
        "assignment": source.assignment,
        "current_tab": "import_essays",
        "source": source,
        "plan": plan,
        "problems": plan.problems[:PROBLEMS_SHOWN],
        "purpose": PurposeForm(initial={"examples": "yes" if source.examples else "no"}),
        "tables": _column_forms(source, plan.sheets, None),
        "page": page,
        "rows": [(row, *_student_choices(row, choices)) for row in page],
        "traits": list(source.assignment.traits.all()),
    }
    return render(request, "imports/preview.html", context)


def _revise(source: Import, posted: QueryDict) -> bool:
    """Save the form. True if it changes what is read, so that the old preview no longer holds."""
    sheets = planning.sheets_of(source, planning.contents_of(source).tables)
    purpose, forms = PurposeForm(posted), _column_forms(source, sheets, posted)
    if not all(form.is_valid() for form in (purpose, *forms)):
        return True
    columns = {form.sheet.table.name: form.columns() for form in forms}
    left_out = {*source.left_out, *posted.getlist("file")} - {*posted.getlist("keep")}
    examples = purpose.cleaned_data["examples"]
    other_columns = any(columns[sheet.table.name] != sheet.columns for sheet in sheets)
    reshaped = other_columns or examples != source.examples or left_out != set(source.left_out)
    # A guess is saved only once a person has changed it, or has moved on from its page.
    accepted = set(posted.getlist("suggested")) if {"confirm", "page"} & posted.keys() else ()
    choices = zip(*map(posted.getlist, ("place", "shown", "student")), strict=False)
    authors = {
        place: int(chosen) if chosen.isdecimal() else None
        for place, shown, chosen in choices
        if chosen != shown or place in accepted
    }
    lifecycle.revise(
        source,
        examples=examples,
        columns=columns,
        authors={} if other_columns else authors,
        left_out=left_out,
    )
    return reshaped


def _column_forms(source: Import, sheets: list[Sheet], data: QueryDict | None) -> list[ColumnsForm]:
    traits = [trait.name for trait in source.assignment.traits.all()]
    return [ColumnsForm(sheet, traits, data, f"table{n}") for n, sheet in enumerate(sheets)]


def _has_guesses(source: Import) -> bool:
    return any(row.author and row.author.suggestion for row in planning.plan(source).rows)


def _need_of_a_look(row: Row) -> tuple[bool, bool, bool]:
    """Guesses, then problems, then namesakes sort first."""
    author = row.author
    return (
        not (author and author.suggestion),
        not (row.problem or row.found.failure),
        not (author and author.has_namesake),
    )


def _student_choices(
    row: Row, choices: list[tuple[int, str]]
) -> tuple[int | None, list[tuple[int, str]]]:
    """The student to show as chosen, and those to offer."""
    shown = row.author and (row.author.suggestion or row.author.student)
    if len(choices) > MOST_CHOICES:
        choices = [(shown.pk, describe(shown))] if shown and shown.pk else []
    return shown.pk if shown else None, choices
