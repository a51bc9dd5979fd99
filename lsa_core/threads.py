"""How many threads the linear algebra may use, and work that is shared among the cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

# Below this, matrices are so small that NumPy's and SciPy's thread pools only hinder each other.
_CHARACTERS_FOR_THREADS = 5_000_000

Item = TypeVar("Item")
Result = TypeVar("Result")


def threads_for(characters: int) -> AbstractContextManager[object]:
    """Within this, a class with so much text gets the threads that it can use."""
    limit = 1 if characters < _CHARACTERS_FOR_THREADS else None
    return _pools().limit(limits=limit, user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """For small work that a person waits for. Threads would wait on a core that is training."""
    with threads_for(0):
        yield


def on_every_core(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Do the work for each item, in order. OMP_NUM_THREADS caps the cores, as it does NumPy's."""
    items = list(items)
    if len(items) < 2 or (cores := _cores()) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, items))


def on_two_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """For work that is partly in Python. More threads would take memory and wait for its lock."""
    items = list(items)
    if len(items) < 2 or _cores() < 2:
        return list(map(work, items))
    beside = ThreadPoolExecutor(1)
    try:
        futures = [beside.submit(work, item) for item in items]
        # Each thread holds on to memory, so this one works too, on what the other has not begun.
        own = {at: work(items[at]) for at, future in enumerate(futures) if future.cancel()}
        return [own[at] if at in own else future.result() for at, future in enumerate(futures)]
    finally:
        beside.shutdown(cancel_futures=True)


def _cores() -> int:
    from joblib import cpu_count

    # OpenMP allows a list, whose first number is for the outermost level.
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(limit) if limit.isdecimal() and int(limit) else int(cpu_count())


@cache
def _pools() -> ThreadpoolController:
    # Finding the libraries takes longer than fitting a small fold.
    return ThreadpoolController()
