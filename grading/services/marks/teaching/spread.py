"""How a class's grades fall over each criterion's levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from grading.models import Assignment, Essay, Grade, Release
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.levels import Level, level_at, levels_of, nearest_level_grade

# A long scale with no levels of its own is cut into this many bands.
BANDS = 5

Marks = Mapping[Essay, Grade | Release]


@dataclass(frozen=True)
class AtLevel:
    level: Level
    essays: list[Essay]


@dataclass(frozen=True)
class Spread:
    name: str
    scale: Scale
    # The best first.
    levels: list[AtLevel]
    count: int
    average: float

    @property
    def share(self) -> float:
        """The average, from 0 at the lowest level to 1 at the best."""
        return (self.average - self.scale.low) / (self.scale.high - self.scale.low)


def by_criterion(assignment: Assignment, marks: Marks) -> list[Spread]:
    def grades_for(key: str) -> dict[Essay, float]:
        return {essay: mark.traits[key] for essay, mark in marks.items() if key in mark.traits}

    spreads = (_spread(one.for_engine(), grades_for(one.key)) for one in assignment.traits.all())
    return list(filter(None, spreads))


def overall(assignment: Assignment, marks: Marks) -> Spread | None:
    """Before any penalty, which says nothing of the writing."""
    grades = {
        essay: mark.value if isinstance(mark, Grade) else mark.earned
        for essay, mark in marks.items()
    }
    return _spread(Trait("Overall grade", assignment.scale), grades)


def weakest(spreads: Sequence[Spread]) -> Spread | None:
    """None unless some other criterion is stronger."""
    differ = len({round(spread.share, 6) for spread in spreads}) > 1
    return min(spreads, key=lambda spread: spread.share) if differ else None


def _spread(trait: Trait, grades: Mapping[Essay, float]) -> Spread | None:
    if not grades:
        return None
    levels = levels_of(trait)
    if len(levels) == 1:
        levels = _bands(trait.scale)
    essays: dict[Level | None, list[Essay]] = {level: [] for level in levels}
    for essay, grade in grades.items():
        essays[level_at(levels, nearest_level_grade(levels, grade))].append(essay)
    at_levels = [AtLevel(level, essays[level]) for level in levels]
    return Spread(trait.name, trait.scale, at_levels, len(grades), fmean(grades.values()))


def _bands(scale: Scale) -> list[Level]:
    bands = []
    for points in np.array_split(scale.points[::-1], min(BANDS, len(scale.points))):
        low, high = float(points[-1]), float(points[0])
        shown = "–".join(dict.fromkeys(map(scale.label, (low, high))))
        bands.append(Level("", "", low, high, scale.label(high), shown))
    return bands
