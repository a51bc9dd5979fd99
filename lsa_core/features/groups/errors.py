"""The error rate by itself, since graders differ widely in how much it matters to them."""

from dataclasses import dataclass
from typing import Self

from lsa_core.arrays import Matrix
from lsa_core.features.group import FeatureGroup
from lsa_core.features.measures import ERROR_RATE
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored


@dataclass(frozen=True)
class Errors(FeatureGroup):
    name = "errors"
    prior = 0.2
    part = STYLE
    only_costs = True

    column: int = stored("column")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        return cls(style.measure_names.index(ERROR_RATE))

    def features(self, essays: Observations) -> Matrix:
        return essays.measures[..., [self.column]]
