"""Every call to another server goes through here: with a time-out, and never redirected."""

from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import requests
from pydantic import BaseModel, ValidationError

from lsa_core.errors import InputError

# To connect, and then between the bytes of an answer.
TIMEOUT_SECONDS = (5, 15)
LOOPBACK = ("localhost", "127.0.0.1", "::1")
DEFAULT_PORTS = {"https": 443, "http": 80}
# Moodle answers 409 to a second score within one second.
WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)

Answer = TypeVar("Answer", bound=BaseModel)


class Unreachable(InputError):
    """The same call may work later."""


class Refused(InputError):
    """The same call will be refused again."""


def origin(url: str) -> str:
    """Scheme, host and port. Empty unless it is HTTPS, or HTTP that stays on this machine."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return ""
    encrypted_or_local = parts.scheme == "https" or (parts.scheme == "http" and host in LOOPBACK)
    # Parsers disagree on which host such an address names.
    ambiguous = "@" in parts.netloc or "\\" in url or not url.isprintable()
    if not host or ambiguous or not encrypted_or_local:
        return ""
    return f"{parts.scheme}://{parts.netloc.lower()}".removesuffix(
        f":{port}" if port == DEFAULT_PORTS[parts.scheme] else ""
    )


def with_query(url: str, **parameters: str) -> str:
    return f"{url}{'&' if urlsplit(url).query else '?'}{urlencode(parameters)}"


def call(method: str, url: str, **options: Any) -> requests.Response:
    server = origin(url)
    if not server:
        raise Refused("An address that does not start with https:// was not called.")
    try:
        response = requests.request(
            method, url, timeout=TIMEOUT_SECONDS, allow_redirects=False, **options
        )
    except requests.RequestException:
        raise Unreachable(f"{server} could not be reached.") from None
    status = response.status_code
    if status < HTTPStatus.MULTIPLE_CHOICES:
        return response
    # Canvas answers 403 when it limits the rate of calls.
    limited = status == HTTPStatus.FORBIDDEN and "Rate Limit Exceeded" in response.text
    if limited or status in WORTH_RETRYING or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise Unreachable(f"{server} is busy or down (status {status}).")
    is_page = "html" in response.headers.get("Content-Type", "")
    reason = response.reason if is_page or not response.text else response.text
    raise Refused(f"{server} refused, with status {status}: {reason[:200]}".replace("\0", ""))


def fetch(shape: type[Answer], method: str, url: str, **options: Any) -> Answer:
    content = call(method, url, **options).content
    try:
        return shape.model_validate_json(content)
    except ValidationError:
        raise Unreachable(f"{origin(url)} gave an answer that could not be read.") from None
