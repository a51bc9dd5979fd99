"""The processor time and the queries of named steps, with those of any process that they use."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psutil
from django.db import connection

Result = TypeVar("Result")

REPEATS = 3
# A step as long as this varies little, and is not repeated.
STEADY_SECONDS = 1


class Stopwatch:
    def __init__(self, repeats: int = REPEATS) -> None:
        self._repeats = repeats
        # By step: its seconds and its queries.
        self.costs: dict[str, tuple[float, int]] = {}

    def once(self, name: str, step: Callable[..., Result], *arguments: Any, **named: Any) -> Result:
        queries = 0

        def counted(execute: Callable[..., Any], *query: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*query)

        with connection.execute_wrapper(counted):
            others, own = _seconds_of_children(), time.process_time()
            result = step(*arguments, **named)
            cost = time.process_time() - own + _seconds_of_children() - others, queries
        self.costs[name] = min(cost, self.costs.get(name, cost))
        return result

    def best(self, name: str, step: Callable[..., object], *arguments: Any, **named: Any) -> None:
        """For a step that changes nothing, or is the same work each time."""
        for _ in range(self._repeats):
            self.once(name, step, *arguments, **named)
            if self.costs[name][0] > STEADY_SECONDS:
                break


def _seconds_of_children() -> float:
    seconds = os.times().children_user + os.times().children_system
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return seconds
