"""The web server."""

import gc
import socket
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from kombu.exceptions import OperationalError as BrokerError
from waitress import wasyncore

from gradeserver import health
from gradeserver.celery import reach_broker, rouse_workers
from gradeserver.processes.idleness import EXIT_CODE, Idleness
from gradeserver.processes.listener import BACKLOG
from grading.services.base import workers
from lsa_core import limits

THREADS = 4
SWITCH_SECONDS = 0.001


class _Site:
    """Django, and whether anyone is using it. A probe is nobody."""

    def __init__(self) -> None:
        self._django = get_wsgi_application()
        self._visited = threading.Event()
        self.idleness = Idleness()

    def __call__(self, request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if request["PATH_INFO"] in health.PROBES:
            return self._django(request, respond)
        self._visited.set()
        with self.idleness.working():
            return self._django(request, respond)

    def keep_workers_ready(self) -> None:
        while self._visited.wait():
            rouse_workers()
            time.sleep(settings.IDLE_SECONDS / 5)
            self._visited.clear()


def serve(listener: socket.socket) -> None:
    site = _Site()
    threading.Thread(target=site.keep_workers_ready, daemon=True).start()
    _warm_up()
    workers.allow_time_to_start()
    # A thread gives up the interpreter at every query. The sooner it has it back, the sooner it
    # ends its transaction, which all other writers may be waiting for.
    sys.setswitchinterval(SWITCH_SECONDS)
    watched: dict[int, Any] = {}
    server = waitress.create_server(
        site,
        map=watched,
        sockets=[listener],
        backlog=BACKLOG,
        threads=THREADS,
        ident=None,
        # Browsers hold idle connections open, and a whole class arrives at a deadline.
        connection_limit=_most_connections(),
        channel_timeout=20,
        cleanup_interval=2,
        max_request_body_size=limits.ARCHIVE_UNPACKED_BYTES,
        url_scheme="https" if settings.HTTPS else "http",
        **_proxy_options(),
    )
    unconnected = len(watched)
    try:
        # Only this loop accepts a connection, so none is dropped by ending between two turns.
        while len(watched) > unconnected or not site.idleness.has_lasted():
            wasyncore.loop(timeout=1, use_poll=True, map=watched, count=1)
    finally:
        server.task_dispatcher.shutdown()
    sys.exit(EXIT_CODE)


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
