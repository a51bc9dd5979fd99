"""The way in which a short answer's mean word vector differs from the class's, but not how far.

The mean of a few words' vectors lies far out merely because they are few.
"""

from dataclasses import dataclass
from typing import Self

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored
from lsa_core.space.cosine import unit_rows


@dataclass(frozen=True)
class WordDirections(FeatureGroup):
    name = "word directions"
    prior = 0.13
    part = "content"

    means: Vector = stored("means")
    deviations: Vector = stored("deviations")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        return cls(essays.vectors.mean(axis=0), essays.vectors.std(axis=0).clip(min=1e-6))

    def features(self, essays: Observations) -> Matrix:
        return unit_rows((essays.vectors - self.means) / self.deviations)
