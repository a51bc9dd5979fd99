from dataclasses import dataclass

import numpy as np

from lsa_core.arrays import Indices, Mask
from lsa_core.features.style import Styles
from lsa_core.limits import FEWEST_GRADED_ESSAYS
from lsa_core.scoring.neighbours import Places


@dataclass(frozen=True)
class Essays:
    """Essays as the methods see them."""

    places: Places
    styles: Styles
    # A grade teaches nothing about a blank essay, or about the scraps that screening left of one.
    instructive: Mask

    def lessons(self) -> Indices:
        """The essays to learn from: the instructive ones, unless there are hardly any."""
        enough = self.instructive.sum() >= min(len(self.instructive) / 2, FEWEST_GRADED_ESSAYS)
        return np.flatnonzero(self.instructive | (not enough))

    def take(self, rows: Indices) -> "Essays":
        if np.array_equal(rows, np.arange(len(self.places))):
            # A large class's n-grams are too many to copy for nothing.
            return self
        return Essays(self.places.take(rows), self.styles.take(rows), self.instructive[rows])
