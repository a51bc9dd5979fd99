"""The web server."""

import gc
import socket
import sys
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from kombu.exceptions import OperationalError as BrokerError

from gradeserver import environment
from gradeserver.celery import reach_broker
from lsa_core import limits

THREADS = 4
SWITCH_SECONDS = 0.001
BACKLOG = 2048


def listen() -> socket.socket:
    host, port = settings.LISTEN_HOST, settings.LISTEN_PORT
    if host not in ("127.0.0.1", "localhost") and not environment.text("GRADESERVER_URL"):
        raise ImproperlyConfigured(
            f"To listen on {host}, set GRADESERVER_URL to the address that people will type, "
            "such as https://grades.example.edu"
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot listen on port {port}: {error.strerror}. "
            "Stop what is using it, or choose another with --port."
        ) from error


def serve(listener: socket.socket) -> None:
    application = get_wsgi_application()
    _warm_up()
    # A thread gives up the interpreter at every query. The sooner it has it back, the sooner it
    # ends its transaction, which all other writers may be waiting for.
    sys.setswitchinterval(SWITCH_SECONDS)
    waitress.serve(
        application,
        sockets=[listener],
        backlog=BACKLOG,
        threads=THREADS,
        ident=None,
        # Browsers hold idle connections open, and a whole class arrives at a deadline.
        connection_limit=_most_connections(),
        asyncore_use_poll=True,
        channel_timeout=20,
        cleanup_interval=2,
        max_request_body_size=limits.ARCHIVE_UNPACKED_BYTES,
        url_scheme="https" if settings.HTTPS else "http",
        **_proxy_options(),
    )


def _warm_up() -> None:
    """What the first visitor would otherwise wait for."""
    reverse("home")
    with suppress(BrokerError):
        reach_broker()
    gc.freeze()  # The collector need not walk the loaded code again and again.


def _proxy_options() -> dict[str, Any]:
    if not settings.PROXY_ADDRESS:
        return {}
    return {
        "trusted_proxy": settings.PROXY_ADDRESS,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


def _most_connections() -> int:
    if sys.platform == "win32":
        return 500  # Windows has only `select`, which watches 512 sockets at most.
    import resource

    _, allowed = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = 10_000 if allowed == resource.RLIM_INFINITY else min(allowed, 10_000)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, allowed))
    # By waitress's account, a connection may take three files: its socket and two buffers.
    return files // 3
