"""How closely scores agree with grades. Every figure is finite, whatever the input."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from lsa_core.arrays import Matrix, Vector

TAIL = 0.05
Z_90 = NormalDist().inv_cdf(1 - TAIL)
RESAMPLES = 1000
TINY = 1e-12


@dataclass(frozen=True)
class Agreement:
    count: int
    qwk: float
    low: float
    high: float
    correlation: float
    exact: float
    adjacent: float
    mean_difference: float
    standardised_difference: float
    mean_error: float


def agreement(
    grades: ArrayLike,
    scores: ArrayLike,
    step: float = 1,
    families: ArrayLike | None = None,
    spread: float = 1,
) -> Agreement:
    """All the figures for one or more essays. Differences are score minus grade."""
    grades, scores = np.asarray(grades, dtype=float), np.asarray(scores, dtype=float)
    low, high = qwk_interval(grades, scores, families, spread)
    return Agreement(
        count=len(grades),
        qwk=qwk(grades, scores, spread),
        low=low,
        high=high,
        correlation=correlation(grades, scores, spread),
        exact=share_within(grades, scores, 0),
        adjacent=share_within(grades, scores, step),
        mean_difference=float(np.mean(scores - grades)),
        standardised_difference=standardised_difference(grades, scores),
        mean_error=float(np.mean(np.abs(scores - grades))),
    )


def qwk(grades: ArrayLike, scores: ArrayLike, spread: float = 1) -> float:
    """Quadratic weighted kappa: 2 cov / (var + var + difference of means²) (Cohen, 1968).

    This equals the kappa of a table over the whole scale, whatever its step. It is 0 when
    nothing varies. `spread` is the class's standard deviation of scores over that of these essays.
    """
    return float(_kappa(_products(grades, scores).sum(axis=0), spread))


def correlation(grades: ArrayLike, scores: ArrayLike, spread: float = 1) -> float:
    """Pearson's r, or 0 when either side does not vary."""
    _, of_grades, of_scores, covariance = _moments(_products(grades, scores).sum(axis=0), spread)
    return float(_ratio(covariance, np.sqrt(of_grades * of_scores)).clip(-1, 1))


def qwk_interval(
    grades: ArrayLike, scores: ArrayLike, families: ArrayLike | None = None, spread: float = 1
) -> tuple[float, float]:
    """A 90% interval for QWK: at each end, the wider of a bootstrap's and Fisher's (1921).

    A bootstrap cannot draw a disagreement that a few essays happen not to show, and Fisher's z
    cannot see that agreement rests on one or two extreme essays. Essays of one family (copies,
    or one author's attempts) count as one.
    """
    products = _products(grades, scores)
    estimate = float(_kappa(products.sum(axis=0), spread))
    if families is not None:
        _, family = np.unique(families, return_inverse=True)
        products = np.stack([np.bincount(family, column) for column in products.T], axis=1)
    count = len(products)
    if count <= 3:
        return -1.0, 1.0
    kinds, frequency = np.unique(products, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(count, frequency / count, size=RESAMPLES)
    low, high = np.quantile(_kappa(draws @ kinds, spread), [TAIL, 1 - TAIL])
    # Perfect agreement on n essays leaves room for the next one to be a miss.
    centre = np.arctanh(np.clip(estimate, 1 / count - 1, 1 - 1 / count))
    margin = Z_90 / np.sqrt(count - 3)
    return (
        float(min(low, np.tanh(centre - margin), estimate)),
        float(max(high, np.tanh(centre + margin), estimate)),
    )


def class_spread(scores: Vector, class_scores: Vector) -> float:
    """The deviation of the whole class's scores over that of some of its essays', at most 1.

    Picked essays are more unlike each other than a class is, which makes agreement come easily.
    """
    return float(min(class_scores.std() / scores.std(), 1)) if np.ptp(scores) else 1.0


def share_within(grades: ArrayLike, scores: ArrayLike, distance: float) -> float:
    return float(np.mean(np.abs(np.subtract(scores, grades)) <= distance + 1e-9))


def standardised_difference(grades: Vector, scores: Vector) -> float:
    """The difference of means over the pooled deviation (Williamson, Xi and Breyer, 2012)."""
    if len(grades) < 2:
        return 0.0
    pooled = np.sqrt((grades.var(ddof=1) + scores.var(ddof=1)) / 2)
    return float(_ratio(scores.mean() - grades.mean(), pooled))


def prmse(grades: Vector, second_grades: Vector, scores: Vector) -> float | None:
    """1 - MSE(true score, score) / Var(true score), estimated as by Loukina and others (2020).

    Second grades are NaN where there is none. The result is None when the graders' disagreement
    is unknown, or leaves no true variance to explain.
    """
    twice = ~np.isnan(second_grades)
    if not twice.any() or len(grades) < 2:
        return None
    error = np.mean((grades - second_grades)[twice] ** 2) / 2
    counts = 1 + twice
    means = np.where(twice, (grades + second_grades) / 2, grades)
    essays, total = len(grades), counts.sum()
    between = counts @ (means - np.average(means, weights=counts)) ** 2
    true_variance = (between - (essays - 1) * error) / (total - counts @ counts / total)
    if true_variance <= TINY:
        return None
    squared_error = (counts @ (means - scores) ** 2 - essays * error) / total
    return float(1 - squared_error / true_variance)


def _products(grades: ArrayLike, scores: ArrayLike) -> Matrix:
    """One row for each essay, whose sums over any set of essays give that set's moments."""
    grades = np.asarray(grades, dtype=float)
    x, y = grades - grades[0], np.asarray(scores, dtype=float) - grades[0]
    return np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y])


def _moments(sums: Matrix, spread: float) -> tuple[Vector, Vector, Vector, Vector]:
    """The difference of means, both variances and the covariance, in a class of that spread.

    Picking essays by their text changes the spread of their scores, but neither the slope of
    grades on scores nor the scatter around it (Pearson, 1903).
    """
    x, y, xx, yy, xy = sums.T[1:] / sums.T[0]
    of_grades, of_scores, covariance = xx - x * x, (yy - y * y).clip(min=0), xy - x * y
    of_grades = of_grades + (spread**2 - 1) * _ratio(covariance**2, of_scores)
    return y - x, of_grades.clip(min=0), of_scores * spread**2, covariance * spread**2


def _kappa(sums: Matrix, spread: float) -> Vector:
    difference, of_grades, of_scores, covariance = _moments(sums, spread)
    return _ratio(2 * covariance, of_grades + of_scores + difference**2).clip(-1, 1)


def _ratio(above: Vector, below: Vector) -> Vector:
    return np.where(below > TINY, above / np.maximum(below, TINY), 0.0)
