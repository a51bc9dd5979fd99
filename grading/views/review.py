"""Reading and grading one essay after another."""

from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.db.models import Count, QuerySet, prefetch_related_objects
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms import ticks
from grading.forms.grade_rows import Row
from grading.forms.review import GradeForm, total_so_far, with_suggestions_accepted
from grading.models import Essay, Grade, State, User
from grading.models.compiled import CompiledQuery
from grading.services.base import coursework
from grading.services.essays import attempts, storing
from grading.services.marks import dashboard, evidence, grades, offers, releases
from grading.services.marks.key_points import for_staff
from grading.services.marks.redrafts import for_staff as redrafts
from grading.services.marks.redrafts import suggesting
from grading.services.marks.suggestions import Suggestion
from grading.services.modelling import picks
from grading.views import corrections, next_essay, refusals
from grading.views.in_place import in_place
from lsa_core import InputError


@access.rule(Rule.STAFF)
@never_cache
@in_place
def review(request: SignedInRequest, essay_id: int) -> HttpResponse:
    if (essay := _staffed.first(request.user, essay_id)) is None:
        raise Http404
    prefetch_related_objects([essay], "partners", "requests", "assignment__traits")
    picked = "picked" in request.GET and picks.is_for(essay, request.user)
    start = grades.starting_point(essay, request.user)
    data = with_suggestions_accepted(request.POST) if request.method == "POST" else None
    form, asked = GradeForm(essay, data, start), essay.open_request()
    if data is not None and form.is_valid():
        last_seen = form.cleaned_data["last_seen"]
        try:
            grade = grades.give(
                essay, form.entry(), by=request.user, picked=picked, last_seen=last_seen
            )
        except InputError as refusal:
            form.add_error(None, str(refusal))
            # They have now been told of any other grade, so saving again is a choice.
            data["last_seen"] = str(grades.latest_id(essay))
        else:
            # A review of an attempt that does not count changes no mark until it is chosen here.
            stay = "stay" in data or bool(asked and not essay.counts)
            messages.success(request, _saved(essay, grade, "" if stay else request.get_full_path()))
            return redirect(essay) if stay else next_essay.after_grade(request, essay, grade)
    text = corrections.marked_text(request, essay, picked=picked)
    opening = text["opening"]
    # Such a grader sees nothing but the text. One who only marks blind is spared the score.
    text_only = picked or essay.blind
    counts = dashboard.state_counts(essay.assignment, request.user)
    to_mark = counts.total - counts.by_state[State.EXCUSED]
    panel = for_staff.open_for(form.key, essay, request.user, picked=picked) if form.key else None
    earlier = None if text_only else redrafts.earlier_than(essay, request.user, blind=opening.blind)
    own = None if start else opening.suggestion
    from_earlier = suggesting.from_earlier(essay, own, earlier)
    context = {
        **text,
        **_rubric(form, from_earlier.suggestion if from_earlier else own, panel),
        "earlier": earlier,
        "from_earlier": from_earlier,
        "text_only": text_only,
        "asked": asked,
        "unfinished": start and start.carried == Grade.Carried.UNFINISHED,
        "not_gradable": grades.why_not_gradable(essay, request.user),
        "to_mark": to_mark,
        "marked": to_mark - counts.to_review,
    }
    if picked:
        context["round"] = next_essay.round_of(request, essay.assignment)
    if not text_only:
        context |= _circumstances(essay)
    if essay.awaits_choice:
        later = essay.assignment.essays.filter(awaits_choice=True)
        context |= later.aggregate(to_mark=Count("pk"), marked=Count("grade"))
    if not opening.blind:
        context |= _doubts(essay)
    return render(request, "review/essay.html", context)


@access.rule(Rule.AUTHOR_OR_STAFF)
def essay_file(request: SignedInRequest, essay_id: int) -> FileResponse:
    essay = get_object_or_404(access.essays_readable_by(request.user), pk=essay_id)
    if not essay.file or not essay.file.storage.exists(essay.file.name):
        raise Http404
    name = PurePath(essay.file_name or "essay.txt")
    return FileResponse(
        essay.file.open(),
        as_attachment=True,
        filename=f"essay-{essay.pk}{name.suffix}" if essay.assignment.hide_names else name.name,
        content_type="application/octet-stream",
    )


@access.rule(Rule.STAFF)
@require_POST
def choose_attempt(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    with refusals.as_message(request):
        attempts.choose(essay)
        messages.success(request, f"Attempt {essay.attempt} now counts.")
    return redirect(essay)


@access.rule(Rule.STAFF)
@require_POST
def retract_grade(request: SignedInRequest, grade_id: int) -> HttpResponse:
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    with refusals.as_message(request):
        grades.retract(grade, by=request.user)
        messages.success(request, "The grade was taken back.")
    return redirect(grade.essay)


@access.rule(Rule.STAFF)
@require_POST
def set_teaching(request: SignedInRequest, grade_id: int) -> HttpResponse:
    grade = get_object_or_404(access.grades_staffed_by(request.user), pk=grade_id)
    teaches = "teaches" in request.POST
    with refusals.as_message(request):
        grades.set_teaching(grade, teaches, by=request.user)
        does = "now teaches" if teaches else "is kept from"
        messages.success(request, f"This grade {does} the model. The student's mark is the same.")
    return redirect(grade.essay)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def delete_essay(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    with refusals.as_message(request):
        storing.remove_one(essay)
        messages.success(request, "The essay was deleted.")
        return redirect("dashboard", essay.assignment_id)
    return redirect(essay)


@CompiledQuery
def _staffed(user: User, essay_id: int) -> QuerySet[Essay]:
    essays = access.essays_staffed_by(user).filter(pk=essay_id)
    return essays.select_related("assessment", "grade", "release", "proofreading")


@CompiledQuery
def _decided_by(grade: Grade) -> QuerySet[Essay]:
    return Essay.objects.filter(grade=grade).select_related("assignment").defer("text")


def _saved(essay: Essay, grade: Grade, way_back: str) -> str:
    prevails = _decided_by.first(grade)
    scale, offered = essay.assignment.scale, offers.for_essay(prevails) if prevails else []
    return format_html(
        "Saved {} for {}. {}{}",
        offers.in_words(offered, scale) or scale.label(grade.value),
        access.author_shown(essay),
        "" if prevails else "The instructor's grade and comment prevail; yours are in History. ",
        way_back and format_html('<a href="{}">Change it</a>', way_back),
    )


def _rubric(
    form: GradeForm, suggestion: Suggestion | None, panel: for_staff.Panel | None
) -> dict[str, Any]:
    rows = form.rows(suggestion)
    point_rows = ticks.rows(form, form.key, panel) if form.key and panel else []
    every_row: list[Row | ticks.TickRow] = [*point_rows, *rows]
    suggested = {row.field.name: row.suggested for row in every_row if row.suggested}
    chosen = {row.field.name: row.field.value() for row in every_row if row.field.value()}
    offered = total_so_far(form.rubric, suggested)
    return {
        "form": form,
        "rows": rows,
        "panel": panel,
        "point_rows": point_rows,
        "is_described": any(row.is_described for row in rows),
        "suggestion": suggestion,
        # A total is suggested as its criteria are, so that accepting them gives just that.
        "suggested_grade": (
            offered.low if offered and not offered.left else suggestion and suggestion.value
        ),
        "accepts": bool(suggested.keys() - chosen.keys()),
        "total": total_so_far(form.rubric, suggested | chosen, form.key),
    }


def _circumstances(essay: Essay) -> dict[str, Any]:
    context: dict[str, Any] = {"releasable": not releases.why_not_releasable(essay)}
    if essay.grade_id:
        later = essay.grades.filter(pk__gt=essay.grade_id, retracted_at=None)
        context["outranked"] = later.exclude(reason=Grade.Reason.SECOND).last()
    if essay.held:
        context |= {
            "hold_reasons": evidence.hold_reasons(essay),
            "copies": evidence.copies_of(essay),
        }
    if essay.student:
        authors = coursework.behind(essay.assignment, [essay.pk]).get(essay.pk, [])
        ids = [pk for work in authors for pk in work.attempts]
        own = essay.assignment.essays.filter(pk__in=ids).order_by("attempt")
        context["attempts"] = own.defer("text") if len(ids) > 1 else []
        context["adjustments"] = [
            (work.penalty_on(essay.pk), work.began_late(essay.pk), work.adjustment.note)
            for work in authors
            if work.adjustment
        ]
    return context


def _doubts(essay: Essay) -> dict[str, Any]:
    stretches = evidence.stretches(essay)
    uncounted = [flag for flag in stretches if flag["kind"] == "uncounted"]
    return {
        "uncounted_reasons": list(dict.fromkeys(flag["message"] for flag in uncounted)),
        "unsure": len(uncounted) < len(stretches),
    }
