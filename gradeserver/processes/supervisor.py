"""Keeps a few processes running, and stops them together."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import django
from django.utils.module_loading import import_string

STEADY_SECONDS = 3
LONGEST_PAUSE_SECONDS = 5
STOP_SECONDS = 8


@dataclass
class Part:
    name: str
    function: str
    argument: object
    process: BaseProcess | None = None
    started_at: float = 0
    next_start: float = 0
    pause: float = 0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and not self.process.is_alive():
            print(f"A {self.name} ended with code {self.process.exitcode}.", flush=True)
            self.process = None
            # One that cannot start must not take all of the processor trying.
            self.pause = 0 if now - self.started_at > STEADY_SECONDS else self.pause + 0.25
            self.next_start = now + min(self.pause, LONGEST_PAUSE_SECONDS)
        if not self.process and now >= self.next_start:
            # Windows can only spawn, and one way everywhere means that the tests cover it.
            process = multiprocessing.get_context("spawn").Process(
                target=_run_part, args=(self.function, self.argument), name=self.name
            )
            process.start()
            self.process, self.started_at = process, now
            print(f"Started a {self.name} (process {process.pid}).", flush=True)


def supervise(parts: Sequence[Part]) -> None:
    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: stopping.append(number))
    try:
        while not stopping:
            for part in parts:
                part.keep_running()
            time.sleep(0.1)
    finally:
        _stop([part.process for part in parts if part.process])
    print("Stopped.", flush=True)


def _stop(processes: Sequence[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()


def _run_part(function: str, argument: object) -> None:
    # Ctrl-C reaches every process of the terminal, and the supervisor alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
    django.setup()
    import_string(function)(argument)


def _end_with_the_supervisor() -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    wait([supervisor.sentinel])
    os._exit(1)
