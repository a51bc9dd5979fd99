from dataclasses import dataclass

import numpy as np

from lsa_core.arrays import Indices, Mask
from lsa_core.features.observations import Observations
from lsa_core.limits import FEWEST_GRADED_ESSAYS
from lsa_core.scoring.essay_points import EssayPoints


@dataclass(frozen=True)
class Essays:
    """Essays as the methods see them. The classic method needs only their points."""

    points: EssayPoints
    observations: Observations
    # A grade teaches nothing about a blank essay, or about the scraps that screening left of one.
    informative: Mask

    def training_rows(self) -> Indices:
        """The essays to learn from: the informative ones, unless there are hardly any."""
        enough = self.informative.sum() >= min(len(self.informative) / 2, FEWEST_GRADED_ESSAYS)
        return np.flatnonzero(self.informative | (not enough))

    def take(self, rows: Indices) -> "Essays":
        return Essays(self.points.take(rows), self.observations.take(rows), self.informative[rows])
