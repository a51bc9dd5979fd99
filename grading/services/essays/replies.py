"""A reply to a request for a review. It tells of a grade, so it goes out with the release."""

from collections.abc import Mapping
from typing import Any

from grading.models import Essay, Release, ReviewRequest


def shown(essay: Essay) -> list[Mapping[str, Any]]:
    """An essay's requests as its author sees them, oldest first."""
    return [_as_shown(request, essay.release) for request in essay.requests.all()]


def unsent(essay: Essay) -> ReviewRequest | None:
    """The request whose reply no release has carried yet."""
    request = max(essay.requests.all(), key=lambda asked: asked.pk, default=None)
    if request is None or request.closed_at is None:
        return None
    return None if essay.releases.filter(created_at__gte=request.closed_at).exists() else request


def reopen_unsent(essay: Essay) -> None:
    """A reply that has not gone out is taken back with its grade."""
    if request := unsent(essay):
        request.reply, request.closed_by, request.closed_at = "", None, None
        request.save()


def _as_shown(request: ReviewRequest, release: Release | None) -> dict[str, Any]:
    released = release and request.closed_at and request.closed_at <= release.created_at
    return {
        "reason": request.reason,
        "created_at": request.created_at,
        "reply": request.reply if released else "",
        "closed_at": request.closed_at if released else None,
    }
