"""A smooth function of the index's sum, since more of a good thing earns less and less."""

from dataclasses import dataclass
from typing import Self

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.group import CurvesGroup
from lsa_core.features.groups.index import index_weights
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored
from lsa_core.regression.curves import Curves

# A curve in one dimension needs few.
_LANDMARKS = 40


@dataclass(frozen=True)
class IndexCurve(CurvesGroup):
    name = "index curve"
    prior = 0.02
    part = STYLE

    measure_weights: Vector = stored("measure_weights")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        weights = index_weights(essays, style)
        curves = Curves.fit(essays.measures @ weights[:, None], decay=0.5, landmarks=_LANDMARKS)
        return cls(curves, weights)

    def coordinates(self, essays: Observations) -> Matrix:
        return essays.measures @ self.measure_weights[:, None]
