"""The essay's direction in the space. Only older model files have it: the curves do its work."""

from dataclasses import dataclass

from lsa_core.arrays import Matrix
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations


@dataclass(frozen=True)
class Meaning(FeatureGroup):
    name = "meaning"
    prior = 0.02
    part = "content"

    def features(self, essays: Observations) -> Matrix:
        return essays.meaning
