"""How much a short answer has of what many classmates say: right answers are alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored

# Of the class. What half of it says comes from the question.
_LEAST_SHARE, _MOST_SHARE = 0.03, 0.5
# With fewer, an answer of the class would be credited for agreeing with itself.
_FEWEST_ANSWERS = 5
# Agreeing with the class is only a hint of being right, so it starts at a modest slope.
_USUAL_SLOPE = 0.3


@dataclass(frozen=True)
class CommonGround(FeatureGroup):
    name = "common ground"
    prior = 0.03
    part = "content"

    # The columns of the phrases and nearby words that count.
    columns: Indices = stored("columns")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        having = np.bincount(essays.ngrams.indices, minlength=essays.ngrams.shape[1])
        least = max(_LEAST_SHARE * len(essays), _FEWEST_ANSWERS)
        common = (having >= least) & (having < _MOST_SHARE * len(essays))
        # Runs of letters would count a long word many times over.
        common[: style.ngrams.widths[:2].sum()] = False
        return cls(np.flatnonzero(common))

    @property
    def slope(self) -> float:
        return _USUAL_SLOPE

    def features(self, essays: Observations) -> Matrix:
        return np.sqrt(np.diff(essays.ngrams[:, self.columns].indptr))[:, None]
