"""A grader's choice between marking blind and marking with suggestions."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.marks import suggestions


@access.rule(Rule.STAFF)
@require_POST
def choose(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    suggestions.prefer_blind(request.user, "blind" in request.POST)
    return redirect(essay)
