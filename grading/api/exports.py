"""Downloads, which are the pages' own."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Router

from grading import access
from grading.access import Rule, SignedInRequest
from grading.services.essays.originals import labels
from grading.views import exports, originals, review

router = Router(tags=["Export"])

FILE = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
DOWNLOAD: dict[str, Any] = {"responses": {200: {"description": "A file", "content": FILE}}}


@router.get("/assignments/{int:assignment_id}/grades.csv", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_csv(request: SignedInRequest, assignment_id: int) -> HttpResponseBase:
    """A row for each student, in UTF-8 with a byte-order mark. Times are in your time zone."""
    with timezone.override(request.user.time_zone or None):
        return exports.as_csv(request, assignment_id)


@router.get("/assignments/{int:assignment_id}/grades.xlsx", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_workbook(request: SignedInRequest, assignment_id: int) -> HttpResponseBase:
    with timezone.override(request.user.time_zone or None):
        return exports.as_xlsx(request, assignment_id)


@router.get("/assignments/{int:assignment_id}/essays.zip", openapi_extra=DOWNLOAD)
@access.rule(Rule.INSTRUCTOR)
def export_essays(request: SignedInRequest, assignment_id: int) -> HttpResponseBase:
    return exports.essays(request, assignment_id)


@router.get("/essays/{int:essay_id}/file", openapi_extra=DOWNLOAD)
@access.rule(Rule.AUTHOR_OR_STAFF)
def download_original(request: SignedInRequest, essay_id: int) -> HttpResponseBase:
    return review.essay_file(request, essay_id)


@router.get("/essays/{int:essay_id}/file/pictures", response=list[str])
@access.rule(Rule.STAFF)
def list_pictures(request: SignedInRequest, essay_id: int) -> list[str]:
    """The labels of a PDF's pages, or of another document's pictures. The first is number 1."""
    return labels(get_object_or_404(access.essays_staffed_by(request.user), pk=essay_id))


@router.get("/essays/{int:essay_id}/file/pictures/{int:number}", openapi_extra=DOWNLOAD)
@access.rule(Rule.STAFF)
def download_picture(request: SignedInRequest, essay_id: int, number: int) -> HttpResponseBase:
    """As a JPEG. While names are hidden, add `?with_names`, since a picture may show one."""
    return originals.original_picture(request, essay_id, number)
