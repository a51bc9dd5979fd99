"""Upkeep, which workers do when they start and then every hour."""

from django.contrib.sessions.backends.db import SessionStore

from grading.services.base import throttle
from grading.services.imports import lifecycle
from grading.services.modelling import feedback, versions
from grading.services.privacy import remnants


def remove_expired() -> None:
    SessionStore.clear_expired()
    throttle.forget_ended()
    lifecycle.discard_abandoned()
    remnants.empty_journal()
    remnants.sweep_stray_files()


def follow_engine() -> None:
    """After an upgrade, rebuild what an older engine made. Explore's spaces follow when opened."""
    versions.retrain_for_newer_engine()
    feedback.rebuild_for_newer_engine()
