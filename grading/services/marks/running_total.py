"""The total of a rubric that is still being filled in."""

from collections.abc import Mapping
from dataclasses import dataclass

from grading.services.marks.rubric import Rubric
from lsa_core.scale import Scale


@dataclass(frozen=True)
class RunningTotal:
    """The least and the most that it can still come to, which are equal once none is `left`."""

    scale: Scale
    low: float
    high: float
    left: int


def of(rubric: Rubric, given: Mapping[str, float]) -> RunningTotal | None:
    """None where the overall grade is not a total."""
    if not rubric.summed:
        return None
    left = {key: trait.scale for key, trait in rubric.summed.items() if key not in given}
    low = rubric.total({**given, **{key: scale.low for key, scale in left.items()}})
    high = rubric.total({**given, **{key: scale.high for key, scale in left.items()}})
    return RunningTotal(rubric.scale, low, high, len(left))
