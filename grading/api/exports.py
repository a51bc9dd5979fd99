"""Downloads, which are the pages' own."""

from typing import Any

from django.http import HttpResponseBase
from django.utils import timezone
from ninja import Router

from grading import access
from grading.access import Rule, SignedInRequest
from grading.views import exports, review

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
