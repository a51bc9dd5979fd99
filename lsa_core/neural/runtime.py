"""onnxruntime without its telemetry, and unloaded while there is nothing to read."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Result = TypeVar("Result")


def session(graph: Path | bytes) -> "InferenceSession":
    """Each run of it keeps to one core. Runs side by side, by `on_every_core`, waste less."""
    # The variable must be set before the import. Some Windows builds heed only the call.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Both would keep the memory of the largest input that has been seen.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class KeptWhileUsed(Generic[Result]):
    """Something large that is loaded when it is first called for, and let go when idle."""

    # Long enough to last between one student's essay and the next, in a class that is handing in.
    idle_seconds: float = 300

    def __init__(self, load: Callable[[], Result]) -> None:
        self._load, self._lock = load, threading.Lock()
        self._loaded: Result | None = None
        self._timer: threading.Timer | None = None

    def __call__(self) -> Result:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._loaded is None:
                self._loaded = self._load()
            self._timer = threading.Timer(self.idle_seconds, self.unload)
            self._timer.daemon = True
            self._timer.start()
            return self._loaded

    def unload(self) -> None:
        with self._lock:
            self._loaded = None


def keep_at_least(seconds: float) -> None:
    """For a program that has its own idea of how long a process may be idle."""
    KeptWhileUsed.idle_seconds = max(KeptWhileUsed.idle_seconds, seconds)
