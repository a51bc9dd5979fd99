"""From evidence on single words to stretches of sentences."""

import numpy as np

from lsa_core.arrays import Indices, Mask, Matrix, Vector
from lsa_core.text.word_stream import WordStream

# Evidence is summed in whole hundredths, so that an essay's result is the same in any batch.
_UNIT = 100
# More than any one text's evidence can add up to.
_NEW_TEXT = 2**40


def by_piece(stream: WordStream, evidence: Matrix) -> Indices:
    """Sum each row of evidence over the words of each piece."""
    return np.add.reduceat(np.rint(evidence * _UNIT).astype(np.int64), stream.pieces, axis=1)


def strongest(stream: WordStream, pieces: Indices) -> Matrix:
    """For each row and text, the greatest sum of evidence over consecutive pieces."""
    texts = stream.text[stream.pieces]
    # The steep drop keeps a running minimum from reaching back into the text before.
    totals = np.cumsum(pieces, axis=1) - texts * _NEW_TEXT
    gains = totals - np.minimum.accumulate(totals - pieces, axis=1)
    best = np.zeros((len(pieces), len(stream.sizes)))
    worded = stream.sizes > 0
    firsts = stream.pieces.searchsorted(stream.bounds[:-1][worded])
    best[:, worded] = np.maximum.reduceat(gains, firsts, axis=1).clip(min=0) / _UNIT
    return best


def stretches(stream: WordStream, pieces: Indices, thresholds: Vector, among: Mask) -> Mask:
    """The pieces in stretches that outweigh their row's cost, `among` some rows and texts."""
    chosen = np.zeros(pieces.shape, bool)
    bounds = stream.pieces.searchsorted(stream.bounds)
    for row, text in np.argwhere(among):
        span = slice(bounds[text], bounds[text + 1])
        chosen[row, span] = viterbi(pieces[row, span].tolist(), float(thresholds[row]) * _UNIT)
    return chosen


def viterbi(evidence: list[int], cost: float) -> list[bool]:
    """The stretches with the greatest total evidence, less `cost` for each stretch."""
    # How far the best path that ends inside a stretch is ahead of the best that ends outside.
    margin, margins = -cost, []
    for value in evidence:
        margin = min(max(margin, -cost), 0) + value
        margins.append(margin)
    inside, path = False, []
    for margin in reversed(margins):
        inside = margin > (-cost if inside else 0)
        path.append(inside)
    return path[::-1]
