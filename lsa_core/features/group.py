"""What a group of features must provide. Each group is one module in `groups`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Matrix, Vector
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored
from lsa_core.regression.curves import Curves


@dataclass(frozen=True)
class FeatureGroup(ABC):
    """A dataclass whose `stored` fields are what it learns from a class's essays."""

    # Model files know the group by this. Other features need another name.
    name: ClassVar[str]
    # The share of the grades' variance that the group explains before any grade is seen.
    prior: ClassVar[float]
    # Where its effect shows in an explanation: one of PARTS, or STYLE for a group that reads the
    # measures. Its `output` then gets several variants of them, stacked along a first axis.
    part: ClassVar[str]
    # Whether more of it must never earn more. If the grades say that it does, it is left out.
    only_costs: ClassVar[bool] = False
    # Whether an explanation says what each key point adds through it. See `by_point`.
    is_explained_by_point: ClassVar[bool] = False

    @classmethod
    def fit(cls, essays: Observations, style: StyleVectorizer) -> Self:
        """Learn from a class's essays, without their grades. `style` is what read them."""
        return cls()

    @abstractmethod
    def features(self, essays: Observations) -> Matrix | sparse.csr_array:
        """A row for each essay, on any scale: the regression rescales each block of columns."""

    @property
    def slope(self) -> float:
        """For a group of one column: its weight's prior mean, about which `prior` is the variance.

        It is in deviations of the grades, for one deviation of the feature.
        """
        return 0.0

    def slopes(self, blocks: int) -> list[float]:
        """The `slope` of each of its blocks."""
        return [self.slope] * blocks

    def blocks(self, width: int) -> list[tuple[int, float]]:
        """The width of each run of columns with a variance of its own, and its share of `prior`."""
        return [(width, 1.0)]

    def folded(self, weights: Vector) -> Vector:
        """The features' weights, in the form that `output` takes and model files keep."""
        return weights

    def output(self, essays: Observations, weights: Vector) -> Vector:
        """What the group adds to each essay's score."""
        return self.features(essays) @ weights

    def by_point(self, essays: Observations, weights: Vector) -> Matrix:
        """What each key point (column) adds to each essay's output. Most groups have no columns."""
        return np.zeros((len(essays), 0))


@dataclass(frozen=True)
class CurvesGroup(FeatureGroup):
    """Smooth functions of some coordinates of an essay."""

    curves: Curves = stored("curves")

    @abstractmethod
    def coordinates(self, essays: Observations) -> Matrix: ...

    def features(self, essays: Observations) -> Matrix:
        return self.curves.features(self.coordinates(essays))

    def folded(self, weights: Vector) -> Vector:
        # Whitening the weights once is far quicker than whitening every essay.
        return self.curves.whitening @ weights

    def output(self, essays: Observations, weights: Vector) -> Vector:
        return self.curves.kernel(self.coordinates(essays)) @ weights
