"""An essay's text beside the pages and pictures of its file."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control

from grading import access
from grading.access import Rule, SignedInRequest
from grading.models import Essay
from grading.services.essays import originals
from grading.services.marks import anonymity
from lsa_core import InputError


@access.rule(Rule.STAFF)
def original(request: SignedInRequest, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    context = {
        "assignment": essay.assignment,
        "essay": essay,
        "hidden_names": anonymity.hidden_names(essay),
        "labels": originals.labels(essay),
        "withheld": _withheld(request, essay),
    }
    return render(request, "review/original.html", context)


@access.rule(Rule.STAFF)
@cache_control(private=True, no_store=True)
def original_picture(request: SignedInRequest, essay_id: int, number: int) -> HttpResponse:
    essay = get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id)
    if _withheld(request, essay):
        raise Http404
    try:
        return HttpResponse(originals.jpeg(essay, number), content_type="image/jpeg")
    except InputError as refusal:
        raise Http404 from refusal


def _withheld(request: SignedInRequest, essay: Essay) -> bool:
    """A name in a picture cannot be hidden, so it is shown only to someone who asks knowingly."""
    return essay.assignment.hide_names and "with_names" not in request.GET
