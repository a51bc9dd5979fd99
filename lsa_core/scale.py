"""The points that a grade can take, and the traits of a rubric."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lsa_core.arrays import Vector
from lsa_core.errors import InputError

MOST_POINTS = 1001
# In steps: what binary fractions lose, far below anything that a person means.
TOLERANCE = 1e-6

_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_GRADE = re.compile(rf"({_NUMBER})(?:(%)|(?:/|outof)({_NUMBER}))?")
_RANGE = re.compile(rf"({_NUMBER})(?:-|to)({_NUMBER})")
_LETTER = re.compile(r"[a-f][+*-]?")
_DASHES = str.maketrans("‐‑–—−⁄", "-----/")


@dataclass(frozen=True)
class Scale:
    """Evenly spaced points from `low` to `high`, with a label for each or for none."""

    low: float
    high: float
    step: float = 1
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # Scales also arrive from JSON and from a database's decimals.
        for name in ("low", "high", "step"):
            object.__setattr__(self, name, float(getattr(self, name)))
        object.__setattr__(self, "labels", tuple(self.labels))
        if not -math.inf < self.low < self.high < math.inf:
            raise InputError(
                f"A scale cannot run from {self.low:g} to {self.high:g}. "
                "Give the lowest grade first, then a higher one."
            )
        steps = (self.high - self.low) / self.step if self.step > 0 else 0
        if steps >= MOST_POINTS:
            raise InputError(f"A scale has at most {MOST_POINTS:,} points. Choose a larger step.")
        if round(steps) < 1 or abs(steps - round(steps)) > TOLERANCE:
            raise InputError(
                f"Steps of {self.step:g} do not lead from {self.low:g} to {self.high:g}. "
                "Change the step or the ends of the scale."
            )
        distinct = {_plain(label) for label in self.labels} - {""}
        if self.labels and not len(distinct) == len(self.labels) == round(steps) + 1:
            raise InputError("Each point of the scale needs a label of its own, and none is blank.")

    @classmethod
    def labelled(cls, labels: Iterable[str]) -> Self:
        """A scale of labels, lowest first, which stand for 0, 1, 2 and so on."""
        labels = tuple(label.strip() for label in labels)
        if len(labels) < 2:
            raise InputError("A scale needs at least two labels, lowest first, such as F,D,C,B,A.")
        if all(_LETTER.fullmatch(_plain(label)) for label in labels) and _falls(labels):
            raise InputError(
                "The labels seem to start with the best grade. List them from the lowest up: "
                f"{','.join(reversed(labels))}."
            )
        return cls(0, len(labels) - 1, 1, labels)

    @classmethod
    def from_text(cls, text: str, step: float = 1) -> Self:
        """Read "0-4", or labels from the lowest up, as in "F,D,C,B,A"."""
        if ends := _RANGE.fullmatch(_plain(text)):
            return cls(_number(ends[1]), _number(ends[2]), step)
        if "," not in text:
            raise InputError(
                f"'{text}' is not a scale. Write its ends, as in 0-4, "
                "or its labels from the lowest up, as in F,D,C,B,A."
            )
        return cls.labelled(text.strip(" ,").split(","))

    def __str__(self) -> str:
        if self.labels:
            return ", ".join(self.labels)
        steps = "" if self.step == 1 else f" in steps of {self.step:g}"
        return f"{self.label(self.low)} to {self.label(self.high)}{steps}"

    @property
    def points(self) -> Vector:
        count = round((self.high - self.low) / self.step) + 1
        return self.snap(np.linspace(self.low, self.high, count))

    def snap(self, values: ArrayLike) -> Vector:
        """The nearest points. Halves round up, as a teacher would round them."""
        steps = (np.clip(values, self.low, self.high) - self.low) / self.step
        return np.round(self.low + np.floor(steps + 0.5 + TOLERANCE) * self.step, 9) + 0.0

    def contains(self, value: float) -> bool:
        return bool(abs(self.snap(float(value)) - float(value)) <= TOLERANCE * self.step)

    def label(self, value: float) -> str:
        """A value as people write it."""
        if self.labels:
            return self.labels[round((float(self.snap(float(value))) - self.low) / self.step)]
        return f"{float(value):.10g}"

    def parse(self, text: str) -> float:
        """Read a grade such as "3,5", "7/10", "85%" or "b+". It is never rounded."""
        value = self._value(_plain(text))
        if not self.contains(value):
            raise self.refusal(text.strip())
        return float(self.snap(value))

    def refusal(self, grade: str) -> InputError:
        return InputError(
            f"The grade '{grade}' is not on the scale of {self}. Change the grade or the scale."
        )

    def _value(self, plain: str) -> float:
        """NaN for what has no one meaning on this scale, such as 7/20 on a scale of 0 to 10."""
        grade = _GRADE.fullmatch(plain)
        if self.labels:
            for label, point in zip(self.labels, self.points, strict=True):
                same_number = _is_number(plain) and _is_number(_plain(label))
                if _plain(label) == plain or (same_number and _number(label) == _number(plain)):
                    return float(point)
            return math.nan
        if not grade:
            return math.nan
        if grade[2]:
            return _number(grade[1]) / 100 * self.high
        return _number(grade[1]) if not grade[3] or _number(grade[3]) == self.high else math.nan


@dataclass(frozen=True)
class Trait:
    """One line of a rubric. `levels` describes some or all of its points, by their labels.

    `level_names`, if given, lists the points that are levels, each with its name or with none.
    """

    name: str
    scale: Scale
    weight: float = 1
    levels: Mapping[str, str] = field(default_factory=dict, hash=False)
    level_names: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "weight", float(self.weight))
        for name in ("levels", "level_names"):
            by_label = {str(point): text for point, text in getattr(self, name).items()}
            object.__setattr__(self, name, by_label)
        if not 0 <= self.weight < math.inf:
            raise InputError(f"The weight of '{self.name}' must be a number, zero or more.")

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`."""
        return cls(**{**fields, "scale": Scale(**fields["scale"])})


def unrounded_total(
    traits: Sequence[Trait], grades: Mapping[str, ArrayLike], scale: Scale
) -> Vector:
    """The traits' weighted total, with their lowest and highest sums at the scale's ends.

    A weight multiplies a trait's points, so traits of 1 to 4 and 0 to 6 add up plainly
    on a scale of 1 to 10, and traits that share the overall scale are averaged. On a numeric
    scale from zero, the total is the share of full marks: 7 of 12 is 58 of 100.
    """
    from_zero = scale.low == 0 and not scale.labels
    floors = {t.name: min(t.scale.low, 0) if from_zero else t.scale.low for t in traits}
    span = sum(trait.weight * (trait.scale.high - floors[trait.name]) for trait in traits)
    if not span:
        raise InputError("A weighted total needs at least one criterion with a weight above zero.")
    earned = sum(
        trait.weight * (np.asarray(grades[trait.name], dtype=float) - floors[trait.name])
        for trait in traits
    )
    return np.asarray(scale.low + (scale.high - scale.low) * earned / span)


def weighted_total(traits: Sequence[Trait], grades: Mapping[str, float], scale: Scale) -> float:
    """The overall grade that the traits' grades add up to, rounded once."""
    if missing := [trait.name for trait in traits if trait.name not in grades]:
        raise InputError(f"The total needs a grade for {', '.join(missing)}.")
    return float(scale.snap(unrounded_total(traits, grades, scale)))


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES).casefold()
    # A space between digits stays, or "1 0" would read as ten.
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", plain)


def _falls(letter_grades: Sequence[str]) -> bool:
    return _plain(letter_grades[0])[0] < _plain(letter_grades[-1])[0]


def _is_number(plain: str) -> bool:
    return re.fullmatch(_NUMBER, plain) is not None


def _number(text: str) -> float:
    return float(_plain(text).replace(",", "."))
