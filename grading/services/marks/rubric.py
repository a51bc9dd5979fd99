"""An assignment's scales at one moment, and how its traits add up to an overall grade."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from grading import models
from grading.services.marks import percentages
from lsa_core.scale import Scale, Trait, weighted_total

PERCENT = Scale(0, 100)


@dataclass(frozen=True)
class Rubric:
    scale: Scale
    # Both by key. `summed` has those that count towards the overall grade, if that is a total.
    traits: Mapping[str, Trait]
    summed: Mapping[str, Trait]
    # The total is a percentage, which becomes a letter.
    by_percent: bool

    @classmethod
    def of(
        cls, assignment: models.Assignment, stored: Sequence[models.Trait] | None = None
    ) -> Self:
        stored = list(assignment.traits.all()) if stored is None else stored
        traits = {trait.key: trait.for_engine() for trait in stored}
        totalled = assignment.overall == models.Assignment.Overall.TOTAL
        summed = {key: trait for key, trait in traits.items() if totalled and trait.weight}
        return cls(assignment.scale, traits, summed, assignment.totals_by_percent)

    @property
    def weights(self) -> dict[str, float]:
        return {key: trait.weight for key, trait in self.summed.items()}

    def can_total(self, grades: Mapping[str, float]) -> bool:
        return bool(self.summed) and grades.keys() >= self.summed.keys()

    def total(self, grades: Mapping[str, float]) -> float:
        by_name = {trait.name: grades[key] for key, trait in self.summed.items() if key in grades}
        traits = list(self.summed.values())
        if self.by_percent:
            return letter_for(weighted_total(traits, by_name, PERCENT), self.scale)
        return weighted_total(traits, by_name, self.scale)


def usual_percents(scale: Scale) -> dict[float, float]:
    """By point, if every label is a letter grade."""
    found = {float(point): percentages.usual(label) for point, label in enumerate(scale.labels)}
    known = {point: percent for point, percent in found.items() if percent is not None}
    return known if len(known) == len(found) else {}


def letter_for(percent: float, scale: Scale) -> float:
    """The nineties are an A, the eighties a B, and so on down to a fail below sixty."""

    def tens(value: float) -> float:
        return min(max(value // 10, 5), 9)

    worth = usual_percents(scale)
    return min(
        worth,
        key=lambda at: (abs(tens(worth[at]) - tens(percent)), abs(worth[at] - percent), -at),
    )
