"""A Celery worker for one queue, with the sweep beside it."""

import logging
import os
import signal
import sys
import threading
import time

from celery.exceptions import WorkerTerminate
from django.conf import settings
from django.db import close_old_connections

from gradeserver.celery import app
from grading.services import job_kinds, job_runner, jobs, workers

logger = logging.getLogger(__name__)


def work(queue: str) -> None:
    signal.signal(signal.SIGTERM, _stop)
    if queue == job_kinds.LONG and sys.platform != "win32":
        os.nice(10)  # Pages and scores come first.
    threading.Thread(target=_sweep_for_ever, args=(queue,), daemon=True).start()
    job_runner.warm_up(queue)
    app.loader.import_default_modules()
    app.WorkController(
        hostname=f"{queue}-{os.getpid()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _stop(number: int, frame: object) -> None:
    # A running job is handed back, not waited for: a training can take minutes.
    raise WorkerTerminate(0)


def _sweep_for_ever(queue: str) -> None:
    while True:
        try:
            close_old_connections()
            workers.report_alive(queue)
            jobs.sweep()
        except Exception:
            logger.exception("The sweep failed, and will run again.")
        time.sleep(min(3, settings.JOB_LEASE_SECONDS / 4))
