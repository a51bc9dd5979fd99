from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices
from lsa_core.scoring.neighbours import Places
from lsa_core.scoring.style import Styles


@dataclass(frozen=True)
class Essays:
    """Essays as the methods see them."""

    places: Places
    styles: Styles

    @classmethod
    def without_style(cls, places: Places) -> Self:
        """For the classic method, which looks at none."""
        return cls(places, Styles(np.zeros((len(places), 0)), sparse.csr_array((len(places), 0))))

    def take(self, rows: Indices) -> "Essays":
        return Essays(self.places.take(rows), self.styles.take(rows))
