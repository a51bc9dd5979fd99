"""Parse untrusted files in another process, under a cap on time and memory.

One process serves a whole import, and is replaced only after a file that breaks a cap. It is a
new interpreter and not a fork, so threads and Celery's daemonic workers can start it.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from lsa_core.errors import InputError
from lsa_core.files.refusals import DAMAGED
from lsa_core.limits import MEGABYTE

POLL_SECONDS = 0.05
# Time is the parser's own processor time, so a busy server refuses no honest file.
WALL_CLOCK_ALLOWANCE = 10


@dataclass(frozen=True)
class Cap:
    seconds: float
    memory: int


SMALL_FILE_CAP = Cap(seconds=10, memory=512 * MEGABYTE)
LARGE_FILE_CAP = Cap(seconds=120, memory=2048 * MEGABYTE)
WORKBOOK_CAP = Cap(seconds=120, memory=512 * MEGABYTE)


class Sandbox:
    """Use in a `with` block, from one thread. The process starts when it is first needed."""

    def __init__(self) -> None:
        self.overruns = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._pipe_thread = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._pipe_thread.shutdown()

    def parse(
        self, parser: str, data: bytes, cap: Cap, options: dict[str, Any] | None = None
    ) -> Any:
        """What a function returns for the data and the options, by way of JSON.

        `parser` is "module:function" within `lsa_core.files`, or only the module for its `read`.
        """
        limits = [cap.seconds * WALL_CLOCK_ALLOWANCE, cap.memory]
        request = json.dumps([parser, options or {}, len(data), *limits]).encode()
        self._process = self._process or _start()
        exchange = self._pipe_thread.submit(_exchange, self._process, request, data)
        answer = self._watch(self._process, exchange, cap)
        if "result" in answer:
            return answer["result"]
        if "refusal" in answer:
            raise InputError(answer["refusal"])
        self._stop()
        self.overruns += 1
        raise InputError(
            f"{answer['overrun']} Save it again, in a simpler format or in smaller parts."
            if answer
            else DAMAGED
        )

    def _watch(
        self, process: subprocess.Popen[bytes], exchange: Future[bytes], cap: Cap
    ) -> dict[str, Any]:
        too_large = (
            f"Reading it takes more than the limit of {cap.memory // MEGABYTE:,} MB of memory."
        )
        started = None
        while not wait([exchange], POLL_SECONDS).done:
            seconds, memory = _usage(process)
            started = seconds if started is None else started
            if seconds - started > cap.seconds:
                return {
                    "overrun": f"Reading it takes more than the limit of {cap.seconds:g} seconds."
                }
            if memory > cap.memory:
                return {"overrun": too_large}
        line = exchange.result()
        answer = json.loads(line) if line.endswith(b"\n") else {}
        return {"overrun": too_large} if "out_of_memory" in answer else answer

    def _stop(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process = None


def _start() -> subprocess.Popen[bytes]:
    # A parser is given none of the server's secrets.
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in needed if name in os.environ} | {
        "PYTHONPATH": os.pathsep.join(filter(None, [*sys.path, str(Path(__file__).parents[2])])),
        "OPENBLAS_NUM_THREADS": "1",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "lsa_core.files.sandboxed"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )


def _exchange(process: subprocess.Popen[bytes], request: bytes, data: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(request + b"\n")
        process.stdin.write(data)
        process.stdin.flush()
        return process.stdout.readline()
    except (OSError, ValueError):
        return b""


def _usage(process: subprocess.Popen[bytes]) -> tuple[float, int]:
    """Processor seconds and resident bytes."""
    try:
        watched = psutil.Process(process.pid)
        # On Windows, a virtual environment's Python is a launcher that starts the real one.
        if sys.platform == "win32":
            watched = (watched.children() or [watched])[0]
        return sum(watched.cpu_times()[:2]), watched.memory_info().rss
    except psutil.Error:
        return 0, 0
