from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

# Celery's Django fix-up would put the current folder on the import path, and would open a new
# database connection for every task.
app = Celery("gradeserver", include=["grading.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


def reach_broker() -> None:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


@signals.task_prerun.connect
def drop_broken_connections(**kwargs: Any) -> None:
    close_old_connections()
