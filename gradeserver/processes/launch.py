"""What `serve`, `demo`, `web` and `worker` do, from the first check to the last process.

This process lasts as long as the site does, so it loads only the settings.
"""

from collections.abc import Sequence

from django.conf import settings

from gradeserver.processes.listener import listen
from gradeserver.processes.supervisor import Supervised, run_once, supervise


def launch(site: bool, queues: Sequence[str], demo: bool) -> None:
    parts = [
        Supervised(f"{queue} worker", "gradeserver.processes.worker.work", queue)
        for queue in queues
    ]
    if parts and settings.NEURAL:
        parts[-1].function = "gradeserver.processes.worker.work_and_keep_models"
    if site:
        # The port is held here, so requests wait, and are not refused, while the site restarts.
        listener = listen()
        parts += [
            Supervised("web server", "gradeserver.processes.web.serve", listener)
            for _ in range(settings.WEB_PROCESSES)
        ]
    run_once("gradeserver.processes.preparing.prepare", site, demo)
    print("Press Ctrl-C to stop.", flush=True)
    supervise(parts)
