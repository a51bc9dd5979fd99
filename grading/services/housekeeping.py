"""Upkeep, which workers do when they start and then every hour."""

from contextlib import suppress

from django.contrib.sessions.backends.db import SessionStore

from grading.models import Assignment, Download
from grading.services.base import answer_keys, job_kinds, jobs, throttle
from grading.services.imports import lifecycle
from grading.services.key_points import checking
from grading.services.modelling import encoders, feedback, reading_queue, retraining
from grading.services.privacy import remnants
from lsa_core import ENGINE_VERSION, InputError


def remove_expired() -> None:
    SessionStore.clear_expired()
    throttle.forget_ended()
    lifecycle.discard_abandoned()
    remnants.empty_journal()
    remnants.sweep_stray_files()


def follow_engine() -> None:
    """After an upgrade, rebuild what an older engine made. Explore's spaces follow when opened."""
    retraining.retrain_for_newer_engine()
    feedback.rebuild_for_newer_engine()
    follow_encoder()


def follow_encoder() -> None:
    """When the encoder comes, goes or changes. An archived course waits until it is used again."""
    download = encoders.best_download()
    # What would be done without the encoder would have to be done again a minute later.
    if download and download.state == Download.State.RUNNING:
        return
    for assignment in Assignment.objects.filter(course__archived=False).order_by("-pk"):
        # It may be deleted meanwhile.
        with suppress(InputError):
            # A job with nothing to do would still make an idle worker load the engine.
            if (key := answer_keys.of(assignment)) and checking.is_behind(key):
                goal = ENGINE_VERSION, checking.can_use_the_model(assignment)
                jobs.catch_up(job_kinds.EXAMINE, assignment, goal, finished_by=job_kinds.JUDGE)
            reading_queue.add_outdated(assignment)
            retraining.follow_method(assignment)
