"""Stopping a worker at a known point: as it saves a model, or as it loads one."""

import multiprocessing
import os
import signal
import time
from contextlib import contextmanager

import psutil
from django.conf import settings

from gradeserver.storage import DurableFolder
from tests.harness.waiting import wait_until


class TrappedFolder(DurableFolder):
    def _save(self, name, content):
        _spring(name, "training worker")
        return super()._save(name, content)

    def _open(self, name, mode="rb"):
        _spring(name, "scoring worker")
        return super()._open(name, mode)


def _spring(name, worker):
    if not name.startswith("modelversion/") or multiprocessing.current_process().name != worker:
        return
    if (settings.DATA_DIR / f"kill {worker}").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    trap, caught = settings.DATA_DIR / f"hold {worker}", settings.DATA_DIR / f"held {os.getpid()}"
    if trap.exists():
        trap.rename(caught)
        while caught.exists():
            time.sleep(0.05)


@contextmanager
def holding(site, worker):
    """Holds the next such worker to touch a model. Yields a function that waits for its process."""
    trap = site.data / f"hold {worker}"
    trap.touch()

    def caught():
        [mark] = wait_until(lambda: list(site.data.glob("held *")), f"the {worker} to be caught")
        return psutil.Process(int(mark.name.split()[1]))

    try:
        yield caught
    finally:
        for mark in [trap, *site.data.glob("held *")]:
            mark.unlink(missing_ok=True)


@contextmanager
def killing(site, worker):
    """Every such worker that touches a model dies, as it would for lack of memory."""
    trap = site.data / f"kill {worker}"
    trap.touch()
    try:
        yield
    finally:
        trap.unlink()
