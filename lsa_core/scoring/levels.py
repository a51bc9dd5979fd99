"""A trait as a row of a rubric's grid: its levels, and the scale that rows add up to.

A trait's scale is evenly spaced, so levels of 10, 8, 5 and 0 lie on a scale of 0 to 10. A level
may be a band of points, such as 9 to 10, each of which then has its name and description.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lsa_core.errors import InputError
from lsa_core.scale import MOST_POINTS, TOLERANCE, Scale, Trait

# On a longer scale, points that nothing describes are shown together as one band.
MOST_BARE_LEVELS = 7
# The steps that a total may have, as people write marks.
TOTAL_STEPS = (1, 0.5, 0.25, 0.1, 0.05, 0.01)


@dataclass(frozen=True)
class Level:
    name: str
    description: str
    low: float
    high: float
    # The grade that choosing it gives, which is its highest.
    label: str
    # As shown: "8" or "9–10". Empty on a scale of words, where the name says it all.
    points: str


def levels_of(trait: Trait) -> list[Level]:
    """The best first. Where the trait names its levels, the points between them are left out."""
    scale = trait.scale
    offered = [
        (float(point), label)
        for point, label in zip(scale.points, _labels(scale), strict=True)
        if not trait.level_names
        or label in trait.level_names
        or label in trait.levels
        or point in (scale.low, scale.high)
    ]
    levels: list[Level] = []
    for point, label in reversed(offered):
        name, description = trait.level_names.get(label, ""), trait.levels.get(label, "")
        above = levels[-1] if levels else None
        if scale.labels:
            points = label if name else ""
            levels.append(Level(name or label, description, point, point, label, points))
        elif (
            above
            and (above.name, above.description) == (name, description)
            and above.low - point < 1.5 * scale.step
            and (name or description or len(offered) > MOST_BARE_LEVELS)
        ):
            levels[-1] = replace(above, low=point, points=f"{label}–{above.label}")
        else:
            levels.append(Level(name, description, point, point, label, label))
    return levels


def level_at(levels: Iterable[Level], grade: float) -> Level | None:
    """None for a grade between two levels."""
    return next((level for level in levels if level.low <= grade <= level.high), None)


def nearest_level_grade(levels: Iterable[Level], grade: float) -> float:
    """The grade itself if a level has it. Halfway between two, the higher."""
    nearest = (min(max(grade, level.low), level.high) for level in levels)
    return min(nearest, key=lambda point: (abs(point - grade), -point))


def total_scale(traits: Sequence[Trait]) -> Scale:
    """The scale on which the traits' weighted total is their plain sum."""
    counted = [trait for trait in traits if trait.weight]
    if not counted:
        raise InputError("A total needs at least one criterion with a weight above zero.")
    lowest, high = _sums(counted)
    deducts = any(trait.scale.low < 0 for trait in counted)
    if deducts and not lowest and any(trait.scale.low > 0 for trait in counted):
        # On a scale from zero, a total is the share of full marks, which here is not the sum.
        raise InputError(
            "The lowest points cancel out, which a total with deductions cannot allow for. "
            "Add a level of 0 to a criterion that has none."
        )
    low = lowest if deducts else 0
    fitting = [step for step in TOTAL_STEPS if (high - low) / step < MOST_POINTS - 0.5]
    if not fitting:
        raise InputError(
            f"The rubric adds up to {high:,.10g} points, and the limit is {MOST_POINTS - 1:,}. "
            "Lower its points or weights, or turn the total into a percentage."
        )
    amounts = [one.weight * part for one in counted for part in (one.scale.low, one.scale.step)]
    exact = [step for step in fitting if all(_divides(step, amount) for amount in amounts)]
    # Thirds, as from 20% over three points, fit no step. They are rounded to a tenth.
    step = exact[0] if exact else max(fitting[-1], 0.1)
    low, high = (round(round(end / step) * step, 9) for end in (low, high))
    return Scale(low, high, step)


def is_plain_sum(traits: Sequence[Trait], scale: Scale) -> bool:
    """Four traits of 1 to 4 add up plainly on a scale of 4 to 16, as on one of 0 to 16."""
    try:
        usual = total_scale(traits)
    except InputError:
        return False
    same_top = (scale.high, scale.step, scale.labels) == (usual.high, usual.step, ())
    return same_top and scale.low in (usual.low, _sums(traits)[0])


def _labels(scale: Scale) -> Sequence[str]:
    return scale.labels or [scale.label(point) for point in scale.points]


def _sums(traits: Sequence[Trait]) -> tuple[float, float]:
    lowest = math.fsum(trait.weight * trait.scale.low for trait in traits)
    return round(lowest, 9), round(math.fsum(one.weight * one.scale.high for one in traits), 9)


def _divides(step: float, amount: float) -> bool:
    return abs(amount / step - round(amount / step)) < TOLERANCE
