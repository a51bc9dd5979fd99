"""A figure beside its target. Every benchmark prints its targets this way, so no miss is silent."""

import operator
from collections.abc import Callable


def at_least(figure: float, target: float, form: str = ".3f") -> str:
    """Such as "96.2% (target: at least 95.0%)". `form` is the format of both numbers."""
    return _against(figure, target, form, "at least", operator.ge)


def at_most(figure: float, target: float, form: str = ".3f") -> str:
    return _against(figure, target, form, "at most", operator.le)


def _against(
    figure: float, target: float, form: str, bound: str, meets: Callable[[float, float], bool]
) -> str:
    if meets(figure, target):
        return f"{figure:{form}} (target: {bound} {target:{form}})"
    return f"{figure:{form}} (**missed**: the target is {bound} {target:{form}})"
