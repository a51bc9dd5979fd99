"""Telling a point from the others of its key, with which it may share most of its words.

"You need to know how much vinegar" is not half of "You need to know the drying method".
"""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.key_points.evidence import Records
from lsa_core.key_points.meaning import ENTAILED

# The log-odds that are lost by a passage which has all of the shared terms and none of the others.
PENALTY = 4


def borrowed_credit(columns: Sequence[Records]) -> list[Vector]:
    """For each point, the log-odds that each answer owes to terms which other points have too."""
    everything = np.hstack([records["terms"] for records in columns])
    # Each answer's terms are set apart from every other answer's, so that one count serves all.
    keys = everything + (np.arange(len(everything), dtype=np.int64)[:, None] << 32)
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sharers = np.hsplit(counts[inverse].reshape(keys.shape), len(columns))
    borrowed = []
    for records, sharing in zip(columns, sharers, strict=True):
        weights = records["weights"].astype(float)
        gap = _recall(records, weights) - _recall(records, weights / sharing**2)
        # Where the model sees the point itself, the words hardly matter.
        borrowed.append(PENALTY * gap.clip(min=0) * (1 - records["meaning"][:, ENTAILED]))
    return borrowed


def _recall(records: Records, weights: np.ndarray) -> Vector:
    return (weights * records["used"]).sum(axis=1) / weights.sum(axis=1).clip(min=1e-9)
