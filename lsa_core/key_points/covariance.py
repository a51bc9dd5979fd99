"""How much a teacher's tick on one answer tells about another: the Gaussian process's kernel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Matrix, Vector
from lsa_core.key_points.evidence import Records
from lsa_core.key_points.prior import Prior, signals

# Each is the variance of a part of the correction to the log-odds: that which all answers share,
# and that which stretches the prior.
SHARED, STRETCH = 0.5, 0.03
# That of answers with the same words, or nearly all the same words.
WORDS, SAME_WORDS = 3, 2
# That of answers which stand alike to the point: by their signals, by the entailment model's
# vector, and by both the vector and their words.
SIGNALS, MEANING, MEANING_AND_WORDS = 2, 2, 4
# An objection is a rule's guess, which two or three ticks should be able to overturn.
OBJECTION = 9


@dataclass(frozen=True)
class Placed:
    """Answers as the kernel sees them, for one point."""

    log_odds: Vector
    sketches: Matrix
    # These two are scaled so that two typical answers are at a squared distance of about 2.
    signals: Matrix
    vectors: Matrix
    neural: Mask
    objections: Indices

    @classmethod
    def of(cls, records: Records, log_odds: Vector, prior: Prior) -> Self:
        spreads, vectors = prior.weights["spreads"], records["vector"].astype(np.float32)
        return cls(
            log_odds.astype(np.float32),
            records["sketch"].astype(np.float32),
            signals(records, neural=True) / (spreads * np.float32(len(spreads) ** 0.5)),
            vectors / prior.weights["vector_spread"],
            records["neural"],
            records["objection"],
        )

    def covariance(self, others: "Placed") -> Matrix:
        words = self.sketches @ others.sketches.T
        total = SHARED + STRETCH * np.outer(self.log_odds, others.log_odds)
        total += words * (WORDS + SAME_WORDS * words * words)
        total += SIGNALS * np.exp(-_squared_distances(self.signals, others.signals) / 2)
        if self.neural.any() and others.neural.any():
            nearness = np.exp(-_squared_distances(self.vectors, others.vectors))
            nearness *= np.outer(self.neural, others.neural)
            total += nearness * (MEANING + MEANING_AND_WORDS * words)
        # A list shares its words with right answers, and must gain nothing from their ticks.
        total += OBJECTION * np.outer(self.objections > 0, others.objections > 0)
        return np.where(self.objections[:, None] == others.objections, total, 0).astype(float)


def _squared_distances(rows: Matrix, columns: Matrix) -> Matrix:
    squares = (rows * rows).sum(axis=1)[:, None] + (columns * columns).sum(axis=1)
    return (squares - 2 * rows @ columns.T).clip(min=0)
