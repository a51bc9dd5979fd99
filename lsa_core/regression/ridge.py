"""Bayesian ridge regression on groups of features, each group with a prior variance of its own.

It is a Gaussian process whose kernel is the weighted sum of the groups' inner products.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
from scipy import sparse
from scipy.linalg import get_lapack_funcs

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.threads import on_two_cores

# Up to this many essays are solved for exactly. More are shared out in equal panels whose weights
# are averaged, so that cost grows only as fast as the essays.
PANEL = 2500
# A larger design is made dense a slab of columns at a time, to save memory and use a second core.
_MOST_CELLS_WHOLE, _SLABS = 3_000_000, 4
# The variances are learned from the summed likelihood of at most so many blocks of this size.
_BLOCK, _MOST_BLOCKS = 400, 6
# The variances change little after so many updates.
_ROUNDS = 6
# The starting variances count for this many well-determined weights of each group.
_PRIOR_STRENGTH = 4.0
# An outlier has a squared residual of so many times the mean one, as one normal grade in 70 has.
_OUTLIER = 6.0
# No grader is perfectly consistent, and without noise the kernel may have no inverse.
_LEAST_NOISE = 0.02
# Far more than the standardised grades have, so that the intercept is not shrunk.
_INTERCEPT_VARIANCE = 100.0

# Where wording explains this much beside the noise, a few words decide the grade, as in short
# factual answers. A second fit then lends more of the variance to those that the first one used.
_SECOND_FIT_ABOVE, _SECOND_VARIANCE = 0.5, 0.7


@dataclass(frozen=True)
class Design:
    """A row for each essay: the dense groups' columns and then the sparse ones', times `scales`."""

    dense: Matrix
    sparse: sparse.csr_array
    scales: Vector

    def take(self, rows: Indices) -> "Design":
        return Design(self.dense[rows], self.sparse[rows], self.scales)

    def centred(self) -> Matrix:
        """The features less their mean, in float32."""
        width, part = self.dense.shape[1], self.sparse
        shape = len(self.dense), len(self.scales)
        features = sparse.csr_array((part.data, part.indices + width, part.indptr), shape).toarray()
        features[:, :width] = self.dense
        features -= features.mean(axis=0)
        features *= self.scales.astype(np.float32)
        return features

    def kernel(self) -> Matrix:
        """The inner products of the essays' centred features."""
        width = len(self.scales)
        count = _SLABS if len(self.dense) * width > _MOST_CELLS_WHOLE else 1

        def of_slab(slab: int) -> Matrix:
            features = self._columns(slab * width // count, (slab + 1) * width // count).centred()
            return features @ features.T

        return sum(on_two_cores(of_slab, range(count)), np.zeros((len(self.dense),) * 2))

    def weights(self, duals: Vector) -> Vector:
        """The weights whose outputs are `kernel() @ duals`, but for a constant."""
        duals = duals - duals.mean()
        sums = np.concatenate([duals @ self.dense, duals.astype(np.float32) @ self.sparse])
        return sums * self.scales**2

    def outputs(self, weights: Vector) -> Vector:
        of_dense, of_sparse = np.split(weights, [self.dense.shape[1]])
        return self.dense @ of_dense + self.sparse @ of_sparse.astype(np.float32)

    def times(self, factors: Vector) -> "Design":
        return Design(self.dense, self.sparse, self.scales * factors)

    def _columns(self, start: int, stop: int) -> "Design":
        width = self.dense.shape[1]
        of_sparse = self.sparse[:, max(start - width, 0) : max(stop - width, 0)]
        return Design(self.dense[:, start:stop], of_sparse, self.scales[start:stop])


@dataclass(frozen=True)
class Fit:
    intercept: float
    # For the columns as they are given, before any scaling.
    weights: Vector
    # For each essay: its output without its family's grades, and what those grades add to that.
    left_out: Vector
    influence: Vector


def fit_ridge(
    design: Design,
    widths: Sequence[int],
    priors: Vector,
    grades: Vector,
    families: Indices,
    *,
    deviation: float | None = None,
    expected: Vector | None = None,
) -> Fit:
    """`priors` are shares of the grades' variance: one for each group, and last the noise.

    `deviation` is that of the class's grades, if these are too few to show it. `expected` is the
    prior mean of the weights, in such deviations.
    """
    deviation = deviation or grades.std() or 1.0
    expected = np.zeros(len(design.scales)) if expected is None else expected
    guesses = design.outputs(expected)
    mean = np.mean(grades - deviation * guesses)
    targets = (grades - mean) / deviation - guesses
    # Duplicates would pass for proof that there is no noise.
    _, firsts, family = np.unique(families, return_index=True, return_inverse=True)
    variances = _variances(design, widths, priors, targets, firsts)
    design, noise = design.times(np.repeat(np.sqrt(variances[:-1]), widths)), variances[-1]
    weights, intercept, influence = _solve_in_panels(design, targets, noise, family)
    # The second fit chooses its words with every grade in view, so only the first can be trusted
    # to say how well left_out essays are predicted.
    left_out = design.outputs(weights) + intercept - influence
    is_sparse = np.cumsum(widths) > design.dense.shape[1]
    if variances[:-1][is_sparse].sum() > _SECOND_FIT_ABOVE * noise:
        sharpened = design.times(_relevance(design, weights))
        weights, intercept, _ = _solve_in_panels(sharpened, targets, noise, family)
        influence = design.outputs(weights) + intercept - left_out
    return Fit(
        mean + deviation * intercept,
        deviation * (expected + weights),
        mean + deviation * (guesses + left_out),
        deviation * influence,
    )


def column_variances(matrix: Matrix | sparse.csr_array) -> Vector:
    if isinstance(matrix, np.ndarray):
        return matrix.var(axis=0)
    shares = np.full(matrix.shape[0], 1 / matrix.shape[0], np.float32)
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return shares @ squares - (shares @ matrix) ** 2


def _relevance(design: Design, weights: Vector) -> Vector:
    """A factor for each column, which grows with a sparse one's correlation with the residuals."""
    width = design.dense.shape[1]
    spreads = column_variances(design.sparse)
    used = np.abs(weights[width:]) / design.scales[width:] ** 2 / np.sqrt(spreads.clip(min=1e-9))
    shares = _SECOND_VARIANCE * used / max(used.mean(), 1e-12)
    return np.concatenate([np.ones(width), np.sqrt(shares)])


def _solve_in_panels(
    design: Design, targets: Vector, noise: float, families: Indices
) -> tuple[Vector, float, Vector]:
    count = ceil(len(targets) / PANEL)
    weights, intercept, influence = np.zeros(len(design.scales)), 0.0, np.zeros(len(targets))
    for rows in np.array_split(np.lexsort((families, families % count)), count):
        panel = design.take(rows)
        # Averaging removes variance but no bias, so each panel is held back less.
        duals, offset, influence[rows] = _solve(
            panel.kernel(), targets[rows], noise / count**0.5, families[rows]
        )
        found = panel.weights(duals)
        weights += found
        intercept += offset - float(panel.outputs(found).mean())
    return weights / count, intercept / count, influence / count


def _solve(
    kernel: Matrix, targets: Vector, noise: float, families: Indices
) -> tuple[Vector, float, Vector]:
    """The posterior mean's dual weights and intercept, and each family's influence on itself.

    The kernel is overwritten.
    """
    kernel += _INTERCEPT_VARIANCE
    kernel[np.diag_indices_from(kernel)] += noise
    inverse = _inverse(kernel)
    # A grade far from what all the others predict may be a slip, or a penalty for something that
    # is not in the text. It is taken as that much noisier, by Woodbury's update of the inverse.
    squares = (inverse @ targets / inverse.diagonal()) ** 2
    noises = noise * np.maximum(squares / (_OUTLIER * squares.mean() + 1e-12), 1)
    odd = np.flatnonzero(noises > noise)
    among_odd = inverse[np.ix_(odd, odd)] + np.diag(1 / (noises[odd] - noise))
    inverse -= inverse[odd].T @ np.linalg.solve(among_odd, inverse[odd])
    duals = inverse @ targets
    # Leaving out a set S of essays leaves them the residuals (K⁻¹[S, S])⁻¹ (K⁻¹y)[S].
    residuals = duals / inverse.diagonal()
    for family in np.flatnonzero(np.bincount(families) > 1):
        members = np.flatnonzero(families == family)
        residuals[members] = np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    return duals, _INTERCEPT_VARIANCE * duals.sum(), residuals - noises * duals


def _variances(
    design: Design, widths: Sequence[int], priors: Vector, targets: Vector, rows: Indices
) -> Vector:
    """Move from the priors towards the marginal likelihood's choice, by MacKay's update."""

    def kernels_and_targets(block: Indices) -> tuple[Matrix, Vector]:
        features = design.take(block).centred()
        groups = (features[:, a:b] for a, b in pairwise(np.cumsum([0, *widths])))
        kernels: list[Matrix] = [
            *(group @ group.T for group in groups),
            np.eye(len(block), dtype=np.float32),
        ]
        centred = (targets[block] - targets[block].mean()).astype(np.float32)
        return np.stack(kernels), centred

    count = ceil(len(rows) / _BLOCK)
    chosen = (rows[start::count] for start in range(min(count, _MOST_BLOCKS)))
    blocks = on_two_cores(kernels_and_targets, chosen)
    variances = priors
    for _ in range(_ROUNDS):
        squares = freedom = np.zeros(len(priors))
        for stacked, centred in blocks:
            inverse = _inverse(np.tensordot(variances.astype(np.float32), stacked, 1))
            duals = inverse @ centred
            squares = squares + variances**2 * (stacked @ duals @ duals)
            freedom = freedom + variances * (stacked.reshape(len(priors), -1) @ inverse.ravel())
        variances = (squares + _PRIOR_STRENGTH * priors) / (freedom + _PRIOR_STRENGTH)
        variances[-1] = max(variances[-1], _LEAST_NOISE)
    return variances


def _inverse(positive_definite: Matrix) -> Matrix:
    factor, invert = get_lapack_funcs(("potrf", "potri"), (positive_definite,))
    lower, _ = invert(factor(positive_definite.T, lower=True, overwrite_a=True)[0], lower=True)
    inverse = lower + lower.T
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse
