"""Dates are shown, and read from forms, in each person's own time zone."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from grading.models import User
from grading.services.people import accounts

Handler = Callable[[HttpRequest], HttpResponseBase]


@cache
def names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def middleware(get_response: Handler) -> Handler:
    def in_own_zone(request: HttpRequest) -> HttpResponseBase:
        user = request.user
        if not isinstance(user, User):
            return get_response(request)
        # site.js leaves the browser's zone in this cookie.
        if not user.time_zone and (zone := request.COOKIES.get("time_zone", "")) in names():
            accounts.update_profile(user, name=user.name, time_zone=zone)
        with timezone.override(user.time_zone or None):
            return get_response(request)

    return in_own_zone
