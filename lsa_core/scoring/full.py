"""The full method: the classic method's terms, with style, meaning and wording beside them."""

from dataclasses import dataclass
from itertools import product
from math import comb
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.scoring.assessment import PARTS
from lsa_core.scoring.basis import PRIORS, Basis, Weights
from lsa_core.scoring.calibration import Calibration, Estimates
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import GradedEssays, Nearest
from lsa_core.scoring.ridge import fit_ridge
from lsa_core.scoring.scale import Scale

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


@dataclass(frozen=True)
class Regression:
    weights: Weights
    lead_weight: float
    intercept: float
    # What content adds to the intercept for the average graded essay.
    typical_content: float
    # How far each graded essay's own grade moved its output.
    pull: Vector

    def parts(self, basis: Basis, essays: Essays, nearest: Nearest, *, explained: bool) -> Matrix:
        """The baseline and PARTS, or when not `explained` just the baseline, content and style."""
        places, styles = essays.places, essays.styles
        content = basis.of_content(self.weights, styles, places.positions) - self.typical_content
        content += self.lead_weight * nearest.lead
        # A writer's own graded essay is taken back out, as far as this essay resembles it.
        content -= self.pull[nearest.own] * nearest.own_cosine.clip(0, 1) ** 2
        typical = basis.of_style(self.weights, np.zeros((1, len(basis.parts))))
        if explained:
            style = self._shared_out(basis, styles.measures)
        else:
            style = basis.of_style(self.weights, styles.measures) - typical
        baseline = np.full(len(content), self.intercept + self.typical_content + typical[0])
        return np.column_stack([baseline, content, style])

    def _shared_out(self, basis: Basis, measures: Matrix) -> Matrix:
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
        cls, basis: Basis, graded: GradedEssays, essays: Essays, others: Essays, scale: Scale
    ) -> Self:
        places, styles = essays.places, essays.styles
        lead = graded.nearest(places).lead
        dense = np.hstack(basis.dense(styles.measures, places.positions), dtype=np.float32)
        # The lead is a share of the grades' own spread, and is small where it says little.
        variances = np.append(basis.variances, max(graded.grades.var() / 4, 1e-9))
        widths = [*basis.widths.tolist(), 1]
        scales = np.repeat(variances**-0.5, widths).astype(np.float32)

        def design(rows: Indices) -> Matrix:
            columns = [dense[rows], styles.ngrams[rows].toarray(), lead[rows, None]]
            features = np.hstack(columns, dtype=np.float32)
            features *= scales
            return features

        priors = np.array(list(PRIORS.values()))
        fit = fit_ridge(design, widths, priors, graded.grades, places.ties[:, -1])
        weights = fit.weights * scales
        folded = basis.folded(weights[:-1])
        content = basis.of_content(folded, styles, places.positions)
        regression = Regression(folded, weights[-1], fit.intercept, content.mean(), fit.pull)
        outputs = regression.parts(basis, others, graded.nearest(others.places), explained=False)
        return cls(
            regression, Calibration.fit(fit.unseen, graded.grades, outputs.sum(axis=1), scale)
        )

    def estimates(
        self, basis: Basis, essays: Essays, nearest: Nearest, scale: Scale, *, explained: bool
    ) -> Estimates:
        parts = self.regression.parts(basis, essays, nearest, explained=explained)
        return self.calibration.estimates(parts, scale)
