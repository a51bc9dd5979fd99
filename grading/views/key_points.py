"""An assignment's answer key: reading it, writing it, and checking a point that is new."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms import key_editor, ticks
from grading.forms.key_editor import KeyEditor
from grading.services.assignments import editing, key_editing
from grading.services.assignments.key_totals import Effect
from grading.services.base import answer_keys
from grading.services.key_points import checking
from grading.services.marks.key_points import new_points
from grading.views import refusals
from lsa_core import InputError

ANSWERS_ON_A_PAGE = 20
# Changes that take a row, by its place.
AT_A_PLACE = {"remove": KeyEditor.remove, "up": KeyEditor.move_up, "split": KeyEditor.split}


@access.rule(Rule.STAFF)
def key_points(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_staffed_by(request.user), pk=assignment_id)
    if request.method == "POST":
        answer_keys.follow(assignment)
        return redirect("key_points", assignment.pk)
    key = answer_keys.of(assignment)
    context = {"assignment": assignment, "key": key, "progress": key and checking.progress(key)}
    return render(request, "key_points/key.html", context)


@access.rule(Rule.INSTRUCTOR)
@never_cache
def edit(request: SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(access.assignments_taught_by(request.user), pk=assignment_id)
    context: dict[str, Any] = {"assignment": assignment, "kinds": key_editor.KINDS}
    if request.method != "POST":
        editor = KeyEditor.stored(assignment)
    else:
        editor = KeyEditor.sent(assignment, request.POST)
        try:
            if "do" in request.POST:
                context["done"] = _change(editor, request.POST.get("do", ""))
            elif editor.has_only_a_model_answer:
                context["done"] = _change(editor, "propose")
            else:
                editor.drop_blank_rows()
                token, seen = request.POST.get("token", ""), editor.last_seen
                effect = key_editing.save(assignment, editor.draft(), token=token, last_seen=seen)
                messages.success(request, _saved(effect))
                return redirect("key_points", assignment.pk)
        except key_editing.PreviewNeeded as preview:
            context["preview"] = preview
        except editing.ChangedMeanwhile as refusal:
            editor.catch_up()
            context["refusal"] = f"{refusal} Saving again puts yours in their place."
        except InputError as refusal:
            context["refusal"] = str(refusal)
    context |= {"editor": editor, "current_tab": "key_points"}
    return render(request, "key_points/edit.html", context)


@access.rule(Rule.STAFF)
@never_cache
def check_new_point(request: SignedInRequest, key_point_id: int) -> HttpResponse:
    point = get_object_or_404(access.key_points_staffed_by(request.user), pk=key_point_id)
    if (key := answer_keys.of(point.assignment)) is None:
        raise Http404
    if request.method == "POST":
        sent = ((name.removeprefix("grade_"), request.POST.get(name, "")) for name in request.POST)
        given = {int(at): tick for at, tick in sent if at.isdecimal() and len(at) < 19}
        with refusals.as_message(request):
            if saved := new_points.record(point, given, by=request.user):
                messages.success(request, f"Saved your tick for {saved} answer{pluralize(saved)}.")
        return redirect("check_new_point", point.pk)
    context = {
        "assignment": point.assignment,
        "point": point,
        "sets_grade": key.sets_grade,
        "worth": key.worth_to_graders(point),
        "choices": ticks.choices_for(point),
        "answers": new_points.first(key, point, request.user, ANSWERS_ON_A_PAGE),
        "left": new_points.waiting(key, point, request.user).count(),
        "progress": checking.progress(key),
        "current_tab": "key_points",
    }
    return render(request, "key_points/new_point.html", context)


def _change(editor: KeyEditor, asked: str) -> str:
    """Returns what there is to say of it. Any other request only has the page drawn again."""
    change, _, at = asked.partition(" ")
    if change == "propose":
        if count := editor.propose():
            capped = f", of which any {editor.cap} count" if editor.cap else ""
            return f"{count} point{pluralize(count)} proposed{capped}. Check them, and then save."
        return "The model answer has no idea that is not a point already."
    if change == "add" and at in key_editor.KINDS:
        editor.add(at)
    elif change in AT_A_PLACE and at in map(str, range(len(editor.rows))):
        AT_A_PLACE[change](editor, int(at))
    return ""


def _saved(effect: Effect | None) -> str:
    changed = effect.changed if effect else 0
    totals = f", and {changed} total{pluralize(changed)} changed" if changed else ""
    scale = f" The scale is now {effect.new_scale}." if effect and effect.new_scale else ""
    return f"The key points are saved{totals}.{scale}"
