"""A Gaussian process for each point, which corrects its log-odds by a teacher's ticks and grades.

A tick is an observation of one point. A grade observes the sum of all the points' worths, and is
shared out among those that are least sure. Both are fitted by Gauss-Newton steps, which for ticks
alone is Laplace's approximation (Rasmussen and Williams, 2006, section 3.4).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.key_points.marking import Scheme

# Gauss-Newton steps. A fixed few keep the time steady, and the first ones do most of the work.
STEPS = 5
# No observation is taken as certain, which also keeps a step from overshooting.
LEAST_SLOPE = 0.05
# The standard deviation of a grade about its points' total, as a share of full marks.
GRADE_NOISE = 0.1
# Whole steps would swing between explaining the grades by one point and by another.
GRADE_STEPS, GRADE_STEP = 6, 0.5


@dataclass(frozen=True)
class Taught:
    """One point in the answers that the teacher has seen. A tick is 1, 0 or NaN."""

    log_odds: Vector
    covariance: Matrix
    ticks: Vector


def from_ticks(point: Taught) -> Vector:
    """Each answer's weight. Times the covariance with a new answer, they give its correction."""
    ticked = np.flatnonzero(~np.isnan(point.ticks))
    weights = np.zeros(len(point.ticks))
    if not len(ticked):
        return weights
    covariance, ticks = point.covariance[np.ix_(ticked, ticked)], point.ticks[ticked]
    correction = np.zeros(len(ticked))
    for _ in range(STEPS):
        chances = expit(point.log_odds[ticked] + correction)
        slopes = _slopes(chances)
        system = cho_factor(covariance + np.diag(1 / slopes), check_finite=False)
        weights[ticked] = cho_solve(system, correction + (ticks - chances) / slopes)
        correction = covariance @ weights[ticked]
    return weights


def from_ticks_and_marks(points: Sequence[Taught], scheme: Scheme, marks: Vector) -> list[Vector]:
    """As `from_ticks` for each point. `marks` is NaN for an answer with no grade."""
    weights = [from_ticks(point) for point in points]
    ticks = np.array([point.ticks for point in points])
    graded = np.flatnonzero(~np.isnan(marks) & np.isnan(ticks).any(axis=0))
    if not len(graded):
        return weights
    worths, full_marks = np.array(scheme.worths), scheme.full_marks
    ticks, marks = ticks[:, graded], marks[graded]
    given = [_given_ticks(*each, graded) for each in zip(points, weights, strict=True)]
    log_odds = np.array([each.log_odds for each in given])
    corrections = np.zeros_like(log_odds)
    shares = np.zeros_like(log_odds)
    for _ in range(GRADE_STEPS):
        chances = np.where(np.isnan(ticks), expit(log_odds + corrections), ticks)
        slopes = worths[:, None] * chances * (1 - chances)
        # Full marks may hide points past the cap, and no marks a further misconception.
        errors = marks - worths @ chances
        errors[(marks >= full_marks) & (errors < 0) | (marks <= 0) & (errors > 0)] = 0
        system = np.diag(worths @ slopes + (GRADE_NOISE * full_marks) ** 2)
        for slope, each in zip(slopes, given, strict=True):
            system += slope[:, None] * each.covariance * slope
        targets = errors + (slopes * corrections).sum(axis=0)
        solved = cho_solve(cho_factor(system, check_finite=False), targets)
        shares += GRADE_STEP * (slopes * solved - shares)
        corrections = np.array([g.covariance @ s for g, s in zip(given, shares, strict=True)])
    for own, each, share in zip(weights, given, shares, strict=True):
        own[graded] += share
        own[each.ticked] -= each.explained @ share
    return weights


@dataclass(frozen=True)
class _GivenTicks:
    """The process at the graded answers, once it has seen the ticks."""

    log_odds: Vector
    covariance: Matrix
    ticked: Indices
    # How much each ticked answer (row) tells of each graded one.
    explained: Matrix


def _given_ticks(point: Taught, weights: Vector, graded: Indices) -> _GivenTicks:
    ticked = np.flatnonzero(~np.isnan(point.ticks))
    log_odds = point.log_odds + point.covariance @ weights
    noise = np.diag(1 / _slopes(expit(log_odds[ticked])))
    across = point.covariance[np.ix_(ticked, graded)]
    explained = np.linalg.solve(point.covariance[np.ix_(ticked, ticked)] + noise, across)
    covariance = point.covariance[np.ix_(graded, graded)] - across.T @ explained
    return _GivenTicks(log_odds[graded], covariance, ticked, explained)


def _slopes(chances: Matrix) -> Matrix:
    return np.maximum(chances * (1 - chances), LEAST_SLOPE)
