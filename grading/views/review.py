"""Reading and grading one essay after another."""

from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import GradeForm
from grading.models import Essay, Grade, User
from grading.services.base import coursework
from grading.services.essays import attempts, storing
from grading.services.marks import anonymity, evidence, grades, history, offers, releases
from grading.services.modelling import picks, spot_checks
from grading.views import corrections, next_essay, refusals
from lsa_core import InputError


@access.rule(Rule.STAFF)
def review(request: SignedInRequest, essay_id: int) -> HttpResponse:
    found = access.essays_staffed_by(request.user).select_related("assessment", "grade", "release")
    essay = get_object_or_404(found, pk=essay_id)
    picked = "picked" in request.GET and picks.is_for(essay, request.user)
    blind = picked or essay.blind
    asked = essay.open_request()
    start = grades.starting_point(essay, request.user)
    data = request.POST.copy() if request.method == "POST" else None
    form = GradeForm(essay, data, start)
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
            stay = "stay" in data
            messages.success(request, _saved(essay, grade, "" if stay else request.get_full_path()))
            return redirect(essay) if stay else next_essay.after_grade(request, essay, grade)
    context = {
        **corrections.marked_text(request, essay, picked=picked),
        "form": form,
        "blind": blind,
        "asked": asked,
        "unfinished": start and start.carried == Grade.Carried.UNFINISHED,
        "not_gradable": grades.why_not_gradable(essay, request.user),
    }
    if picked:
        context["round"] = next_essay.round_of(request, essay.assignment)
    elif blind and not asked:
        context["left_to_check"] = spot_checks.waiting(essay.assignment).count()
    if not blind:
        context |= _evidence(essay, request.user)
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


def _saved(essay: Essay, grade: Grade, way_back: str) -> str:
    prevails = Essay.objects.filter(pk=essay.pk, grade=grade).defer("text").first()
    scale, offered = essay.assignment.scale, offers.for_essay(prevails) if prevails else []
    return format_html(
        "Saved {} for {}. {}{}",
        offers.in_words(offered, scale) or scale.label(grade.value),
        access.author_shown(essay),
        "" if prevails else "The instructor's grade and comment prevail; yours are in History. ",
        way_back and format_html('<a href="{}">Change it</a>', way_back),
    )


def _evidence(essay: Essay, viewer: User) -> dict[str, Any]:
    assignment, assessment = essay.assignment, essay.assessment
    stretches = evidence.stretches(essay)
    uncounted = [flag for flag in stretches if flag["kind"] == "uncounted"]
    context = {
        "uncounted_reasons": list(dict.fromkeys(flag["message"] for flag in uncounted)),
        "unsure": len(uncounted) < len(stretches),
        "hold_reasons": evidence.hold_reasons(essay),
        "copies": evidence.copies_of(essay),
        "history": history.of(essay),
        "releasable": not releases.why_not_releasable(essay),
    }
    if essay.student:
        authors = coursework.behind(assignment, [essay.pk]).get(essay.pk, [])
        ids = [pk for work in authors for pk in work.attempts]
        own = assignment.essays.filter(pk__in=ids).order_by("attempt")
        context["attempts"] = own.defer("text")
        context["adjustments"] = [
            (work.penalty_on(essay.pk), work.adjustment.note) for work in authors if work.adjustment
        ]
    if assessment:
        context["parts"] = evidence.parts(assessment.explanation)
        context["classic_parts"] = evidence.parts(assessment.classic_explanation)
        context["neighbours"] = [
            (near, anonymity.hidden_names(near.essay) if near.essay else [])
            for near in evidence.neighbours(essay, assessment, viewer)
        ]
        context["trait_scores"] = [
            (trait, assessment.traits[trait.key])
            for trait in assignment.traits.all()
            if trait.key in assessment.traits
        ]
    return context
