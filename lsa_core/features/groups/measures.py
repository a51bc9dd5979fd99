"""Each measure of style by itself. Only older model files have it: the curves do its work."""

from dataclasses import dataclass

from lsa_core.arrays import Matrix
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE


@dataclass(frozen=True)
class Measures(FeatureGroup):
    name = "measures"
    prior = 0.015
    part = STYLE

    def features(self, essays: Observations) -> Matrix:
        return essays.measures
