from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

# Celery's Django fix-up would put the current folder on the import path, and would open a new
# database connection for every task.
app = Celery("gradeserver", include=["grading.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.task_prerun.connect
def drop_broken_connections(**kwargs: Any) -> None:
    close_old_connections()
