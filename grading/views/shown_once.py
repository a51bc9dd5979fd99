"""Showing a new link or token after a redirect, so that reloading the page makes no second one.

The secret crosses the redirect in a cookie. In the session it would be in the database.
"""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

COOKIE = "shown_once"
LIFETIME = timedelta(minutes=2)


def carry(request: HttpRequest, page_name: str, **secrets: Any) -> HttpResponse:
    """Redirect to the page that will have these in its context, this one time."""
    path = reverse(page_name)
    response = redirect(path)
    response.set_cookie(
        COOKIE,
        signing.dumps(secrets, salt=_salt(request), compress=True),
        max_age=LIFETIME,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    try:
        carried = request.COOKIES.get(COOKIE, "")
        secrets = signing.loads(carried, salt=_salt(request), max_age=LIFETIME)
    except signing.BadSignature:
        secrets = {}
    response = render(request, template, context | secrets)
    response.delete_cookie(COOKIE, path=request.path)
    add_never_cache_headers(response)
    return response


def _salt(request: HttpRequest) -> str:
    return f"{COOKIE} {request.user.pk}"
