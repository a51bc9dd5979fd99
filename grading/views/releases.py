"""Releasing marks, and withdrawing them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.review import SeenMarkForm
from grading.models import Assignment
from grading.services.marks import dashboard, next_step, offers, releases, second_look, suggestions
from grading.services.modelling import blind_checks, score_bar
from grading.views import refusals
from grading.views.dashboard import PAGE_SIZE
from grading.views.exams import marking
from lsa_core import InputError


@access.rule(Rule.INSTRUCTOR)
def release(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    with_scores = "grades_only" not in request.GET
    if request.method == "POST":
        with refusals.as_message(request):
            outdated = "only_outdated" in request.POST
            release_previewed(request, assignment, with_scores=with_scores, only_outdated=outdated)
            return HttpResponseRedirect(_way_back(request, assignment))
        return redirect(request.get_full_path())
    if assignment.is_exam:
        return marking.release_preview(request, assignment, with_scores)
    # A preview made now would be out of date before anyone had read it.
    if with_scores and "now" not in request.GET:
        now = next_step.situation(assignment, request.user)
        if now.scores_will_change:
            return render(
                request, "review/release_waiting.html", {"assignment": assignment, "now": now}
            )
    preview = releases.preview(assignment, with_scores=with_scores)
    page = Paginator(preview.essay_ids, PAGE_SIZE).get_page(request.GET.get("page"))
    essays = dashboard.rows(assignment, list(page))
    offered = offers.for_essays(assignment, essays)
    suggestions.note_seen(request.user, (essay for essay in essays if not essay.grade_id))
    context = {
        "assignment": assignment,
        "preview": preview,
        "page": page,
        "rows": [(e, offers.in_words(offered.get(e.pk, []), assignment.scale)) for e in essays],
        "with_scores": with_scores,
        "barred": score_bar.why_scores_are_barred(assignment),
        "out_of_line": len(second_look.waiting(assignment, request.user)),
        "can_check": blind_checks.candidates(assignment).exists(),
        "any_released": assignment.essays.filter(release__isnull=False).exists(),
    }
    return render(request, "review/release.html", context)


def _way_back(request: SignedInRequest, assignment: Assignment) -> str:
    back = request.POST.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return back if is_ours else assignment.get_absolute_url()


def release_previewed(request: SignedInRequest, assignment: Assignment, **which: bool) -> None:
    token = request.POST.get("token", "")
    done = releases.release_all(assignment, token=token, by=request.user, **which)
    count = len(done.essay_ids)
    left = f" {done.left_out_count} left out." if done.left_out else ""
    messages.success(request, f"Released {count} mark{pluralize(count)}.{left}")


@access.rule(Rule.INSTRUCTOR)
@require_POST
def withdraw(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.gradebook_items_taught_by(request.user), pk=assignment_id)
    count = releases.withdraw(assignment, by=request.user)
    messages.success(request, f"Withdrew {count} mark{pluralize(count)} from students' sight.")
    return redirect("exam_scripts" if assignment.is_exam else "dashboard", assignment.pk)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def release_essay(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    form = SeenMarkForm(request.POST)
    with refusals.as_message(request):
        if not form.is_valid():
            raise InputError("Nothing was released. Check the mark, and release it again.")
        seen = form.cleaned_data["mark"]
        releases.release_one(essay, by=request.user, expected=seen, named=request.POST.get("named"))
        given = offers.in_words(offers.for_essay(essay), essay.assignment.scale)
        messages.success(request, f"Released {given}.")
    return redirect(essay)


@access.rule(Rule.INSTRUCTOR)
@require_POST
def withdraw_essay(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_taught_by(request.user), pk=essay_id)
    with refusals.as_message(request):
        releases.withdraw(essay.assignment, [essay.pk], by=request.user)
        messages.success(request, "The student can no longer see this mark.")
    return redirect(essay)
