"""How many threads the linear algebra may use."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# Below this, matrices are so small that NumPy's and SciPy's thread pools only hinder each other.
_CHARACTERS_FOR_THREADS = 5_000_000


def threads_for(characters: int) -> AbstractContextManager[object]:
    """Within this, a class with so much text gets the threads that it can use."""
    limit = 1 if characters < _CHARACTERS_FOR_THREADS else None
    return _pools().limit(limits=limit, user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """For small work that a person waits for. Threads would wait on a core that is training."""
    with threads_for(0):
        yield


@cache
def _pools() -> ThreadpoolController:
    # Finding the libraries takes longer than fitting a small fold.
    return ThreadpoolController()
