"""Only the end of a process gives back all the memory that its work took. So one that has worked,
and then been idle for some minutes, ends, and the supervisor starts another."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

EXIT_CODE = 75


class Idleness:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way = 0
        self._last_worked: float | None = None

    @contextmanager
    def working(self) -> Iterator[None]:
        with self.put_off():
            try:
                yield
            finally:
                self._last_worked = time.monotonic()

    @contextmanager
    def put_off(self) -> Iterator[None]:
        """For upkeep, which is not cut short, but does not count as work either."""
        with self._lock:
            self._under_way += 1
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= 1

    def has_lasted(self) -> bool:
        if self._under_way or self._last_worked is None:
            return False
        return time.monotonic() - self._last_worked >= settings.IDLE_SECONDS
