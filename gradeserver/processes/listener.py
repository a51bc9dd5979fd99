"""The site's port."""

import socket

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from gradeserver import environment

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
