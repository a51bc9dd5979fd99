"""What an answer has of the key. The grades decide how far each kind of signal is trusted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.features.group import FeatureGroup
from lsa_core.features.key_signals import COVERED, IMPLIED, MADE, KeyReader
from lsa_core.features.observations import Observations
from lsa_core.model_file import stored

# The prior and the usual slope of each block. The first four are sums over the points, by their
# worths: of the terms covered, of the square of that (half of two points is less than the whole of
# one), of the chance that the point is made, and of the chance that it is entailed. Then each point
# and each term has a weight of its own, as graders seldom follow their key to the letter.
_PRIORS = (0.03, 0.04, 0.03, 0.02, 0.02, 0.08)
_SLOPES = (0.27, 0.25, 0.22, 0.06, 0.0, 0.0)
_SUMS = 4


@dataclass(frozen=True)
class KeyPointFeatures(FeatureGroup):
    name = "key points"
    prior = sum(_PRIORS)
    part = "content"
    is_explained_by_point = True

    # Each point's share of the marks. A misconception's is negative.
    shares: Vector = stored("shares")
    # Whether each point (row) has each term.
    has_term: Mask = stored("has_term")
    # The class's mean signals, from which each point's effect is reckoned.
    usual_points: Matrix = stored("usual_points")
    usual_terms: Vector = stored("usual_terms")

    @classmethod
    def of(cls, reader: KeyReader, essays: Observations) -> Self:
        shares = reader.key.worths / reader.key.worths.clip(min=0).sum()
        usual = _signals(essays.key_points, shares).mean(axis=0)
        return cls(shares, reader.has_term, usual, essays.key_terms.mean(axis=0))

    def features(self, essays: Observations) -> Matrix:
        sums = _signals(essays.key_points, self.shares)[:, :, :_SUMS].sum(axis=1)
        return np.hstack([sums, essays.key_points[:, :, MADE], essays.key_terms])

    def blocks(self, width: int) -> list[tuple[int, float]]:
        widths = (*[1] * _SUMS, *self.has_term.shape)
        return [(each, prior / self.prior) for each, prior in zip(widths, _PRIORS, strict=True)]

    def slopes(self, blocks: int) -> list[float]:
        return list(_SLOPES)

    def by_point(self, essays: Observations, weights: Vector) -> Matrix:
        """What each point (column) adds to each essay's output, beside an average essay's."""
        of_sums, of_points, of_terms = np.split(weights, [_SUMS, _SUMS + len(self.shares)])
        signals = _signals(essays.key_points, self.shares) - self.usual_points
        shared_out = self.has_term / self.has_term.sum(axis=0)
        from_terms = (essays.key_terms - self.usual_terms) * of_terms @ shared_out.T
        return signals[:, :, :_SUMS] @ of_sums + signals[:, :, _SUMS] * of_points + from_terms


def _signals(points: Matrix, shares: Vector) -> Matrix:
    """For each essay and point: its part of each sum, and last the chance that it is made."""
    covered, made, implied = (points[:, :, signal] for signal in (COVERED, MADE, IMPLIED))
    # Right answers use a misconception's words too, so only saying it costs.
    earns = shares.clip(min=0)
    return np.dstack([earns * covered, earns * covered**2, shares * made, shares * implied, made])
