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

# In words. Shorter answers are graded more for what they say, and their error rates are noisy.
_ESSAY_LENGTH = 300
# Beyond what errors cost in the index: little for most graders, and much for those of learners.
_USUAL_SLOPE = -0.35


@dataclass(frozen=True)
class Errors(FeatureGroup):
    name = "errors"
    prior = 0.2
    part = STYLE
    only_costs = True

    column: int = stored("column")
    share_of_prior: float = stored("share_of_prior", missing=1.0)

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        share = min(style.typical_words / _ESSAY_LENGTH, 1) ** 2
        return cls(style.measure_names.index(ERROR_RATE), share)

    @property
    def slope(self) -> float:
        return _USUAL_SLOPE * self.share_of_prior

    def blocks(self, width: int) -> list[tuple[int, float]]:
        return [(width, self.share_of_prior)]

    def features(self, essays: Observations) -> Matrix:
        return essays.measures[..., [self.column]]
