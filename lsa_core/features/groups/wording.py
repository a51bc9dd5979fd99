"""The very words and letters of an essay, which decide a short factual answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Vector
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored

# The prior of each kind of n-gram: runs of letters, runs as typed, phrases, and nearby words.
_PRIORS = (0.025, 0.012, 0.015, 0.012)


@dataclass(frozen=True)
class Wording(FeatureGroup):
    name = "wording"
    prior = sum(_PRIORS)
    part = "content"

    widths: Indices = stored("widths")

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        return cls(style.ngrams.widths)

    def features(self, essays: Observations) -> sparse.csr_array:
        return essays.ngrams

    def blocks(self, width: int) -> list[tuple[int, float]]:
        shares = (prior / sum(_PRIORS) for prior in _PRIORS)
        return list(zip(self.widths.tolist(), shares, strict=True))

    def folded(self, weights: Vector) -> Vector:
        # Wider weights would make SciPy copy the whole sparse matrix.
        return weights.astype(np.float32)
