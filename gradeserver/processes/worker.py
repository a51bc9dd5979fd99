"""A Celery worker for one queue, with the sweep beside it."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from celery import signals
from celery.exceptions import WorkerTerminate
from celery.worker import state
from django.conf import settings
from django.db import DatabaseError, close_old_connections
from kombu.exceptions import OperationalError as BrokerError

from gradeserver.celery import app, reach_broker
from gradeserver.processes.idleness import EXIT_CODE, Idleness
from grading.services import housekeeping
from grading.services.base import job_kinds, job_runner, jobs, workers
from grading.services.modelling import downloading

logger = logging.getLogger(__name__)

HOUR = 3600
SECONDS_BETWEEN_LOOKS = 2

_idleness = Idleness()


def work_and_keep_models(queue: str) -> None:
    """One worker of each start also gets its machine the pretrained models."""
    threading.Thread(target=_keep_models_for_ever, daemon=True).start()
    work(queue)


def work(queue: str) -> None:
    signal.signal(signal.SIGTERM, _stop)
    app.loader.import_default_modules()
    # In a thread of its own, so that long upkeep is not taken for the worker's absence.
    threading.Thread(target=_report_for_ever, args=(queue,), daemon=True).start()
    if queue == job_kinds.LONG and sys.platform != "win32":
        os.nice(10)  # Pages and scores come first.
    _watch_tasks(queue)
    threading.Thread(target=_sweep_for_ever, daemon=True).start()
    app.WorkController(
        hostname=f"{queue}-{os.getpid()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        # The event loop can lose its Redis socket on reconnecting, and then hears nothing for good.
        use_eventloop=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
    if state.should_stop == EXIT_CODE:
        sys.exit(EXIT_CODE)


def _watch_tasks(queue: str) -> None:
    task = ExitStack()

    def begin(**signal: object) -> None:
        task.enter_context(_idleness.working())
        _load_engine(queue)

    signals.task_prerun.connect(begin, weak=False)
    signals.task_postrun.connect(lambda **signal: task.close(), weak=False)


@cache
def _load_engine(queue: str) -> None:
    """It nearly doubles a worker's memory, so it waits for a job, or a visitor to the site."""
    job_runner.warm_up(queue)
    gc.freeze()


def _stop(number: int, frame: object) -> None:
    # A running job is handed back, not waited for: a training can take minutes.
    raise WorkerTerminate(0)


def _keep_models_for_ever() -> None:
    keeper = downloading.Keeper(on_change=housekeeping.follow_encoder)
    while True:
        with _outlasting_failure("Looking after the pretrained models"), _idleness.put_off():
            keeper.look()
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _report_for_ever(queue: str) -> None:
    while True:
        with _outlasting_failure("The heartbeat"):
            reach_broker()  # A worker that hears nothing is as good as absent.
            workers.report_alive(queue)
        _rest()


def _sweep_for_ever() -> None:
    next_housekeeping = 0.0
    while True:
        with _outlasting_failure("The sweep"):
            jobs.sweep()
            if time.monotonic() >= next_housekeeping:
                next_housekeeping = time.monotonic() + HOUR
                housekeeping.remove_expired()
                housekeeping.follow_engine()
        if _idleness.has_lasted():
            state.should_stop = EXIT_CODE  # Celery heeds it between two tasks.
        _rest()


def _rest() -> None:
    time.sleep(min(3, settings.JOB_LEASE_SECONDS / 4))


@contextmanager
def _outlasting_failure(work: str) -> Iterator[None]:
    try:
        try:
            yield
        finally:
            close_old_connections()
    except (DatabaseError, BrokerError) as error:
        part = "database" if isinstance(error, DatabaseError) else "broker"
        logger.warning("The %s failed with %s.", part, type(error).__name__)
    except Exception:
        logger.exception("%s failed, and will run again.", work)
