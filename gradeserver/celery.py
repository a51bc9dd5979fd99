from contextlib import suppress
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

from grading.services.base.job_kinds import QUEUES

# Celery's Django fix-up would put the current folder on the import path, and would open a new
# database connection for every task.
app = Celery("gradeserver", include=["grading.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


def reach_broker() -> None:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


@app.task(ignore_result=True)
def expect_work() -> None:
    """Any task makes a worker load the engine, and puts off its end. This one does no more."""


def rouse_workers() -> None:
    # Whatever is wrong with the broker, the first job has the same effect.
    with suppress(Exception):
        for queue in QUEUES:
            app.send_task(expect_work.name, queue=queue, retry=False)


@signals.task_prerun.connect
def drop_broken_connections(**kwargs: Any) -> None:
    close_old_connections()
