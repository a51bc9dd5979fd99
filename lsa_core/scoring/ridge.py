"""Bayesian ridge regression on groups of features, each group with a prior variance of its own.

It is a Gaussian process whose kernel is the weighted sum of the groups' inner products.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
from scipy.linalg import get_lapack_funcs

from lsa_core.arrays import Indices, Matrix, Vector

# Up to this many essays are solved for exactly. More are shared out in equal panels whose weights
# are averaged (Zhang, Duchi and Wainwright, 2015), so that cost grows only as fast as the essays.
PANEL = 2500
# The variances are learned from the summed likelihood of at most so many blocks of this size.
_BLOCK, _MOST_BLOCKS = 400, 6
_ROUNDS = 6
# The starting variances count for this many well-determined weights of each group.
_CONVICTION = 4.0
_LEAST_NOISE = 0.02
_INTERCEPT_VARIANCE = 100.0

# Gives a new float32 matrix of the features of some essays.
Design = Callable[[Indices], Matrix]


@dataclass(frozen=True)
class Fit:
    intercept: float
    weights: Vector
    # For each essay: its output without its family's grades, and what those grades add to that.
    unseen: Vector
    pull: Vector


def fit_ridge(
    design: Design,
    widths: Sequence[int],
    priors: Vector,
    grades: Vector,
    families: Indices,
) -> Fit:
    """`priors` are shares of the grades' variance: one for each group, and last the noise."""
    mean, deviation = grades.mean(), grades.std() or 1.0
    targets = (grades - mean) / deviation
    # Duplicates would pass for proof that there is no noise.
    _, firsts, family = np.unique(families, return_index=True, return_inverse=True)
    variances = _variances(design, widths, priors, targets, firsts)
    scales = np.repeat(np.sqrt(variances[:-1]), widths).astype(np.float32)

    count = ceil(len(grades) / PANEL)
    by_family = np.lexsort((family, family % count))
    panels = np.array_split(by_family, count)
    # Averaging removes variance but no bias, so each panel is held back less.
    noise = variances[-1] / np.sqrt(count)
    weights, intercept, pull = np.zeros(len(scales)), 0.0, np.zeros(len(grades))
    for rows in panels:
        features = design(rows)
        features *= scales
        found, offset, pull[rows] = _solve(features, targets[rows], noise, family[rows])
        weights += found * scales / count
        intercept += offset / count
    fitted = np.empty(len(grades))
    for rows in panels:
        fitted[rows] = design(rows) @ weights.astype(np.float32) + intercept
    return Fit(
        intercept=mean + deviation * intercept,
        weights=deviation * weights,
        unseen=mean + deviation * (fitted - pull / count),
        pull=deviation * pull / count,
    )


def _solve(
    features: Matrix, targets: Vector, noise: float, families: Indices
) -> tuple[Vector, float, Vector]:
    """The posterior mean's weights and intercept, and each family's pull on its own outputs."""
    centre = features.mean(axis=0)
    features -= centre
    kernel = (features @ features.T).astype(float) + _INTERCEPT_VARIANCE
    kernel[np.diag_indices_from(kernel)] += noise
    inverse = _inverse(kernel)
    duals = inverse @ targets
    # Leaving out a set S of essays leaves them the residuals (K⁻¹[S, S])⁻¹ (K⁻¹y)[S].
    left_out = duals / inverse.diagonal()
    for family in np.flatnonzero(np.bincount(families) > 1):
        members = np.flatnonzero(families == family)
        left_out[members] = np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    weights = (duals.astype(np.float32) @ features).astype(float)
    intercept = _INTERCEPT_VARIANCE * duals.sum() - centre @ weights
    return weights, intercept, left_out - noise * duals


def _variances(
    design: Design,
    widths: Sequence[int],
    priors: Vector,
    targets: Vector,
    rows: Indices,
) -> Vector:
    """Move from the priors towards the marginal likelihood's choice, by MacKay's update."""
    count = ceil(len(rows) / _BLOCK)
    blocks = []
    for block in (rows[start::count] for start in range(min(count, _MOST_BLOCKS))):
        features = design(block)
        features -= features.mean(axis=0)
        groups = (features[:, a:b] for a, b in pairwise(np.cumsum([0, *widths])))
        kernels = [*(group @ group.T for group in groups), np.eye(len(block))]
        centred = (targets[block] - targets[block].mean()).astype(np.float32)
        blocks.append((np.stack(kernels, dtype=np.float32), centred))
    variances = priors
    for _ in range(_ROUNDS):
        squares = freedom = np.zeros(len(priors))
        for stacked, centred in blocks:
            inverse = _inverse(np.tensordot(variances.astype(np.float32), stacked, 1))
            duals = inverse @ centred
            squares = squares + variances**2 * (stacked @ duals @ duals)
            freedom = freedom + variances * (stacked.reshape(len(priors), -1) @ inverse.ravel())
        variances = (squares + _CONVICTION * priors) / (freedom + _CONVICTION)
        variances[-1] = max(variances[-1], _LEAST_NOISE)
    return variances


def _inverse(positive_definite: Matrix) -> Matrix:
    factor, invert = get_lapack_funcs(("potrf", "potri"), (positive_definite,))
    lower, _ = invert(factor(positive_definite.T, lower=True, overwrite_a=True)[0], lower=True)
    inverse = lower + lower.T
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse
