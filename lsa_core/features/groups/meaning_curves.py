"""Smooth functions of the meaning, so that a question can have several unlike good answers."""

from dataclasses import dataclass
from typing import Self

from lsa_core.arrays import Matrix
from lsa_core.features.group import CurvesGroup
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.regression.curves import Curves


@dataclass(frozen=True)
class MeaningCurves(CurvesGroup):
    name = "meaning curves"
    prior = 0.05
    part = "content"

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        return cls(Curves.fit(essays.meaning, decay=0.5))

    def coordinates(self, essays: Observations) -> Matrix:
        return essays.meaning
