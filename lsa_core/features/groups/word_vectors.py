"""The mean of the language model's vectors for an essay's words, each read in its sentence."""

from dataclasses import dataclass

from lsa_core.arrays import Matrix
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations


@dataclass(frozen=True)
class WordVectors(FeatureGroup):
    name = "word vectors"
    prior = 0.02
    part = "content"

    def features(self, essays: Observations) -> Matrix:
        return essays.vectors
