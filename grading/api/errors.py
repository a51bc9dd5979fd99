"""The one shape that every refusal takes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import add_never_cache_headers
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from pydantic import BaseModel, Field

from grading.services.base import throttle
from lsa_core import InputError, limits

Handler = Callable[[HttpRequest], HttpResponseBase]

ROOT = "api/v1/"
MOST_PROBLEMS = 100
# By status: the code that programs read, and the message where there is no better one.
KINDS = {
    400: ("bad_request", "The request could not be read."),
    401: ("unauthorized", "Send a live token in the header 'Authorization: Bearer TOKEN'."),
    403: ("forbidden", "Your account may not do this."),
    404: ("not_found", "There is nothing at this address that your account may use."),
    405: ("method_not_allowed", "This address takes only the methods in the Allow header."),
    409: ("conflict", "This cannot be done as things now stand."),
    412: ("conflict", "It has changed since the version in your If-Match header."),
    413: (
        "too_large",
        f"A request holds at most {limits.ESSAY_BYTES // limits.MEGABYTE} MB besides its files, "
        f"and {limits.ARCHIVE_ENTRIES:,} files.",
    ),
    422: ("invalid", "Some of what was sent cannot be used."),
    429: ("too_often", "Try again after the seconds in the Retry-After header."),
    500: ("server_error", "The server failed. Its log says where."),
    503: ("unavailable", "The server's database or file storage is down. Send this again later."),
    507: ("disk_full", "The server's disk is full. Send this again once there is room."),
}


class Problem(BaseModel):
    place: str = Field(description="A field such as `traits.0.name`, a row or a file.")
    message: str


class Error(BaseModel):
    code: str = Field(description=", ".join(f"`{code}`" for code in dict(KINDS.values())))
    message: str
    problems: list[Problem] = Field(description=f"The first {MOST_PROBLEMS}, if there are any.")
    token: str | None = Field(description="Where a change needs confirming, send this with it.")


class Refusal(Exception):
    def __init__(
        self,
        status: int,
        message: str = "",
        problems: Iterable[tuple[str, str]] = (),
        token: str | None = None,
    ) -> None:
        listed = [Problem(place=place, message=text) for place, text in problems][:MOST_PROBLEMS]
        code, usual = KINDS.get(status, KINDS[500 if status >= 500 else 400])
        first = f"{listed[0].place}: {listed[0].message}" if listed else ""
        self.status = status
        self.error = Error(
            code=code, message=message or first or usual, problems=listed, token=token
        )

    def response(self, **headers: str) -> HttpResponse:
        if self.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        return JsonResponse(self.error.model_dump(), status=self.status, headers=headers)


@contextmanager
def refusing_with(status: HTTPStatus) -> Iterator[None]:
    """For a service whose refusals are no fault of what was sent."""
    try:
        yield
    except throttle.TooOften:
        raise
    except InputError as refusal:
        raise Refusal(status, str(refusal)) from refusal


def handle_in(api: NinjaAPI) -> None:
    answers: dict[type[Exception], Callable[[Any], HttpResponse]] = {
        Refusal: Refusal.response,
        InputError: lambda error: Refusal(422, str(error)).response(),
        throttle.TooOften: lambda error: Refusal(429, str(error)).response(
            **{"Retry-After": str(error.retry_after)}
        ),
        ValidationError: lambda error: Refusal(422, "", map(_problem, error.errors)).response(),
        HttpError: _framework_refusal,
        RequestDataTooBig: lambda error: Refusal(413).response(),
        TooManyFilesSent: lambda error: Refusal(413).response(),
    }
    for kind, answer in answers.items():
        api.add_exception_handler(kind, _handler(answer))


def middleware(get_response: Handler) -> Handler:
    """Django answers some requests itself, with a page: a wrong address or method, or a failure."""

    def in_one_shape(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if not request.path.startswith(f"/{ROOT}"):
            return response
        if response.status_code >= 400 and not isinstance(response, JsonResponse):
            allow = {"Allow": response["Allow"]} if "Allow" in response else {}
            response = Refusal(response.status_code).response(**allow)
        add_never_cache_headers(response)
        return response

    return in_one_shape


def _handler(answer: Callable[[Any], HttpResponse]) -> Callable[[HttpRequest, Any], HttpResponse]:
    return lambda request, error: answer(error)


def _framework_refusal(error: HttpError) -> HttpResponse:
    message = f"The body is not valid JSON: {error.__cause__}." if error.__cause__ else ""
    return Refusal(error.status_code, message).response()


def _problem(found: dict[str, Any]) -> tuple[str, str]:
    # A place starts with where it was sent and, in a body, with the name of the view's argument.
    source, *place = found["loc"]
    place = place[1:] if source == "body" else place
    return ".".join(map(str, place)) or source, found["msg"].removeprefix("Value error, ")
