"""How long work tells its caller where it stands."""

from collections.abc import Callable

# Called with the stage in a teacher's words and the share of the whole that is done.
Progress = Callable[[str, float], None]


def silent(stage: str, done: float) -> None:
    """Report nothing."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Let a step count from 0 to 1 within its own stretch of the whole."""
    return lambda stage, done: progress(stage, start + (end - start) * done)
