"""What `serve`, `demo`, `web` and `worker` do, from the first check to the last process."""

from collections.abc import Sequence

from django.conf import settings
from django.core.management import call_command
from django.db import connections

from gradeserver.database.upgrade import bring_up_to_date
from gradeserver.processes import web
from gradeserver.processes.supervisor import Part, supervise
from grading.services.people.accounts import first_administrator_path


def launch(site: bool, queues: Sequence[str], demo: bool) -> None:
    parts = [
        Part(f"{queue} worker", "gradeserver.processes.worker.work", queue) for queue in queues
    ]
    if parts and settings.NEURAL:
        parts[-1].function = "gradeserver.processes.worker.work_and_keep_models"
    if site:
        # The port is held here, so requests wait, and are not refused, while the site restarts.
        listener = web.listen()
        parts += [
            Part("web server", "gradeserver.processes.web.serve", listener)
            for _ in range(settings.WEB_PROCESSES)
        ]
    bring_up_to_date()
    if demo:
        call_command("seed_demo")
    if site:
        print(f"\nGradeserver is at {settings.SITE_URL}/ and keeps its data in {settings.DATA_DIR}")
    if site and not demo and (path := first_administrator_path()):
        print(
            f"Open this one-time link to make the administrator:\n\n  {settings.SITE_URL}{path}\n"
        )
    print("Press Ctrl-C to stop.", flush=True)
    connections.close_all()
    supervise(parts)
