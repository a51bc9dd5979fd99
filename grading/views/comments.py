"""The marking page's script saves comments here, one change at a time."""

from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from grading import access
from grading.access import Rule, SignedInRequest
from grading.forms.comments import CommentForm
from grading.models import Essay, User
from grading.services.marks.comments import bank, for_staff, places, suggested, writing
from lsa_core import InputError


@access.rule(Rule.STAFF)
@never_cache
def essay_comments(request: SignedInRequest, essay_id: int) -> JsonResponse:
    """Answers with the essay's comments as they now are, and any `refusal`."""
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    if request.method == "POST":
        form = CommentForm(request.POST)
        try:
            if not form.is_valid():
                raise InputError("That was not understood. Open the comment, and save it again.")
            _apply(essay, form.cleaned_data, request.user)
        except InputError as refusal:
            refused = for_staff.of(essay, request.user) | {"refusal": str(refusal)}
            return JsonResponse(refused, status=HTTPStatus.CONFLICT)
    return JsonResponse(for_staff.of(essay, request.user))


@access.rule(Rule.STAFF)
@never_cache
@require_safe
def suggestions(request: SignedInRequest, essay_id: int) -> JsonResponse:
    """Asked for once the essay is on screen, so that it never waits for them."""
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    return JsonResponse({"suggestions": suggested.of(essay, request.user)})


@transaction.atomic
def _apply(essay: Essay, asked: dict[str, Any], by: User) -> None:
    if asked["remove"]:
        remove = suggested.restore if asked["dismiss"] else writing.remove
        remove(essay, asked["key"], by=by)
        return
    start, end = places.ShownText(essay).own(asked["start"] or 0, asked["end"] or 0, asked["quote"])
    if asked["keep"]:
        criterion = essay.assignment.traits.filter(pk=asked["row"]).first()
        saved = bank.save(essay.assignment.course, asked["text"], by=by, criterion=criterion)
        asked["saved"] = saved.pk
    picked = access.saved_comments_usable_by(by).filter(pk=asked["saved"]).first()
    entry = writing.CommentEntry(start, end, asked["text"], picked, asked["key"])
    if asked["dismiss"]:
        suggested.dismiss(essay, entry, by=by)
    else:
        writing.put(essay, entry, by=by, was=asked["was"])
