"""From a regression's output to a score and a range, learned from essays that it had not seen."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from scipy.special import stdtrit

from lsa_core.arrays import Matrix, Vector
from lsa_core.model_file import stored
from lsa_core.regression.deviation import grade_deviation
from lsa_core.scale import Scale

# The likely range is to hold the grade of nine essays in ten. A surer one would be too wide to use.
COVERAGE = 0.9
# A range may be a single point only if that point is right four times in five.
_MISSES_OF_A_POINT = 0.2
# A model with nothing to say must not have its noise stretched over the whole scale.
MOST_STRETCH = 2.0
# How many essays' worth of evidence it takes to bend a curve half way.
_STIFFNESS, _ERROR_STIFFNESS = 20.0, 50.0
# Leaving out one of very few essays tilts the fit away from it, which a curve must not learn.
_FEW = 10_000
# In standard deviations of the outputs: where a curve is stored, and where it may bend.
_KNOTS = np.linspace(-5, 5, 41)
_BENDS = np.array([-1.5, -0.5, 0.5, 1.5])
# Grades that happen to be met exactly are no promise of the next: the least miss, in steps, and the
# least error anywhere on the scale, as a share of the mean one.
_LEAST_MISS, _LEAST_RELATIVE_ERROR = 0.05, 0.3
# The observed misses count as much as Student's t when there are so many of them.
_ESSAYS_WORTH_OF_T = 50
# A few misses may all be small by luck. So a model's usual error, as a share of the grades'
# deviation, counts for so many more.
_USUAL_ERROR, _MISSES_WORTH = 0.7, 2


@dataclass(frozen=True)
class Estimates:
    """Unrounded scores with an entry for each essay. A row of `parts` adds up to its `raw`."""

    raw: Vector
    # The grade to expect, which lies nearer the class's mean than the score does, and its error.
    expected: Vector
    error: Vector
    # How far to each side of `expected` the likely range goes.
    reach: Vector
    # The baseline, and then what each part of the method adds to it.
    parts: Matrix


@dataclass(frozen=True)
class Calibration:
    """The grade to expect, and its error, at each of some outputs of the regression."""

    outputs: Vector = stored("outputs")
    expected: Vector = stored("expected")
    error: Vector = stored("error")
    mean: float = stored("mean")
    stretch: float = stored("stretch")
    errors_in_reach: float = stored("errors_in_reach")

    @classmethod
    def fit(cls, left_out: Vector, grades: Vector, others: Vector, scale: Scale) -> Self:
        """`left_out` are the outputs for graded essays, each from a fit without its own grade.

        `others` are those for the rest of the class. The graded essays may be no random sample,
        so the mean and spread of the grades are estimated for the class as a whole.
        """
        count, whole_class = len(grades), np.concatenate([left_out, others])
        centre, spread = whole_class.mean(), max(whole_class.std(), 1e-3 * scale.step)
        outputs, places = centre + spread * _KNOTS, (left_out - centre) / spread
        # Grades bunch up at the ends of a scale, which a straight line cannot follow.
        bend, leverage = _curve(places, grades - left_out, _STIFFNESS + _FEW / count)
        expected = np.maximum.accumulate(outputs + bend).clip(scale.low, scale.high)
        # The curve has seen these grades, and misses new ones by more.
        misses = np.abs(grades - np.interp(left_out, outputs, expected)) / (1 - leverage)
        misses = misses.clip(min=_LEAST_MISS * scale.step)

        excess, _ = _curve(places, misses / misses.mean() - 1, _ERROR_STIFFNESS)
        shape = (1 + excess).clip(min=_LEAST_RELATIVE_ERROR) * np.sqrt(1 + _KNOTS**2 / count)
        relative = misses / np.interp(left_out, outputs, shape)
        usual = _USUAL_ERROR * grade_deviation(grades, scale)
        size = np.sqrt((relative @ relative + _MISSES_WORTH * usual**2) / (count + _MISSES_WORTH))
        # Even if every grade was met, the next may well be a step above or below: each has a
        # chance of one in count + 2, by Laplace's rule of succession.
        size = max(size, scale.step * np.sqrt(2 / (count + 2)))
        error = size * shape

        # Regression shrinks towards the mean. Scores get back the spread that its errors hold.
        of_class = np.interp(whole_class, outputs, expected)
        lost = np.mean(np.interp(whole_class, outputs, error) ** 2)
        stretch = min(np.sqrt(1 + lost / max(of_class.var(), 1e-12)), MOST_STRETCH)
        return cls(outputs, expected, error, of_class.mean(), stretch, _reach(relative / size))

    def estimates(self, parts: Matrix, scale: Scale) -> Estimates:
        """`parts` has the regression's baseline and terms, which keep their proportions."""
        output, baseline = parts.sum(axis=1), parts[:, 0]
        expected = np.interp(output, self.outputs, self.expected)
        raw = self._stretched(expected, scale)
        start = self._stretched(np.interp(baseline, self.outputs, self.expected), scale)
        moved = np.abs(output - baseline) > 1e-6
        slope = np.divide(raw - start, output - baseline, np.ones(len(raw)), where=moved)
        scaled = parts * slope[:, None]
        scaled[:, 0] = start
        error = np.interp(output, self.outputs, self.error)
        return Estimates(raw, expected, error, error * self.errors_in_reach, scaled)

    def _stretched(self, expected: Vector, scale: Scale) -> Vector:
        return (self.mean + self.stretch * (expected - self.mean)).clip(scale.low, scale.high)


def likely_range(estimates: Estimates, scores: Vector, scale: Scale) -> tuple[Vector, Vector]:
    """The lowest and highest points within reach of the expected grade. The score is in range."""
    reach = estimates.reach - scale.step / 2
    low, high = scale.snap(estimates.expected - reach), scale.snap(estimates.expected + reach)
    low, high = np.minimum(low, scores), np.maximum(high, scores)
    # On a coarse scale the reach is right for the class, yet a single point would promise too much
    # of one essay. Misses are mostly of one step, so their chance is the mean square in steps.
    offset = estimates.expected - scores
    doubted = (low == high) & (estimates.error**2 + offset**2 > _MISSES_OF_A_POINT * scale.step**2)
    upward = (scores == scale.low) | ((offset > 0) & (scores < scale.high))
    return (
        scale.snap(low - scale.step * (doubted & ~upward)),
        scale.snap(high + scale.step * (doubted & upward)),
    )


def _curve(places: Vector, values: Vector, stiffness: float) -> tuple[Vector, Vector]:
    """A smooth curve at the knots, near zero if the values are few, and each value's leverage."""

    def basis(at: Vector) -> Matrix:
        return np.column_stack([np.ones(len(at)), np.tanh(1.5 * (at[:, None] - _BENDS))])

    known = basis(places)
    smoother = np.linalg.solve(known.T @ known + stiffness * np.eye(known.shape[1]), known.T)
    return basis(_KNOTS) @ (smoother @ values), (known * smoother.T).sum(axis=1)


def _reach(misses: Vector) -> float:
    """The miss that nine in ten new essays stay within, given misses in units of their error.

    Their own quantile is right for any distribution but unsteady for few, when Student's t helps.
    """
    count = len(misses)
    observed = np.sort(misses)[min(ceil((count + 1) * COVERAGE), count) - 1]
    assumed = stdtrit(count, (1 + COVERAGE) / 2)
    return float(np.average([observed, assumed], weights=[count, _ESSAYS_WORTH_OF_T]))
