"""What a request that failed on the server answers, and what it leaves behind."""

import sys
from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from grading.services.base import outages

Handler = Callable[[HttpRequest], HttpResponse]


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware raised."""
    error = sys.exception()
    outage = outages.behind(error)
    # Waiting does not bring back a lost file.
    if outage is None or isinstance(error, FileNotFoundError):
        return defaults.server_error(request)
    full = outage is outages.Outage.DISK_FULL
    # Without the request, whose user would have to be read from the database.
    page = render_to_string("outage.html", {"cause": outage.value})
    return HttpResponse(
        page, status=HTTPStatus.INSUFFICIENT_STORAGE if full else HTTPStatus.SERVICE_UNAVAILABLE
    )


def leave_no_files(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with outages.noting_new_files() as written:
            response = get_response(request)
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            outages.discard_unsaved(written)
        return response

    return middleware
