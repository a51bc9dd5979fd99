"""Removing what has expired. Workers do it every hour."""

from django.contrib.sessions.backends.db import SessionStore

from grading.services.base import throttle
from grading.services.imports import lifecycle


def remove_expired() -> None:
    SessionStore.clear_expired()
    throttle.forget_ended()
    lifecycle.discard_abandoned()
