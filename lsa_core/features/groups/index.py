"""One fixed sum of the measures that go with quality on any assignment.

Twenty grades are too few to weigh fifty measures, but enough to learn how much this sum matters.
With fewer still, it is taken to matter about as much as it usually does.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.group import FeatureGroup
from lsa_core.features.measures import ERROR_RATE
from lsa_core.features.observations import Observations
from lsa_core.features.parts import STYLE
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored

WEIGHTS = {
    "phrasings": 2.0,
    "letters": 1.0,
    "information": 1.0,
    "uncommon words": 1.0,
    "topic words": 1.0,
    "long words": 0.5,
    "commonness": -0.5,
    "share of given words": -0.5,
    "sentences": 1.0,
    "familiar pairs": 0.5,
    "commas": 0.5,
    "misspellings": -0.4,
    ERROR_RATE: -1.0,
}
# What the class's better-written essays talk about is a first guess at good content, and needs no
# grades. It is only a guess, so it counts for this much beside the sum itself.
TOPIC_SHARE = 0.3
# Grades of essays follow the index more closely than this, and those of short answers less.
_USUAL_SLOPE = 0.7


def index_weights(essays: Observations, style: StyleVectorizer) -> Vector:
    """A weight for each measure, such that the sum has a deviation of one over the class."""
    weights = np.array([WEIGHTS.get(name, 0.0) for name in style.measure_names])
    return weights / max((essays.measures @ weights).std(), 1e-6)


@dataclass(frozen=True)
class QualityIndex(FeatureGroup):
    name = "index"
    prior = 0.5
    part = STYLE

    measure_weights: Vector = stored("measure_weights")
    # The direction in meaning along which the sum rises.
    topic_direction: Vector = stored("topic_direction")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        weights = index_weights(essays, style)
        meaning = essays.meaning - essays.meaning.mean(axis=0)
        scatter = meaning.T @ meaning + np.eye(meaning.shape[1])
        direction = np.linalg.solve(scatter, meaning.T @ (essays.measures @ weights))
        return cls(weights, TOPIC_SHARE * direction)

    @property
    def slope(self) -> float:
        return _USUAL_SLOPE

    def features(self, essays: Observations) -> Matrix:
        index = essays.measures @ self.measure_weights + essays.meaning @ self.topic_direction
        return index[..., None]
