"""What one grade or penalty becomes under another scale or rubric."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from grading.models import Grade
from grading.services.base.answer_keys import Key
from grading.services.marks.rubric import Rubric, letter_for, usual_percents
from lsa_core import InputError
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.levels import levels_of


class Way(StrEnum):
    KEEP = "keep"
    CONVERT = "convert"
    DISCARD = "discard"


def carried(value: float, old: Scale, new: Scale, way: Way) -> float:
    """Raises InputError if it is to be kept, and the new scale does not have it."""
    if way is Way.KEEP:
        return new.parse(old.label(value))
    # A C is not half marks, and 65 out of 100 is no B.
    if new.high == 100 and (worth := usual_percents(old)):
        return float(new.snap(worth[value]))
    if old.high == 100 and usual_percents(new):
        return letter_for(value, new)
    share = (value - old.low) / (old.high - old.low)
    return float(new.snap(new.low + share * (new.high - new.low)))


@dataclass(frozen=True)
class RubricChange:
    old: Rubric
    new: Rubric
    # On the new scale.
    key: Key | None = None

    @cached_property
    def rescales(self) -> bool:
        return _reinterprets(self.old.scale, self.new.scale)

    @cached_property
    def rescaled_traits(self) -> list[str]:
        old, new = self.old.traits, self.new.traits
        return [
            key
            for key in old
            if key in new and (self._moved[key] or _reinterprets(old[key].scale, new[key].scale))
        ]

    @cached_property
    def _moved(self) -> dict[str, dict[float, float]]:
        old, new = self.old.traits, self.new.traits
        return {key: _moved_levels(old[key], new[key]) for key in old if key in new}

    @cached_property
    def retotals(self) -> bool:
        before, after = ((one.weights, one.scale, one.by_percent) for one in (self.old, self.new))
        return bool(self.new.summed) and before != after

    @cached_property
    def moves_ticked_totals(self) -> bool:
        """Any change of scale can round a total of ticks differently, even adding half points."""
        return self.key is not None and self.key.sets_grade and self.old.scale != self.new.scale

    def affects(self, grade: Grade) -> bool:
        if self.rescales or grade.traits.keys() & self.rescaled_traits:
            return True
        if self._total_of_ticks(grade) not in (None, grade.value):
            return True
        if not self.retotals or not self._has_traits(grade):
            return False
        loses_trait = grade.traits.keys() & self.old.summed.keys() - self.new.traits.keys()
        return bool(
            loses_trait
            or self.leaves_unfinished(grade)
            or self.new.total(grade.traits) != grade.value
        )

    def leaves_unfinished(self, grade: Grade) -> bool:
        """Whether it was given trait by trait, and lacks one that the new total needs."""
        totalled = bool(self.new.summed)
        return totalled and self._has_traits(grade) and not self.new.can_total(grade.traits)

    def traits(self, grade: Grade, way: Way) -> dict[str, float]:
        return {
            key: self.trait(key, value, way)
            for key, value in grade.traits.items()
            if key in self.new.traits
        }

    def trait(self, key: str, value: float, way: Way) -> float:
        """Converted, "Good" stays "Good", whatever its points have become."""
        if way is Way.CONVERT and value in self._moved[key]:
            return self._moved[key][value]
        return self._carried(value, self.old.traits[key].scale, self.new.traits[key].scale, way)

    def value(self, grade: Grade, way: Way) -> float:
        """A total always follows its traits or ticks, whether grades are kept or converted."""
        if (total := self._total_of_ticks(grade)) is not None:
            return total
        if self.new.can_total(grade.traits):
            return self.new.total(self.traits(grade, way))
        return self._carried(grade.value, self.old.scale, self.new.scale, way)

    def penalty(self, penalty: float, earned: float | None, way: Way) -> float:
        """The penalty that takes the converted grade to the converted mark.

        So a B less one step is 85 less 10, since that B was given as a C, which is 75.
        """
        old, new = self.old.scale, self.new.scale
        if way is Way.KEEP:
            if penalty > new.high - new.low:
                raise InputError(f"A penalty of {penalty:g} is more than the scale of {new} has.")
            return round(new.high - float(new.snap(new.high - penalty)), 9)

        def converted(value: float) -> float:
            return carried(float(old.snap(value)), old, new, Way.CONVERT)

        top = carried(new.high, new, old, Way.CONVERT)
        usual = round(converted(top) - converted(top - penalty), 9)
        if earned is None or new.snap(converted(earned) - usual) == converted(earned - penalty):
            return usual
        return round(converted(earned) - converted(earned - penalty), 9)

    def _total_of_ticks(self, grade: Grade) -> float | None:
        follows = self.moves_ticked_totals and grade.by_points
        return self.key.total(grade.ticks) if self.key and follows else None

    def _has_traits(self, grade: Grade) -> bool:
        return bool(grade.traits.keys() & self.old.traits.keys())

    @staticmethod
    def _carried(value: float, old: Scale, new: Scale, way: Way) -> float:
        return carried(value, old, new, way) if _reinterprets(old, new) else value


def _moved_levels(old: Trait, new: Trait) -> dict[float, float]:
    """Each level's new points, by its old ones. Empty unless the same levels have other points."""
    before, after = levels_of(old), levels_of(new)
    listed = old.level_names or new.level_names
    if not listed or len(before) != len(after) or any(one.low < one.high for one in before + after):
        return {}
    names = [level.name for level in before]
    if sorted(names) == sorted(level.name for level in after) and len(set(names)) == len(names):
        after = sorted(after, key=lambda level: names.index(level.name))
    moves = {was.high: now.high for was, now in zip(before, after, strict=True)}
    return moves if any(was != now for was, now in moves.items()) else {}


def _reinterprets(old: Scale, new: Scale) -> bool:
    """False where every old grade stands and means the same, as when half points are added."""
    if old.labels or new.labels or (old.low, old.high) != (new.low, new.high):
        return old != new
    return not new.contains(old.low + old.step)
