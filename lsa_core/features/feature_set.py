"""A method's groups of features, side by side in one regression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.features.group import FeatureGroup
from lsa_core.features.observations import Observations
from lsa_core.features.style import StyleVectorizer
from lsa_core.model_file import stored
from lsa_core.regression.ridge import Design, column_variances

# The share of the grades' variance that no feature explains, before any grade is seen. Two people
# who grade the same essays correlate at about 0.75.
NOISE_PRIOR = 0.25
# A block that hardly varies in the class must not be magnified into a signal.
_LEAST_VARIANCE = 1e-3


@dataclass(frozen=True)
class Blocks:
    """Runs of columns that share a variance. Each field has an entry for each run, in order."""

    groups: list[str] = stored("groups")
    widths: Indices = stored("widths")
    # Summed over the columns, before they are scaled.
    variances: Vector = stored("variances")
    priors: Vector = stored("priors")

    def columns(self, group: str) -> Indices:
        return np.flatnonzero(np.repeat(np.equal(self.groups, group), self.widths))


@dataclass(frozen=True)
class FeatureSet:
    """The groups with dense features come first."""

    groups: Sequence[FeatureGroup]
    blocks: Blocks
    # The part of an explanation that each measure belongs to.
    measure_parts: Sequence[str]
    # The measures of the essay whose score is the baseline of every explanation.
    reference: Vector
    # These two bear only on training, so model files do without them. See `emphasis`.
    slope_factors: Mapping[str, float] = field(default_factory=dict)
    shortness: float = 0.0

    @classmethod
    def of(
        cls, groups: Sequence[FeatureGroup], essays: Observations, style: StyleVectorizer
    ) -> Self:
        """Scale each block of these groups to a variance of one in a class's essays."""
        found = [(group, group.features(essays)) for group in groups]
        found.sort(key=lambda each: sparse.issparse(each[1]))
        rows = []
        for group, features in found:
            variances, start = column_variances(features), 0
            for width, share in group.blocks(len(variances)):
                variance = max(variances[start : start + width].sum(), _LEAST_VARIANCE)
                rows.append((group.name, width, variance, share * group.prior))
                start += width
        names, *numbers = zip(*rows, strict=True)
        blocks = Blocks(list(names), *map(np.array, numbers))
        return cls([group for group, _ in found], blocks, style.measure_parts, style.reference)

    def with_priors(self, factors: Mapping[str, float]) -> Self:
        """The same features, with the priors of the named groups multiplied by these factors."""
        priors = self.blocks.priors * [factors.get(name, 1.0) for name in self.blocks.groups]
        return replace(self, blocks=replace(self.blocks, priors=priors))

    def expected_weights(self) -> Vector:
        """The prior mean of each column's weight, in deviations of the grades."""
        slopes = (group.slopes(self.blocks.groups.count(group.name)) for group in self.groups)
        factors = [self.slope_factors.get(name, 1.0) for name in self.blocks.groups]
        of_blocks = np.concatenate(list(slopes)) * factors
        # A group with no prior is left out altogether.
        of_blocks *= (self.blocks.priors > 0) / np.sqrt(self.blocks.variances)
        return np.repeat(of_blocks, self.blocks.widths)

    def at_reference(self, essays: Observations) -> Observations:
        """The essays with the reference's measures, of which one row stands for them all."""
        return replace(essays, measures=self.reference[None])

    def rewarded_faults(self, weights: Vector) -> list[str]:
        """The groups that may only cost, and that these weights of the design's columns reward."""
        costs = (group.name for group in self.groups if group.only_costs)
        return [name for name in costs if (weights[self.blocks.columns(name)] > 0).any()]

    def design(self, essays: Observations) -> Design:
        found = [group.features(essays) for group in self.groups]
        dense: list[Matrix] = [each for each in found if not sparse.issparse(each)]
        # Only the wording is sparse.
        (ngrams,) = found[len(dense) :]
        scales = np.repeat(self.blocks.variances**-0.5, self.blocks.widths)
        return Design(np.hstack(dense, dtype=np.float32), ngrams, scales)

    def folded(self, weights: Vector) -> dict[str, Vector]:
        """The weights of the design's columns, by the name of their group."""
        return {
            group.name: group.folded(weights[self.blocks.columns(group.name)])
            for group in self.groups
        }
