"""A student writes or uploads an essay, and submits it."""

import secrets
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from grading import access
from grading.forms.student import DraftForm, EditorForm
from grading.models import Assignment, Essay, User
from grading.models.compiled import CompiledQuery
from grading.services.essays import allowances, drafts, storing, submissions
from grading.services.modelling import reading_queue
from grading.views import refusals
from lsa_core import InputError, limits
from lsa_core.screening.boilerplate import counted_words
from lsa_core.text.length import WORD_PATTERN
from lsa_core.text.size import check_characters

# An attempt older than this was not made by the first half of a double click.
MOMENT = timedelta(seconds=20)


@access.rule(access.Rule.STUDENT)
@never_cache
def editor(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    if request.method != "POST":
        reading_queue.expect(assignment)
        return _editor_page(request, assignment)
    form = EditorForm(request.POST, request.FILES)
    try:
        if not form.is_valid():
            raise InputError(" ".join(str(errors[0]) for errors in form.errors.values()))
        return _act(request, assignment, form)
    except InputError as refusal:
        rival = refusal.theirs if isinstance(refusal, drafts.ChangedElsewhere) else None
        typed = form.cleaned_data["text"]
        return _editor_page(request, assignment, typed, refusal=refusal, rival=rival)


@access.rule(access.Rule.STUDENT)
@require_POST
def save_draft(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    return keep_draft(request, _assignment(request, assignment_id))


def keep_draft(request: access.SignedInRequest, assignment: Assignment) -> HttpResponse:
    form = DraftForm(request.POST)
    if not form.is_valid():
        return HttpResponse(status=HTTPStatus.BAD_REQUEST)
    if form.cleaned_data["writer"] != request.user.pk:
        return HttpResponse(status=HTTPStatus.FORBIDDEN)
    try:
        drafts.save(assignment, request.user, form.version, base=form.cleaned_data["base"])
    except drafts.ChangedElsewhere as conflict:
        return JsonResponse(vars(conflict.theirs), status=HTTPStatus.CONFLICT)
    except InputError as refusal:
        return JsonResponse({"message": str(refusal)}, status=HTTPStatus.UNPROCESSABLE_ENTITY)
    reading_queue.expect(assignment)
    counted = {"Word-Count": counted_words(form.version.text)}
    return HttpResponse(status=HTTPStatus.NO_CONTENT, headers=counted)


@access.rule(access.Rule.STUDENT)
@never_cache
def check_upload(request: access.SignedInRequest, assignment_id: int) -> HttpResponse:
    assignment = _assignment(request, assignment_id)
    intent = request.POST.get("intent")
    if intent == "submit":
        with refusals.as_message(request):
            seen = request.POST.get("seen", "")
            return _received(
                request, submissions.submit_upload(assignment, request.user, seen=seen)
            )
    draft = drafts.of(assignment, request.user)
    if draft is None or not draft.file_name:
        return redirect("student_assignment", assignment.pk)
    if intent in ("edit", "remove"):
        drafts.detach(draft, into_editor=intent == "edit")
        return redirect("student_assignment", assignment.pk)
    context = _about(request, assignment, draft.file_text)
    context |= {"draft": draft, "seen": storing.digest(draft.file_text)}
    return render(request, "student/check_upload.html", context)


def _assignment(request: access.SignedInRequest, assignment_id: int) -> Assignment:
    if (assignment := _set_for.first(request.user, assignment_id)) is None:
        raise Http404
    return assignment


@CompiledQuery
def _set_for(user: User, assignment_id: int) -> QuerySet[Assignment]:
    return access.assignments_set_for(user).filter(pk=assignment_id)


def _act(request: access.SignedInRequest, assignment: Assignment, form: EditorForm) -> HttpResponse:
    """Whatever was asked, the text is saved first, so that a refusal loses none of it."""
    given = form.cleaned_data
    if given["writer"] != request.user.pk:
        raise InputError("This was written under another account, so nothing was saved.")
    # The page's script has usually just saved it.
    if drafts.current(assignment, request.user).text != given["text"]:
        drafts.save(assignment, request.user, form.version, base=given["base"])
    if given["file"]:
        drafts.attach(assignment, request.user, given["file"])
        return redirect("check_upload", assignment.pk)
    if request.POST.get("intent") != "submit":
        return redirect("student_assignment", assignment.pk)
    words = counted_words(given["text"])
    if words and allowances.outside_word_limits(assignment, words) and not given["warned"]:
        raise InputError("Nothing is submitted yet. Check the length, then submit again.")
    return _received(request, submissions.submit(assignment, request.user, given["text"]))


def tell_if_repeated(request: access.SignedInRequest, essay: Essay) -> None:
    if timezone.now() - essay.submitted_at > MOMENT:
        messages.info(request, f"Nothing has changed since attempt {essay.attempt}, so it stands.")


def _received(request: access.SignedInRequest, essay: Essay) -> HttpResponse:
    tell_if_repeated(request, essay)
    return redirect("result", essay.pk)


def _about(request: access.SignedInRequest, assignment: Assignment, text: str) -> dict[str, Any]:
    words = 0
    # A text that was refused for its size is shown again, and is too costly to count.
    with suppress(InputError):
        check_characters(text)
        words = counted_words(text)
    return {
        "assignment": assignment,
        "allowance": allowances.of(assignment, request.user),
        "words": words,
        "off_limits": bool(words) and allowances.outside_word_limits(assignment, words),
    }


def _editor_page(
    request: access.SignedInRequest,
    assignment: Assignment,
    typed: str | None = None,
    **trouble: object,
) -> HttpResponse:
    saved = drafts.current(assignment, request.user)
    text = saved.text if typed is None else typed
    context = _about(request, assignment, text)
    initial = {
        "text": text,
        "base": saved.revision,
        "revision": f"page-{secrets.token_hex(8)}:0",
        "writer": request.user.pk,
        "warned": context["off_limits"],
    }
    draft = drafts.of(assignment, request.user)
    context |= {
        "form": EditorForm(initial=initial),
        "draft": draft,
        "overtaken": draft and draft.revision != saved.revision,
        "may_read_prompt": access.may_read_prompt(assignment, request.user),
        "word_pattern": WORD_PATTERN,
        "seconds_left": context["allowance"].seconds_left,
        "most_bytes": limits.ESSAY_BYTES,
        "most_characters": limits.ESSAY_CHARACTERS,
    }
    return render(request, "student/editor.html", context | trouble)
