"""The marking page fetches the next essay's page and shows it in place, without loading anew."""

from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import resolve
from django_htmx.http import HttpResponseClientRedirect

from grading.access import View

LEAD_TO_AN_ESSAY = ("review", "grade_next")


def in_place(view: View) -> View:
    """Where the view leads to another kind of page, have the browser go there itself.

    Fetching that page first would use up its messages, such as the receipt for the last grade.
    """

    @wraps(view)
    def answering(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response: HttpResponse = view(request, *args, **kwargs)
        if "HX-Request" not in request.headers:
            return response
        if isinstance(response, HttpResponseRedirect):
            stays = resolve(urlsplit(response.url).path).url_name in LEAD_TO_AN_ESSAY
            return response if stays else HttpResponseClientRedirect(response.url)
        if resolve(request.path_info).url_name == "review":
            return response
        messages.get_messages(request).used = False  # type: ignore[union-attr]
        return HttpResponseClientRedirect(request.get_full_path())

    return answering
