"""The full method: the classic method's terms, with style, meaning and wording beside them."""

from dataclasses import dataclass
from itertools import product
from math import comb
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.feature_set import PRIORS, FeatureSet, Weights
from lsa_core.regression.calibration import Calibration, Estimates
from lsa_core.regression.ridge import fit_ridge
from lsa_core.scale import Scale
from lsa_core.scoring.assessment import PARTS
from lsa_core.scoring.classic import Classic
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import FAMILY, Nearest

# Every way to keep some parts of an essay's style and make the rest typical, from none to all.
_KEPT = np.array(list(product([0, 1], repeat=len(PARTS) - 1)))
# Shapley's value: what a part adds, averaged over every order in which the parts can be added.
_SHAPLEY = np.array(
    [
        [(2 * has - 1) / len(kept) / comb(len(kept) - 1, sum(kept) - has) for has in kept]
        for kept in _KEPT.tolist()
    ]
)
_EXPLAINED_AT_ONCE = 32
# How much of the classic method's neighbour term is kept. It is not learned beside the other
# weights: it is made of other essays' grades, so a regression could read their grades back from it.
NEIGHBOURS_SHARE = 0.15


@dataclass(frozen=True)
class Regression:
    weights: Weights
    lead_weight: float
    intercept: float
    # What content adds to the intercept for the average graded essay.
    typical_content: float
    # How far each graded essay's own grade moved its output.
    influence: Vector

    def parts(
        self, basis: FeatureSet, essays: Essays, nearest: Nearest, *, explained: bool
    ) -> Matrix:
        """The baseline and PARTS, or when not `explained` just the baseline, content and style."""
        points, styles = essays.points, essays.styles
        content = basis.of_content(self.weights, styles, points.positions) - self.typical_content
        content += self.lead_weight * nearest.lead
        # A writer's own graded essay is taken back out, as far as this essay resembles it.
        content -= self.influence[nearest.own] * nearest.own_cosine.clip(0, 1) ** 2
        typical = basis.of_style(self.weights, np.zeros((1, len(basis.parts))))
        if explained:
            style = self._shared_out(basis, styles.measures)
        else:
            style = basis.of_style(self.weights, styles.measures) - typical
        baseline = np.full(len(content), self.intercept + self.typical_content + typical[0])
        return np.column_stack([baseline, content, style])

    def _shared_out(self, basis: FeatureSet, measures: Matrix) -> Matrix:
        shares = []
        for start in range(0, len(measures), _EXPLAINED_AT_ONCE):
            variants = (
                measures[start : start + _EXPLAINED_AT_ONCE, None] * _KEPT[:, basis.parts - 1]
            )
            outputs = basis.of_style(self.weights, variants.reshape(-1, len(basis.parts)))
            shares.append(outputs.reshape(-1, len(_KEPT)) @ _SHAPLEY)
        return np.concatenate(shares)


@dataclass(frozen=True)
class Full:
    regression: Regression
    calibration: Calibration

    @classmethod
    def fit(
        cls, basis: FeatureSet, classic: Classic, essays: Essays, others: Essays, scale: Scale
    ) -> Self:
        training_rows, graded = essays.training_rows(), classic.graded
        learned, grades = essays.take(training_rows), graded.grades[training_rows]
        points, styles = learned.points, learned.styles
        lead_weight = NEIGHBOURS_SHARE * classic.line.slopes[0]
        from_neighbours = lead_weight * graded.nearest(points).lead
        fit = fit_ridge(
            basis.design(styles, points.positions),
            basis.widths.tolist(),
            np.array(list(PRIORS.values())),
            grades - from_neighbours,
            points.relations[:, FAMILY],
        )
        weights = basis.folded(fit.weights)
        content = basis.of_content(weights, styles, points.positions)
        influence = np.zeros(len(graded.grades))
        influence[training_rows] = fit.influence
        regression = Regression(weights, lead_weight, fit.intercept, content.mean(), influence)
        left_out = fit.left_out + from_neighbours
        outputs = regression.parts(basis, others, graded.nearest(others.points), explained=False)
        return cls(regression, Calibration.fit(left_out, grades, outputs.sum(axis=1), scale))

    def estimates(
        self, basis: FeatureSet, essays: Essays, nearest: Nearest, scale: Scale, *, explained: bool
    ) -> Estimates:
        parts = self.regression.parts(basis, essays, nearest, explained=explained)
        return self.calibration.estimates(parts, scale)
