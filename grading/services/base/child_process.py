"""Work that takes much memory. Only the end of a process gives all of that back."""

import multiprocessing
import os
import signal
import sys
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.util import is_exiting
from typing import Any, TypeVar

from lsa_core.errors import InputError
from lsa_core.progress import Progress

Result = TypeVar("Result")

SECONDS_TO_END = 3
# Its work fills every core, and a student who waits for a receipt comes first.
NICENESS = 5


class ChildFailed(Exception):
    """It died, or raised an error whose message might quote an essay."""


class ChildProcess:
    """Runs functions that need no database, one at a time. It ends when it is let go."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end,), daemon=True)
        process.start()
        far_end.close()
        self.stop = weakref.finalize(self, _end, process, self._pipe)

    def call(
        self, function: Callable[..., Result], *arguments: Any, progress: Progress | None = None
    ) -> Result:
        """With `progress`, the function is given a `progress` of its own that reports to it."""
        try:
            self._pipe.send((function, arguments, progress is not None))
            kind, value = self._pipe.recv()
            while kind == "progress" and progress:
                progress(*value)
                kind, value = self._pipe.recv()
        except (EOFError, ConnectionError) as error:
            if is_exiting():
                # This process is stopping, and has ended its children: that is no failure.
                raise SystemExit from error
            raise ChildFailed("It died, perhaps for lack of memory.") from error
        if kind == "error":
            raise value
        return value


def _end(process: BaseProcess, pipe: Connection) -> None:
    pipe.close()
    process.join(SECONDS_TO_END)
    process.kill()
    process.join()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches every process of the terminal. This one ends with its parent's end of the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    if sys.platform != "win32":
        os.nice(NICENESS)
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments, reports = pipe.recv()
            options = {"progress": lambda *told: pipe.send(("progress", told))} if reports else {}
            try:
                pipe.send(("result", function(*arguments, **options)))
            except (InputError, OSError, MemoryError) as error:
                pipe.send(("error", error))
            except Exception as error:
                traceback.print_tb(error.__traceback__)
                pipe.send(("error", ChildFailed(type(error).__name__)))
