"""Grading like answers a screenful at a time."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils.html import format_html, format_html_join
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.answer_groups import GroupForm, WhichGroupForm
from grading.forms.review import with_suggestions_accepted
from grading.models import AnswerGroup, Assignment, User
from grading.services.base import answer_keys
from grading.services.key_points import checking
from grading.services.marks import suggestions
from grading.services.marks.answer_groups import dealing, deciding, passing_over, showing, waiting
from grading.services.marks.comments import bank
from grading.views import refusals

WAYS = {"points": True, "grade": False}
# So many answers with suggested ticks fill a first group.
ENOUGH_CHECKED = 36
MOST_NAMED = 12


@access.rule(Rule.STAFF)
@never_cache
def grade_in_groups(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    if request.method != "POST":
        if "now" not in request.GET and (progress := _awaited_ticks(assignment, request.user)):
            context = {"assignment": assignment, "progress": progress}
            return render(request, "answer_groups/awaiting_ticks.html", context)
        if request.headers.get("HX-Trigger") == "awaiting":
            # The waiting page asked, and has none of this one's scripts.
            return HttpResponse(headers={"HX-Refresh": "true"})
        group = dealing.deal(assignment, request.user, WAYS.get(request.GET.get("by", "")))
        return _page(request, assignment, group)
    with refusals.as_message(request):
        group = deciding.open_group(assignment, _group_id(request), request.user)
        form = _form(group, with_suggestions_accepted(request.POST))
        if form.is_valid():
            with refusals.on_form(form):
                _give(request, group, form)
        if form.errors and not group.closed_at and group.members.exists():
            return _page(request, assignment, group, form)
        for error in form.non_field_errors():
            messages.error(request, str(error))
    return redirect("answer_groups", assignment.pk)


@access.rule(Rule.STAFF)
@require_POST
def undo(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    with refusals.as_message(request):
        undone = deciding.undo(assignment, _group_id(request), by=request.user)
        if undone.taken_back or not undone.kept:
            messages.success(request, f"Undone: {_some(undone.taken_back, 'grade')} taken back.")
        if undone.kept:
            messages.warning(
                request,
                f"Left as they are, having been changed, confirmed or released since: "
                f"{_some(undone.kept, 'grade')}.",
            )
    return redirect("answer_groups", assignment.pk)


@access.rule(Rule.STAFF)
@require_POST
def stop(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    dealing.put_back(assignment, request.user)
    return redirect(assignment.whole)


@access.rule(Rule.STAFF)
def total_of_ticks(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    """What the ticks on the page add up to, so that no script has to know the marking scheme."""
    assignment, label = _assignment(request, assignment_id), ""
    if key := answer_keys.of(assignment):
        made = [f"point_{point.key}" in request.GET for point in key.points]
        label = assignment.scale.label(key.scheme.total(made, assignment.scale))
    return HttpResponse(label, content_type="text/plain; charset=utf-8")


def _assignment(request: SignedInRequest, assignment_id: int) -> Assignment:
    return get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)


def _awaited_ticks(assignment: Assignment, user: User) -> checking.CheckingProgress | None:
    """Just after a key is saved, a first group would mix right answers with wrong ones."""
    if not assignment.has_key_points or assignment.answer_groups.filter(by=user).exists():
        return None
    if (key := answer_keys.of(assignment)) is None or dealing.is_blind(assignment, user):
        return None
    progress = checking.progress(key)
    is_early = progress.checked < min(progress.answers, ENOUGH_CHECKED)
    return progress if progress.is_under_way and is_early else None


def _group_id(request: SignedInRequest) -> int:
    form = WhichGroupForm(request.POST)
    return form.cleaned_data["group"] if form.is_valid() else 0


def _form(group: AnswerGroup, data: Any = None) -> GroupForm:
    return GroupForm(group, sorted(set(group.members.values_list("card", flat=True))), data)


def _give(request: SignedInRequest, group: AnswerGroup, form: GroupForm) -> None:
    decision = form.decision()
    outcome = deciding.give(group, decision, by=request.user)
    said = []
    if outcome.value is not None:
        grade = group.assignment.scale.label(outcome.value)
        said.append(f"Gave {_some(outcome.together, 'answer')} the grade {grade}.")
    if outcome.own_grades:
        said.append(f"Graded {_some(outcome.own_grades, 'exception')}.")
    if outcome.taken_out:
        said.append(f"Took out {outcome.taken_out} for later.")
    if said:
        messages.success(request, " ".join(said))
    if outcome.passed_over:
        messages.warning(request, _passed_over(group, outcome.passed_over))
    if form.cleaned_data["keep_comment"] and decision.entry.comment.strip():
        with refusals.as_message(request):
            bank.save(group.assignment.course, decision.entry.comment, by=request.user)


def _passed_over(group: AnswerGroup, essay_ids: list[int]) -> str:
    named = (
        (one.essay.get_absolute_url(), access.author_shown(one.essay), one.why)
        for one in passing_over.explained(group, essay_ids[:MOST_NAMED])
    )
    more = len(essay_ids[MOST_NAMED:])
    return format_html(
        "{} did not get your grade:<ul>{}</ul>{}",
        _some(len(essay_ids), "answer"),
        format_html_join("", '<li><a href="{}">{}</a>: {}</li>', named),
        f"And {more} more." if more else "",
    )


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{pluralize(count)}"


def _page(
    request: SignedInRequest,
    assignment: Assignment,
    group: AnswerGroup | None,
    form: GroupForm | None = None,
) -> HttpResponse:
    user, key = request.user, answer_keys.of(assignment)
    meaning = group.meaning if group else dealing.meaning(assignment, key)
    earlier = showing.earlier(assignment, user, meaning)
    context: dict[str, Any] = {
        "assignment": assignment,
        "group": group,
        "key": key,
        "left": waiting.left(assignment, user),
        "earlier_groups": earlier,
        "last": next((each for each in earlier if each.by == user), None),
    }
    if group:
        form, example = form or _form(group), showing.example(group, user)
        cards = showing.cards(group, key)
        context |= {
            "form": form,
            "cards": [(card, *form.exception_fields(card.number)) for card in cards],
            "answers": sum(len(card.essays) for card in cards),
            "example": example,
            "rows": form.rows(example.grade if example else None),
            "ticks": [(point, form[f"point_{point.key}"]) for point in form.points],
            "kept_blind": group.blind and suggestions.is_kept_blind(assignment, user),
            "why_words": key and not group.blind and checking.why_words(assignment),
            "bank": [
                {"id": saved.pk, "text": saved.text, "criterion": ""}
                for saved in bank.of(assignment, user)
            ],
        }
    return render(request, "answer_groups/page.html", context)
