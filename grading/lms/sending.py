"""The job that sends marks to a platform, by LTI's Assignment and Grade Services."""

import time
from typing import Any
from urllib.parse import urlsplit

from django.utils import timezone
from pydantic import BaseModel

from grading.lms import gradebook, launches, remote, signing
from grading.lms.claims import SCORE_SCOPE
from grading.lms.gradebook import Delivery, PlatformCell
from grading.models import GradeColumn, Job, Platform, SentGrade
from grading.services.base import grade_return
from lsa_core.errors import InputError
from lsa_core.progress import Progress

# After this long the job makes way, so that a large class does not hold up training.
TURN_SECONDS = 30
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class AccessGrant(BaseModel):
    access_token: str


def run(job: Job, progress: Progress) -> None:
    columns = GradeColumn.objects.filter(assignment=job.subject_id)
    failures = []
    for column in columns.select_related("assignment", "platform_course__platform"):
        try:
            _bring_up_to_date(column, progress)
            problem = ""
        except InputError as failure:
            failures.append(failure)
            problem = str(failure)
        columns.filter(pk=column.pk).update(problem=problem)
    if any(isinstance(failure, remote.Unreachable) for failure in failures):
        # An OSError is what the job runner waits out.
        raise ConnectionError
    if failures:
        raise failures[0]


def _bring_up_to_date(column: GradeColumn, progress: Progress) -> None:
    cells = gradebook.cells(column)
    waiting = [cell for cell in cells if cell.delivery is Delivery.WAITING]
    # Last, so that what is always refused never keeps the rest from their turn.
    refused = [cell for cell in cells if cell.delivery is Delivery.REFUSED]
    if not waiting and not refused:
        return
    platform = column.platform_course.platform
    launches.require_own_address(platform, column.url)
    token = _access_token(platform)
    turn_ends = time.monotonic() + TURN_SECONDS
    for done, cell in enumerate(waiting + refused):
        if done and time.monotonic() > turn_ends:
            if done < len(waiting):
                grade_return.request(column.assignment)
            return
        progress(f"Sending grades to {platform}", done / len(waiting + refused))
        _send(column, cell, token)


def _access_token(platform: Platform) -> str:
    assertion = signing.sign(platform, {"sub": platform.client_id, "aud": platform.token_url})
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": assertion,
        "scope": SCORE_SCOPE,
    }
    return remote.fetch(AccessGrant, "POST", platform.token_url, data=form).access_token


def _send(column: GradeColumn, cell: PlatformCell, token: str) -> None:
    sent, _ = SentGrade.objects.update_or_create(
        column=column,
        identity=cell.identity,
        defaults={"percent": cell.percent, "confirmed": False, "refusal": ""},
    )
    # Moodle's column addresses end in a query.
    parts = urlsplit(column.url)
    url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/vnd.ims.lis.v1.score+json",
    }
    row = SentGrade.objects.filter(pk=sent.pk)
    try:
        remote.call("POST", url, json=_score(cell, sent), headers=headers)
    except remote.Refused as refusal:
        row.update(refusal=str(refusal))
    else:
        row.update(confirmed=True, submitted_at=cell.submitted_at or sent.submitted_at)


def _score(cell: PlatformCell, sent: SentGrade) -> dict[str, Any]:
    """A score with no `scoreGiven` clears the cell."""
    assert cell.identity
    score: dict[str, Any] = {
        "userId": cell.identity.subject,
        "timestamp": timezone.now().isoformat(timespec="milliseconds"),
        "activityProgress": "Completed",
        "gradingProgress": "Pending",
        # Canvas would otherwise count each correction as one of the student's attempts.
        CANVAS_SUBMISSION: {"new_submission": cell.submitted_at not in (None, sent.submitted_at)},
    }
    if cell.submitted_at:
        score |= {
            "gradingProgress": "FullyGraded",
            "scoreGiven": cell.percent,
            "scoreMaximum": 100,
            # Canvas would otherwise take the time of grading, and call the essay late.
            "submission": {"submittedAt": cell.submitted_at.isoformat(timespec="milliseconds")},
        }
    return score
