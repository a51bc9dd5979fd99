"""The marking scheme: what the points that an answer makes add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.errors import InputError
from lsa_core.scale import Scale


@dataclass(frozen=True)
class Scheme:
    """worths: each point's marks. A misconception's are negative: making it costs them.
    cap: for "any three of these", 3. The points worth most count first.
    capped: which points "these" are, if not all. The others always count.
    """

    worths: Sequence[float]
    cap: int | None = None
    capped: Sequence[bool] | None = None

    def __post_init__(self) -> None:
        # Worths also arrive as a database's decimals.
        object.__setattr__(self, "worths", tuple(map(float, self.worths)))
        if not np.isfinite(self.worths).all():
            raise InputError("Each key point's worth must be a number.")
        if not any(worth > 0 for worth in self.worths):
            raise InputError("At least one key point must be worth more than nothing.")
        if self.cap is not None and (not isinstance(self.cap, Integral) or self.cap < 1):
            raise InputError(f"The number of points that count must be 1 or more, not {self.cap}.")
        if self.capped is not None and len(self.capped) != len(self.worths):
            raise InputError("Say for each key point whether it is among those that are capped.")

    @property
    def full_marks(self) -> float:
        return float(self.marks(np.array(self.worths) > 0))

    def marks(self, made: ArrayLike) -> Vector:
        """For ticks, with a column for each point. Misconceptions never take it below zero."""
        earned = np.asarray(made, dtype=bool) * np.array(self.worths)
        among = self._among_capped
        best = -np.sort(-earned[..., among], axis=-1)[..., : self.cap]
        return np.maximum(best.sum(axis=-1) + earned[..., ~among].sum(axis=-1), 0)

    def total(self, made: Sequence[bool], scale: Scale) -> float:
        """One answer's grade: no marks are the scale's lowest, and full marks its highest."""
        return float(scale.snap(self._on_scale(self.marks(made), scale)))

    def expected_totals(self, probabilities: Matrix, scale: Scale) -> Vector:
        """Each answer's likely grade, unrounded. Unsure points count in part."""
        earned, among = probabilities * np.array(self.worths), self._among_capped
        capped = np.minimum(earned[..., among].sum(axis=-1), self.marks(among))
        return self._on_scale(np.maximum(capped + earned[..., ~among].sum(axis=-1), 0), scale)

    def marks_for(
        self, grades: Sequence[float | None] | None, answers: int, scale: Scale | None
    ) -> Vector:
        """The marks that grades stand for, and NaN for None. Without a scale they are marks."""
        if grades is None:
            return np.full(answers, np.nan)
        if len(grades) != answers:
            raise InputError(f"The answers number {answers:,}, but the grades {len(grades):,}.")
        try:
            given = np.array(grades, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError("Each grade must be a number, or None.") from error
        low, high = (scale.low, scale.high) if scale else (0, self.full_marks)
        if len(outside := given[(given < low) | (given > high)]):
            raise InputError(f"The grade {outside[0]:g} is not between {low:g} and {high:g}.")
        return (given - low) / (high - low) * self.full_marks

    def _on_scale(self, marks: Vector, scale: Scale) -> Vector:
        return scale.low + (scale.high - scale.low) * marks / self.full_marks

    @property
    def _among_capped(self) -> Mask:
        earns = np.array(self.worths) > 0
        return earns if self.capped is None else earns & np.array(self.capped, dtype=bool)
