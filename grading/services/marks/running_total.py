"""The total of a rubric that is still being filled in."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isclose

from grading.services.marks.rubric import Rubric
from lsa_core.scale import Scale


@dataclass(frozen=True)
class RunningTotal:
    """The least and the most that it can still come to, which are equal once none is `left`."""

    scale: Scale
    low: float
    high: float
    left: int
    # The points given so far, where the total is their plain sum.
    so_far: float | None = None


def of(rubric: Rubric, given: Mapping[str, float]) -> RunningTotal | None:
    """None where the overall grade is not a total."""
    if not rubric.summed:
        return None
    left = {key: trait.scale for key, trait in rubric.summed.items() if key not in given}
    low = rubric.total({**given, **{key: scale.low for key, scale in left.items()}})
    high = rubric.total({**given, **{key: scale.high for key, scale in left.items()}})
    return RunningTotal(rubric.scale, low, high, len(left), _so_far(rubric, given))


def _so_far(rubric: Rubric, given: Mapping[str, float]) -> float | None:
    scale, summed = rubric.scale, rubric.summed
    most = sum(trait.weight * trait.scale.high for trait in summed.values())
    below_zero = any(trait.scale.low < 0 for trait in summed.values())
    if scale.labels or scale.low or below_zero or not isclose(most, scale.high):
        return None
    return sum(trait.weight * given.get(key, 0) for key, trait in summed.items())
