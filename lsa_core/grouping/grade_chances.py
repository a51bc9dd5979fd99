"""The chance of each grade for each answer, learned afresh in a few milliseconds.

It is ordinal regression with a Gaussian process (Chu and Ghahramani, 2005), with a logistic link
and Laplace's approximation. Unlike a regression on the grades, it lets a great many answers be
surely worth nothing, which is what fills a group.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, logit

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.grouping.answers import Key
from lsa_core.key_points import overlap
from lsa_core.key_points.covariance import Placed
from lsa_core.key_points.evidence import Evidence, as_records
from lsa_core.key_points.first_guess import SUREST
from lsa_core.key_points.judging import Judge
from lsa_core.scale import Scale

# The log-odds between the ends of a scale of four grades. The variances below are for such a one.
SPAN = 7.2
# Of what all answers share, of their wording and of their length.
SHARED, WORDING, LENGTH = 12, 10, 0.75
# Of the points' total, of the words shared with each point, and of how each point is made.
TOTAL, OVERLAP, MANNER = 18, 3, 5
# The process's own doubt, which its mean leaves out.
SOFTENING = 1.2
# Newton's steps. A fixed few keep the time for each screenful steady.
STEPS = 5
# These keep a step from overshooting.
LEAST_CURVATURE, LEAST_CHANCE = 0.15, 0.02
# How firmly the lines between grades start halfway between them.
CUT_PRECISION = 4


@dataclass(frozen=True)
class Beliefs:
    """Before any grade: each answer's place on the scale from -0.5 to 0.5, and its covariance
    with each of the graded answers, which are the first."""

    places: Vector
    covariance: Matrix


def from_wording(texts: Sequence[str], cosines: Matrix, graded: int) -> Beliefs:
    lengths = _standardised(np.log1p([len(text) for text in texts]))
    covariance = WORDING * cosines[:, :graded] + LENGTH * np.outer(lengths, lengths[:graded])
    return Beliefs(np.zeros(len(texts)), SHARED + covariance)


def with_key(
    beliefs: Beliefs, key: Key, evidence: Sequence[Sequence[Evidence]], scale: Scale
) -> Beliefs:
    """The points say where to start, and grades then decide how far each is trusted."""
    graded = beliefs.covariance.shape[1]
    judge = Judge(key.scheme, scale, key.prior).fit(evidence)
    chances = judge.probabilities(evidence)
    totals = _places(key.scheme.expected_totals(chances, scale), scale)
    by_point = np.zeros_like(beliefs.covariance)
    for column, made in zip(zip(*evidence, strict=True), chances.T, strict=True):
        records, log_odds = as_records(column), logit(made).clip(-SUREST, SUREST)
        shared = _standardised(records["overlap"][:, : overlap.LIKENESSES].mean(axis=1))
        everyone = Placed.of(records, log_odds, judge.prior)
        manner = everyone.covariance(Placed.of(records[:graded], log_odds[:graded], judge.prior))
        # How a point is made matters only between answers that both make it.
        by_point += MANNER * manner * np.outer(made**0.5, made[:graded] ** 0.5)
        by_point += OVERLAP * np.outer(shared, shared[:graded])
    covariance = TOTAL * np.outer(totals, totals[:graded]) + by_point / chances.shape[1]
    return Beliefs(totals * key.sets_grade, beliefs.covariance + covariance)


def grade_chances(beliefs: Beliefs, grades: Vector, levels: Vector, scale: Scale) -> Matrix:
    """For each ungraded answer (row) and each of the rising `levels`, which hold the `grades`."""
    # A finer scale is not graded more exactly in proportion.
    stretch = ((len(levels) - 1) / 3) ** 0.5
    cuts = SPAN * stretch * _places((levels[1:] + levels[:-1]) / 2, scale)
    means, covariance = SPAN * stretch * beliefs.places, stretch**2 * beliefs.covariance
    graded = len(grades)
    if graded:
        given, before, among = np.searchsorted(levels, grades), means[:graded], covariance[:graded]
        cuts = _moved(cuts, before + among @ _weights(before, among, given, cuts), given)
        means = means + covariance @ _weights(before, among, given, cuts)
    at_most = expit((cuts - means[graded:, None]) / SOFTENING)
    return np.diff(at_most, prepend=0, append=1)


def _weights(means: Vector, covariance: Matrix, given: Indices, cuts: Vector) -> Vector:
    weights = np.zeros(len(given))
    for _ in range(STEPS):
        correction = covariance @ weights
        upper, lower = _bounds(cuts, means + correction, given)
        curvatures = np.maximum(upper * (1 - upper) + lower * (1 - lower), LEAST_CURVATURE)
        system = cho_factor(covariance + np.diag(1 / curvatures), check_finite=False)
        weights = cho_solve(system, correction + (upper + lower - 1) / curvatures)
    return weights


def _moved(cuts: Vector, means: Vector, given: Indices) -> Vector:
    """One cautious step towards where this teacher draws the lines between grades."""
    upper, lower = _bounds(cuts, means, given)
    chances, levels = np.maximum(upper - lower, LEAST_CHANCE), len(cuts) + 1
    from_below = np.bincount(given, upper * (1 - upper) / chances, levels)[:-1]
    from_above = np.bincount(given, lower * (1 - lower) / chances, levels)[1:]
    counts = np.bincount(given, minlength=levels)
    # A quarter is the most that the logistic function ever slopes.
    curvatures = (counts[:-1] + counts[1:]) / 4 + CUT_PRECISION
    return np.sort(cuts + (from_below - from_above) / curvatures)


def _bounds(cuts: Vector, means: Vector, given: Indices) -> tuple[Vector, Vector]:
    """The chance of at most each given grade, and of less than it."""
    ends = np.concatenate([[-np.inf], cuts, [np.inf]])
    return expit(ends[given + 1] - means), expit(ends[given] - means)


def _places(grades: Vector, scale: Scale) -> Vector:
    return (grades - scale.low) / (scale.high - scale.low) - 0.5


def _standardised(values: Vector) -> Vector:
    return (values - values.mean()) / (values.std() + 1e-6)
