"""The full method: a share of the classic neighbour term, and a regression on the features."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.feature_set import NOISE_PRIOR, FeatureSet
from lsa_core.model_file import stored
from lsa_core.regression.calibration import Calibration, Estimates
from lsa_core.regression.deviation import grade_deviation
from lsa_core.regression.ridge import Fit, fit_ridge
from lsa_core.scale import Scale
from lsa_core.scoring import trees
from lsa_core.scoring.classic import Classic, neighbour_term
from lsa_core.scoring.essay_points import FAMILY
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.explanation import GroupWeights, output_parts
from lsa_core.scoring.neighbours import Nearest
from lsa_core.scoring.trees import Trees

# How much of the classic method's neighbour term is kept. It is not learned beside the other
# weights: it is made of other essays' grades, so a regression could read their grades back from it.
NEIGHBOURS_SHARE = 0.15


@dataclass(frozen=True)
class FullRegression:
    weights: dict[str, GroupWeights] = stored("weights")
    neighbour_weight: float = stored("neighbour_weight")
    intercept: float = stored("intercept")
    # How far each graded essay's own grade moved its output.
    influence: Vector = stored("influence")
    trees: Trees = stored("trees", missing=trees.NONE)

    def parts(
        self, features: FeatureSet, essays: Essays, nearest: Nearest, *, explained: bool
    ) -> Matrix:
        """The baseline and each of PARTS, which add up to the regression's output."""
        parts = output_parts(features, self.weights, essays.observations, explained=explained)
        content = parts[:, 0]
        content += self.neighbour_weight * neighbour_term(nearest)
        content += self.trees.output(essays.observations) - self.trees.centre
        # A writer's own graded essay is taken back out, as far as this essay resembles it.
        content -= self.influence[nearest.own] * nearest.own_cosine.clip(0, 1) ** 2
        baseline = self.intercept + sum(each.centre for each in self.weights.values())
        baseline += self.trees.centre
        return np.column_stack([np.full(len(parts), baseline), parts])


@dataclass(frozen=True)
class Full:
    regression: FullRegression = stored("regression")
    calibration: Calibration = stored("calibration")

    @classmethod
    def fit(
        cls, features: FeatureSet, classic: Classic, graded: Essays, others: Essays, scale: Scale
    ) -> Self:
        rows = graded.training_rows()
        essays, grades = graded.take(rows), classic.graded.grades[rows]
        neighbour_weight = NEIGHBOURS_SHARE * classic.regression.slopes[0]
        from_neighbours = neighbour_weight * neighbour_term(classic.graded.nearest(essays.points))
        deviation = grade_deviation(grades, scale)
        fit = _regress(features, essays, grades - from_neighbours, deviation)
        if rewarded := features.rewarded_faults(fit.weights):
            without = features.with_priors(dict.fromkeys(rewarded, 0))
            fit = _regress(without, essays, grades - from_neighbours, deviation)
        grown, fit = trees.blend(features, essays, grades - from_neighbours, fit)
        folded = features.folded(fit.weights)
        at_reference = features.at_reference(essays.observations)
        weights = {
            group.name: GroupWeights.of(group, folded[group.name], at_reference)
            for group in features.groups
        }
        influence = np.zeros(len(graded.points))
        influence[rows] = fit.influence
        regression = FullRegression(weights, neighbour_weight, fit.intercept, influence, grown)
        nearest = classic.graded.nearest(others.points)
        outputs = regression.parts(features, others, nearest, explained=False).sum(axis=1)
        left_out = fit.left_out + from_neighbours
        return cls(regression, Calibration.fit(left_out, grades, outputs, scale))

    def estimates(
        self,
        features: FeatureSet,
        essays: Essays,
        nearest: Nearest,
        scale: Scale,
        *,
        explained: bool,
    ) -> Estimates:
        parts = self.regression.parts(features, essays, nearest, explained=explained)
        return self.calibration.estimates(parts, scale)


def _regress(features: FeatureSet, essays: Essays, targets: Vector, deviation: float) -> Fit:
    return fit_ridge(
        features.design(essays.observations),
        features.blocks.widths.tolist(),
        np.append(features.blocks.priors, NOISE_PRIOR),
        targets,
        essays.points.relations[:, FAMILY],
        deviation=deviation,
        expected=features.expected_weights(),
    )
