"""An exam as its staff see it: the hub, each student's answers, blanks, and the release."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import Assignment, Essay, Role
from grading.services.base import coursework
from grading.services.base.exam_parts import BLANK
from grading.services.essays import attempts
from grading.services.exams import blanks, progress, setting, staff_view
from grading.services.marks import anonymity, dashboard, graders, offers, releases
from grading.views import refusals
from grading.views.dashboard import PAGE_SIZE

SUBSETS = (
    ("", "Attempts that count"),
    ("attempts", "Every attempt"),
    ("late", "Late"),
    ("outdated", "Out of date"),
    ("later", "Later attempts to decide on"),
)


@access.rule(Rule.MEMBER)
def hub(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_of(request.user), pk=exam_id)
    role = access.role_in(exam.course_id, request.user)
    if role not in access.STAFF_ROLES:
        return redirect("exam_editor", exam.pk)
    context = {
        "assignment": exam,
        "now": progress.of(exam, request.user),
        "teaches": role == Role.INSTRUCTOR,
        "staff": list(graders.staff(exam)),
    }
    return render(request, "exams/hub.html", context)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def share_questions(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_taught_by(request.user), pk=exam_id)
    staff = {str(member.user_id): member.user for member in graders.staff(exam)}
    with refusals.as_message(request):
        for question in exam.questions.select_related("grader"):
            chosen = request.POST.get(f"grader_{question.pk}")
            if chosen is not None and staff.get(chosen) != question.grader:
                setting.give_to(question, staff.get(chosen))
        messages.success(request, "Saved who grades each question.")
    return redirect(exam)


@access.rule(Rule.STAFF)
def scripts(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_staffed_by(request.user), pk=exam_id)
    chosen: dict[str, Any] = {
        name: request.GET.get(name, "").replace("\0", "").strip()
        for name in ("show", "state", "search")
    }
    listing = dashboard.listing(exam, request.user, **chosen, order="name")
    page = Paginator(listing.values_list("pk", flat=True), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "chosen": chosen, "filtered": any(chosen.values())}
    context["subsets"] = SUBSETS
    return render(request, "exams/scripts.html", context | _table(request, exam, list(page)))


def release_preview(request: SignedInRequest, exam: Assignment, with_scores: bool) -> HttpResponse:
    preview = releases.preview(exam, with_scores=with_scores)
    page = Paginator(preview.essay_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "preview": preview,
        "page": page,
        "with_scores": with_scores,
        "blanks": blanks.waiting(exam, request.user).count(),
        "answered_later": len(blanks.later_attempts(exam, request.user)),
        "any_released": exam.essays.filter(release__isnull=False).exists(),
    }
    return render(request, "exams/release.html", context | _table(request, exam, list(page)))


def _table(request: SignedInRequest, exam: Assignment, script_ids: list[int]) -> dict[str, object]:
    seen = staff_view.of(exam, dashboard.rows(exam, script_ids), request.user)
    offered = offers.for_essays(exam, (one.essay for one in seen if one.total is not None))
    rows = [
        (one.essay, one.answers, offers.in_words(offered.get(one.essay.pk, []), exam.scale))
        for one in seen
    ]
    return {"assignment": exam, "questions": list(exam.questions), "rows": rows, "blank": BLANK}


@access.rule(Rule.STAFF)
def script(request: SignedInRequest, script_id: int) -> HttpResponse:
    essay = get_object_or_404(access.scripts_staffed_by(request.user), pk=script_id)
    exam = essay.assignment
    if "count" in request.POST:
        with refusals.as_message(request):
            attempts.choose(essay)
            messages.success(request, f"Attempt {essay.attempt} now counts.")
        return redirect("script", essay.pk)
    work = coursework.of(exam, essay.student_id or 0)
    [seen] = staff_view.of(exam, [essay], request.user)
    written = anonymity.with_authors(essay.answers.select_related("grade")).in_bulk()
    context = {
        "assignment": exam,
        "essay": essay,
        "answers": [(written[one.pk], one.mark) for one in seen.answers],
        "has_total": seen.total is not None,
        "attempts": exam.essays.filter(pk__in=work.attempts).order_by("attempt").defer("text"),
        "work": work,
        "not_releasable": releases.why_not_releasable(essay),
        "current_tab": "exam_scripts",
    }
    return render(request, "exams/script.html", context)


@access.rule(Rule.STAFF)
def confirm_blanks(request: SignedInRequest, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(access.exams_staffed_by(request.user), pk=exam_id)
    if request.method == "POST":
        with refusals.as_message(request):
            messages.success(request, _decide_on_blanks(request, exam))
            return redirect(exam)
        return redirect("exam_blanks", exam.pk)
    # Which attempt counts comes first, since it decides what is blank.
    later = blanks.later_attempts(exam, request.user)
    listing = blanks.answered_later if later else blanks.waiting
    found = list(listing(exam, request.user).values_list("script", "assignment__position", "pk"))
    numbers = {pk: [row[1] for row in rows] for pk, rows in groupby(found, lambda row: row[0])}
    page = Paginator(list(numbers), PAGE_SIZE).get_page(request.GET.get("page"))
    listed: list[Essay] = dashboard.rows(exam, [pk for pk in page if pk])
    context = {
        "assignment": exam,
        "count": len(found),
        "token": blanks.token_of(row[2] for row in found),
        "later_token": later and blanks.token_of(later.values()),
        "page": page,
        "rows": [(one, numbers[one.pk], later.get(one.pk)) for one in listed],
        "current_tab": "exam",
    }
    return render(request, "exams/blanks.html", context)


def _decide_on_blanks(request: SignedInRequest, exam: Assignment) -> str:
    """Does what the pressed button says, and returns what to tell."""
    later = request.POST.get("count_later")
    if token := later or request.POST.get("keep_earlier"):
        count = blanks.choose_attempts(exam, later=bool(later), token=token, by=request.user)
        which = "later" if later else "earlier"
        return f"The {which} attempt counts for {count} student{pluralize(count)}."
    count = blanks.confirm(exam, token=request.POST.get("token", ""), by=request.user)
    return f"Gave 0 to {count} blank answer{pluralize(count)}."
