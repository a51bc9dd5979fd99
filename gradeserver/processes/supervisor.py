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

from gradeserver import refusals
from gradeserver.processes import idleness

STEADY_SECONDS = 3
LONGEST_PAUSE_SECONDS = 5
STOP_SECONDS = 8


@dataclass
class Supervised:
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
            if self.process.exitcode == idleness.EXIT_CODE:
                print(f"An idle {self.name} gave back its memory.", flush=True)
            else:
                print(f"A {self.name} ended with code {self.process.exitcode}.", flush=True)
            self.process = None
            # One that cannot start must not take all of the processor trying.
            self.pause = 0 if now - self.started_at > STEADY_SECONDS else self.pause + 0.25
            self.next_start = now + min(self.pause, LONGEST_PAUSE_SECONDS)
        if not self.process and now >= self.next_start:
            self.process, self.started_at = _start(self.name, self.function, self.argument), now
            print(f"Started a {self.name} (process {self.process.pid}).", flush=True)


def run_once(function: str, *arguments: object) -> None:
    """In a process of its own. If that fails, it has said why, and this one ends too."""
    process = _start(function, function, *arguments)
    try:
        process.join()
    finally:
        _stop([process])
    if process.exitcode:
        sys.exit(process.exitcode)


def supervise(parts: Sequence[Supervised]) -> None:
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


def _start(name: str, function: str, *arguments: object) -> BaseProcess:
    # Windows can only spawn, and one way everywhere means that the tests cover it.
    process = multiprocessing.get_context("spawn").Process(
        target=_run, args=(function, *arguments), name=name
    )
    process.start()
    return process


def _stop(processes: Sequence[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()


def _run(function: str, *arguments: object) -> None:
    # Ctrl-C reaches every process of the terminal, and the supervisor alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
    with refusals.told_in_one_line():
        django.setup()
        import_string(function)(*arguments)


def _end_with_the_supervisor() -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    wait([supervisor.sentinel])
    os._exit(1)
