"""What a model may do, decided from its agreement on essays that it had not seen graded."""

from enum import StrEnum

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.evaluation.agreement import Agreement

# The usual bar for an automated scorer (Williamson, Xi and Breyer, 2012).
READY_QWK = 0.70
# Agreement is called substantial only above this (Landis and Koch, 1977).
USABLE_QWK = 0.60
# Enough to come upon an order that luck gives once in a few thousand tries.
SHUFFLES = 20_000
# Luck is a risk of small sets, so larger ones get fewer shuffles for the same work.
SHUFFLED_GRADES = 2_500_000


class Verdict(StrEnum):
    READY = "ready"
    UNPROVEN = "unproven"
    NOT_USABLE = "not_usable"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


def decide(found: Agreement, lucky: bool) -> Verdict:
    if found.high < USABLE_QWK:
        return Verdict.NOT_USABLE
    if found.qwk >= READY_QWK and found.low > USABLE_QWK and not lucky:
        return Verdict.READY
    return Verdict.UNPROVEN


def could_be_luck(grades: Vector, scores: Vector) -> bool:
    """Whether any of many shuffles of the grades agrees with the scores as well as they do.

    Five passes and five fails fall into the right order once in 252 shuffles, and then agree
    perfectly. No 90% interval is strict enough to keep such a model from releasing grades.
    """
    shuffles = min(SHUFFLES, SHUFFLED_GRADES // len(grades))
    shuffled = np.random.default_rng(0).permuted(np.tile(grades, (shuffles, 1)), axis=1)
    # A shuffle keeps both means and variances, so QWK follows this product alone.
    centred = scores - scores.mean()
    return bool((shuffled @ centred).max() >= grades @ centred - 1e-9)
