"""Smooth functions of all the measures, so that what one earns can depend on the others."""

from dataclasses import dataclass
from typing import Self

from lsa_core.arrays import Matrix
from lsa_core.features.group import CurvesGroup
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE
from lsa_core.features.style import StyleVectorizer
from lsa_core.regression.curves import Curves


@dataclass(frozen=True)
class MeasureCurves(CurvesGroup):
    name = "measure curves"
    prior = 0.045
    part = STYLE

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        # Many of the measures are noisy, so these curves are gentler than the others.
        return cls(Curves.fit(essays.measures, decay=0.25))

    def coordinates(self, essays: Observations) -> Matrix:
        return essays.measures
