"""A student's receipt and result, and their request for a review."""

from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django_htmx.http import retarget

from grading import access
from grading.forms.student import ReviewRequestForm
from grading.models import Essay, User
from grading.models.compiled import CompiledQuery
from grading.services.essays import allowances, review_requests
from grading.services.marks import results
from grading.services.marks.result_parts import Check, Result, Status
from grading.services.modelling import reading_queue
from grading.views import refusals

# Brisk while a result is usually moments away, then ever slower: a whole class may be asking.
FIRST_WAIT_MS, LONGEST_WAIT_MS = 150, 10_000
SLOWING = 1.6
# Until the polls are this far apart, corrections wait for the score, so the result is drawn once.
BRISK_MS = 1000
UNSCORED_PRACTICE = Q(needs_score=True, assessment=None, release=None, problem="") & Q(
    assignment__practice=True, assignment__model__isnull=False
)
# By what a poll awaits: the essays of which none of that has come.
STILL_WAITING = {
    "score": UNSCORED_PRACTICE,
    "score-corrections": UNSCORED_PRACTICE & Q(proofreading=None),
}


@access.rule(access.Rule.AUTHOR)
@never_cache
def result(request: access.SignedInRequest, essay_id: int) -> HttpResponse:
    essay, allowance = own_attempt(request, essay_id)
    form = ReviewRequestForm(request.POST or None)
    if form.is_valid():
        with refusals.on_form(form):
            review_requests.ask(essay, form.cleaned_data["reason"])
            messages.success(request, "Your request has been sent. The reply will appear here.")
            return redirect("result", essay.pk)
    found = results.result_of(essay)
    if _is_being_checked(found):
        reading_queue.hurry(essay)
    context = _context(essay, allowance, found) | {"form": form}
    return render(request, "student/result.html", context)


@access.rule(access.Rule.AUTHOR)
@never_cache
def result_news(request: access.SignedInRequest, essay_id: int) -> HttpResponse:
    """The result again if more of it has come, and otherwise only the next poll."""
    awaited = request.GET.get("awaited", "")
    waited = request.GET.get("waited", "")
    wait = min(int(waited[:6]) * SLOWING if waited.isdecimal() else FIRST_WAIT_MS, LONGEST_WAIT_MS)
    wanted = "score" if awaited == "score-corrections" and wait < BRISK_MS else awaited
    # Most polls find the essay still waiting, which one small query tells.
    if not (wanted in STILL_WAITING and _still_waiting(request.user, essay_id, wanted)):
        essay, allowance = own_attempt(request, essay_id)
        found = results.result_of(essay)
        if awaited != _awaited(found):
            context = _context(essay, allowance, found) | {"form": ReviewRequestForm()}
            return retarget(render(request, "student/_result.html", context), "#result")
    context = {"essay": Essay(pk=essay_id), "awaited": awaited, "wait": int(wait)}
    return render(request, "student/_poll.html", context)


def own_attempt(
    request: access.SignedInRequest, essay_id: int
) -> tuple[Essay, allowances.Allowance]:
    """The essay as this author has it, and the rest of their work on its assignment."""
    if (written := _written.first(request.user, essay_id)) is None:
        raise Http404
    allowance = allowances.around(written, request.user)
    if (essay := allowance.attempt(essay_id)) is None:
        # It was deleted, or changed hands, between the two reads.
        raise Http404
    return essay, allowance


@CompiledQuery
def _written(user: User, essay_id: int) -> QuerySet[Essay]:
    essays = access.essays_written_by(user).filter(pk=essay_id)
    return essays.select_related("assessment__model", "feedback", "proofreading")


@CompiledQuery
def _still_waiting(user: User, essay_id: int, awaited: str) -> QuerySet[Essay, Any]:
    return access.essays_written_by(user).filter(STILL_WAITING[awaited], pk=essay_id).values("pk")


def _awaited(found: Result) -> str:
    """The parts that are still to come. Feedback comes with the score."""
    scoring = found.status == Status.SCORING
    coming = {
        "score": scoring,
        "feedback": found.feedback_coming and not scoring,
        "corrections": _is_being_checked(found),
    }
    return "-".join(part for part in coming if coming[part])


def _is_being_checked(found: Result) -> bool:
    return found.proofreading is not None and found.proofreading.check == Check.PENDING


def _context(essay: Essay, allowance: allowances.Allowance, found: Result) -> dict[str, Any]:
    return {
        "essay": essay,
        "assignment": essay.assignment,
        "result": found,
        "allowance": allowance,
        "off_limits": allowances.outside_word_limits(essay.assignment, essay.word_count),
        "may_ask": not review_requests.why_not(essay),
        "awaited": _awaited(found),
        "wait": FIRST_WAIT_MS,
    }
