"""The course's saved comments, as seen from one of its assignments."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.comments import BringingForm, SavedCommentForm
from grading.models import Assignment, Essay
from grading.services.marks import anonymity
from grading.services.marks.comments import bank, places, suggested
from grading.views import refusals

AT_ONCE = 50
MOST_UNSAVED = 20


@access.rule(Rule.STAFF)
def saved_comments(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment, user = _assignment(request, assignment_id), request.user
    if choice := request.POST.get("suggestions"):
        suggested.switch(user, on=choice == "on")
        return redirect("saved_comments", assignment.pk)
    bringing = "course" in request.POST
    form = SavedCommentForm(assignment, user, None if bringing else request.POST or None)
    other = BringingForm(assignment, user, request.POST if bringing else None)
    if form.is_valid():
        with refusals.on_form(form):
            bank.save(assignment.course, **form.settings(), by=user)
            messages.success(request, "The comment is saved.")
            return redirect("saved_comments", assignment.pk)
    if other.is_valid():
        count = bank.copy(other.cleaned_data["course"], assignment, by=user)
        messages.success(request, f"Brought {count} comment{pluralize(count)}.")
        return redirect("saved_comments", assignment.pk)
    search = request.GET.get("search", "").replace("\0", "")
    unsaved = access.comments_staffed_by(user).filter(essay__assignment=assignment, saved=None)
    by_text = unsaved.values("text").annotate(count=Count("pk")).order_by("-count", "text")
    context = {
        "assignment": assignment,
        "form": form,
        "other": other,
        "search": search,
        "page": Paginator(bank.found(assignment, user, search), AT_ONCE).get_page(
            request.GET.get("page")
        ),
        "unsaved": by_text[:MOST_UNSAVED],
    }
    return render(request, "comments/bank.html", context)


@access.rule(Rule.STAFF)
def saved_comment(
    request: SignedInRequest, assignment_id: int, saved_comment_id: int
) -> HttpResponse:
    assignment, user = _assignment(request, assignment_id), request.user
    saved = get_object_or_404(bank.of(assignment, user), pk=saved_comment_id)
    form = SavedCommentForm(assignment, user, request.POST or None, saved)
    if "delete" in request.POST:
        with refusals.as_message(request):
            bank.delete(saved, by=user)
            messages.success(request, "It has left the bank. The essays that had it still do.")
        return redirect("saved_comments", assignment.pk)
    if form.is_valid():
        with refusals.on_form(form):
            count = bank.change(saved, **form.settings(), by=user, reword_in=form.reword_in())
            also = f", and changed in {count} place{pluralize(count)}" if count else ""
            messages.success(request, f"The comment is saved{also}.")
            return redirect("saved_comment", assignment.pk, saved.pk)
    uses = bank.uses(saved, user).order_by("-essay__assignment", "essay", "start")
    uses = uses.prefetch_related(Prefetch("essay", anonymity.with_authors(Essay.objects.all())))
    page = Paginator(uses, AT_ONCE).get_page(request.GET.get("page"))
    context = {
        "assignment": assignment,
        "saved": saved,
        "form": form,
        "changeable": bank.may_change(saved, user, access.role_in(assignment.course_id, user)),
        "page": page,
        "uses": [(use, places.ShownText(use.essay).quote(use.start, use.end)) for use in page],
        "with_grades": bank.given_with_grades(saved, user).count(),
        "current_tab": "saved_comments",
    }
    return render(request, "comments/saved.html", context)


def _assignment(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
