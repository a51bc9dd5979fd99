"""Removing what has expired. Workers do it every hour."""

from django.contrib.sessions.backends.db import SessionStore

from grading.services import imports


def remove_expired() -> None:
    SessionStore.clear_expired()
    imports.discard_abandoned()
