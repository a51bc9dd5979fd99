"""A small network on the encoder's word vectors, which gives each word's chance of each edit.

`python -m training.proofreading` makes its weights, from correct prose that it damages.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lsa_core.arrays import Matrix

WEIGHTS = Path(__file__).with_name("weights") / "tagger.npz"


@dataclass(frozen=True)
class Tagger:
    # Each layer's matrix has its bias as the last row.
    own: Matrix
    around: Matrix
    out: Matrix

    def probabilities(self, vectors: Matrix, lengths: Sequence[int]) -> Matrix:
        """A row for each word of some sentences of these lengths, and a column for each edit."""
        own = affine(vectors, self.own).clip(min=0)
        around = affine(with_neighbours(own, lengths), self.around).clip(min=0)
        return softmax(affine(own + around, self.out))


@cache
def tagger() -> Tagger:
    with np.load(WEIGHTS) as stored:
        return Tagger(*(stored[name].astype(np.float32) for name in ("own", "around", "out")))


def with_neighbours(rows: Matrix, lengths: Sequence[int]) -> Matrix:
    """Each word's row between those of the words before and after it, or zeros at an end."""
    before, after, ends = np.roll(rows, 1, axis=0), np.roll(rows, -1, axis=0), np.cumsum(lengths)
    before[ends - lengths] = after[ends - 1] = 0
    return np.hstack([before, rows, after])


def affine(rows: Matrix, layer: Matrix) -> Matrix:
    return rows @ layer[:-1] + layer[-1]


def softmax(logits: Matrix) -> Matrix:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
