"""For short answers with many grades, trees take over a share of what wording and meaning say."""

from dataclasses import dataclass, replace

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE
from lsa_core.model_file import stored
from lsa_core.regression.forest import Forest
from lsa_core.regression.ridge import Fit
from lsa_core.scoring.essay_points import FAMILY
from lsa_core.scoring.essays import Essays

# The trees' share of what wording and meaning say. They err differently from the regression, so the
# two are blended. It shrinks to nothing as a class's answers grow into essays.
SHARE = 0.42
# With fewer grades, trees learn nothing that the regression has not.
FEWEST_GRADES = 100
# Of the meaning. Among more, the trees would seldom get to try a word.
_DIMENSIONS = 8


@dataclass(frozen=True)
class Trees:
    forest: Forest = stored("forest")
    share: float = stored("share")
    # The mean output for the graded essays.
    centre: float = stored("centre")

    def output(self, essays: Observations) -> Vector:
        return self.share * self.forest.outputs(_meaning(essays), essays.ngrams)


NONE = Trees(Forest.none(), 0.0, 0.0)


def blend(features: FeatureSet, graded: Essays, targets: Vector, fit: Fit) -> tuple[Trees, Fit]:
    """The trees, and the regression less the share that it gives up to them."""
    if not (share := SHARE * features.shortness) or len(targets) < FEWEST_GRADES:
        return NONE, fit
    essays, kept = graded.observations, np.zeros(len(fit.weights), bool)
    for group in features.groups:
        # These stay whole in the regression, where their effects can be explained.
        if group.part == STYLE or group.is_explained_by_point:
            kept[features.blocks.columns(group.name)] = True
    explained = features.design(essays).outputs(fit.weights * kept)
    forest, left_out = Forest.fit(
        _meaning(essays),
        essays.ngrams,
        targets - explained,
        targets - fit.left_out,
        graded.points.relations[:, FAMILY],
    )
    if not len(forest.roots):
        return NONE, fit
    outputs = forest.outputs(_meaning(essays), essays.ngrams)
    return Trees(forest, share, share * outputs.mean()), replace(
        fit,
        intercept=(1 - share) * fit.intercept,
        weights=np.where(kept, fit.weights, (1 - share) * fit.weights),
        left_out=(1 - share) * fit.left_out + share * (explained + left_out),
        influence=(1 - share) * fit.influence + share * (outputs - left_out),
    )


def _meaning(essays: Observations) -> Matrix:
    return essays.meaning[:, :_DIMENSIONS]
