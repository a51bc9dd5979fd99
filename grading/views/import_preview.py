"""An upload's preview: one form that corrects columns, students and files, and then imports."""

from zlib import crc32

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from grading import access
from grading.forms.class_lists import Chooser
from grading.forms.exam_imports import ArrangementForm
from grading.forms.imports import ColumnsForm, PurposeForm
from grading.models import Import
from grading.services.imports import attribution, exam_columns, lifecycle, planning
from grading.services.imports.attribution import Author
from grading.services.imports.exam_planning import ExamPlan
from grading.services.imports.interpreting import Row
from grading.services.imports.planning import Sheet
from lsa_core import InputError

PAGE_SIZE = 50
PROBLEMS_SHOWN = 500


def respond(request: access.SignedInRequest, source: Import) -> HttpResponse:
    try:
        return _corrected(request, source) if request.method == "POST" else _shown(request, source)
    except InputError as refusal:
        # Import was pressed twice, or by two people, and the outcome says what happened.
        if lifecycle.is_confirmed(source):
            return redirect(source)
        messages.error(request, str(refusal))
        if request.method == "POST":
            return redirect(request.get_full_path())
        return redirect(upload_page(source))


def upload_page(source: Import) -> str:
    if source.assignment is None:
        return reverse("import_new_exam", args=[source.course_id])
    return reverse(
        "import_answers" if source.is_of_exam else "import_essays", args=[source.assignment_id]
    )


def frame(source: Import) -> dict[str, object]:
    """What every page of an import needs."""
    return {
        "source": source,
        "assignment": source.assignment,
        "course": source.target.course,
        "upload_url": upload_page(source),
        "current_tab": "import_answers" if source.is_of_exam else "import_essays",
    }


def _corrected(request: access.SignedInRequest, source: Import) -> HttpResponse:
    if "as_exam" in request.POST:
        lifecycle.make_exam(source)
        return redirect(source)
    reshaped = (_revise_exam if source.is_of_exam else _revise)(source, request.POST)
    if "confirm" in request.POST and reshaped:
        messages.info(request, "The preview has changed. Check it, and then import.")
    elif "confirm" in request.POST and any(row.has_guess for row in lifecycle.plan_of(source).rows):
        messages.info(request, "There are more guesses. Check them, and then import.")
        return redirect(source)
    elif "confirm" in request.POST:
        return redirect(lifecycle.confirm(source, skip_problems="skip_problems" in request.POST))
    asked = request.POST.get("page", "")
    return redirect(
        f"{request.path}?page={asked}" if asked.isdecimal() else request.get_full_path()
    )


def _shown(request: access.SignedInRequest, source: Import) -> HttpResponse:
    plan = lifecycle.plan_of(source)
    page = Paginator(sorted(plan.rows, key=_need_of_a_look), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    chooser = Chooser(source.target.course)
    context = frame(source) | {
        "plan": plan,
        "problems": plan.problems[:PROBLEMS_SHOWN],
        "page": page,
        "rows": [(row, [_offer(each, chooser) for each in row.authors or ()]) for row in page],
        "chooser": chooser,
    }
    if isinstance(plan, ExamPlan):
        context["form"] = ArrangementForm(None, plan.arrangement)
        return render(request, "imports/exam_preview.html", context)
    context |= {
        "purpose": PurposeForm(initial={"examples": "yes" if source.examples else "no"}),
        "tables": _column_forms(source, plan.sheets, None),
        "traits": list(source.target.traits.all()),
        "questions_found": exam_columns.written_questions([one.table for one in plan.sheets]),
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
    lifecycle.revise(
        source,
        examples=examples,
        columns=columns,
        authors={} if other_columns else _chosen_authors(posted),
        left_out=left_out,
    )
    return reshaped


def _revise_exam(source: Import, posted: QueryDict) -> bool:
    arrangement = exam_columns.arrange(source)
    form = ArrangementForm(posted, arrangement)
    if not form.is_valid():
        raise InputError(form.first_error())
    other_students = form.who != arrangement.layout.who
    lifecycle.revise(
        source,
        title=form.cleaned_data.get("title"),
        columns={arrangement.tables[0].name: form.who},
        questions=form.choices(confirmed="confirm" in posted),
        authors={} if other_students else _chosen_authors(posted),
    )
    return other_students or form.changes_what_is_read(skipping="skip_problems" in posted)


def _chosen_authors(posted: QueryDict) -> dict[str, int | None]:
    # A guess is saved only once a person has changed it, or has moved on from its page.
    accepted = set(posted.getlist("suggested")) if {"confirm", "page"} & posted.keys() else ()
    choices = zip(*map(posted.getlist, ("place", "shown", "student")), strict=False)
    authors = {
        place: int(chosen) if chosen.isdecimal() else None
        for place, shown, chosen in choices
        if chosen != shown or place in accepted
    }
    if place := posted.get("group"):
        authors |= attribution.as_a_group(place)
    return authors


def _column_forms(source: Import, sheets: list[Sheet], data: QueryDict | None) -> list[ColumnsForm]:
    traits = [trait.name for trait in source.target.traits.all()]
    return [ColumnsForm(sheet, traits, data, f"table{n}") for n, sheet in enumerate(sheets)]


def _need_of_a_look(row: Row) -> tuple[bool, bool, bool]:
    """Guesses, then problems, then namesakes sort first."""
    author = row.author
    return (
        not row.has_guess,
        not (row.problem or row.found.failure or row.found.unread),
        not (author and author.has_namesake),
    )


def _offer(author: Author, chooser: Chooser) -> dict[str, object]:
    """The student to show as chosen, those to offer, and what choosing none of them means."""
    shown, student = author.suggestion or author.student, author.student
    if author.person is None:
        blank = "Not a member" if shown else "Add a member…"
    else:
        blank = f"New: {student}"[:45] if student and not student.pk else "A new student"
    return {
        "author": author,
        # The same after each correction, so that the focus can return to it.
        "id": f"student-{crc32(author.place.encode())}",
        "chosen": shown.pk if shown else None,
        "choices": chooser.choices(shown),
        "blank": blank,
    }
