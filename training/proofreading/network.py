"""Fitting the tagger's layers by Adam, to labels that may each allow several edits."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Mask, Matrix, ranges
from lsa_core.proofreading.tagger import affine, softmax, with_neighbours
from training.proofreading.examples import STEPS_IN_A_DEVIATION, Examples

HIDDEN = 256
SENTENCES_IN_A_STEP = 32
DECAY, DROPOUT = 0.05, 0.1


def untrained_layers(width: int, edits: int) -> list[Matrix]:
    chance = np.random.default_rng(0)
    shapes = [(width, HIDDEN), (3 * HIDDEN, HIDDEN), (HIDDEN, edits)]
    layers = [chance.normal(0, 0.5 / a**0.5, (a + 1, b)).astype(np.float32) for a, b in shapes]
    layers[-1][-1, 0] = 7  # Nearly every word is to be kept.
    return layers


def fitted(start: Sequence[Matrix], examples: Examples, passes: int, rate: float) -> list[Matrix]:
    chance = np.random.default_rng(0)
    layers = [layer.copy() for layer in start]
    order = np.concatenate([chance.permutation(len(examples.lengths)) for _ in range(passes)])
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    starts = np.cumsum(examples.lengths) - examples.lengths
    batches = np.array_split(order, len(order) // SENTENCES_IN_A_STEP)
    for step, batch in enumerate(batches, 1):
        rows, _ = ranges(starts[batch], examples.lengths[batch])
        vectors = examples.vectors[rows].astype(np.float32) / STEPS_IN_A_DEVIATION
        allowed = np.unpackbits(examples.allowed[rows], axis=1, count=layers[-1].shape[1]) > 0
        slopes = gradients(layers, vectors, examples.lengths[batch].tolist(), allowed, chance)
        pace = rate * min(20 * step / len(batches), 1 - step / len(batches))
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            layer[:-1] *= 1 - pace * DECAY
            layer -= pace * mean / (np.sqrt(square) + 1e-7)
    return layers


def gradients(
    layers: Sequence[Matrix],
    vectors: Matrix,
    lengths: list[int],
    allowed: Mask,
    chance: np.random.Generator,
) -> list[Matrix]:
    """Of the mean of −log(the probability of the allowed edits), for each layer."""
    first, second, last = layers
    kept = (chance.random((len(vectors), HIDDEN), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
    own = affine(vectors, first).clip(min=0) * kept
    beside = with_neighbours(own, lengths)
    around = affine(beside, second).clip(min=0)
    probabilities = softmax(affine(own + around, last))
    right = (probabilities + 1e-20) * allowed

    at_out = (probabilities - right / right.sum(axis=1, keepdims=True)) / len(vectors)
    at_sum = at_out @ last[:-1].T
    at_around = at_sum * (around > 0)
    as_before, as_own, as_after = np.split(at_around @ second[:-1].T, 3, axis=1)
    # A word is the one before its successor, and the one after its predecessor.
    from_next = with_neighbours(as_before, lengths)[:, -HIDDEN:]
    from_previous = with_neighbours(as_after, lengths)[:, :HIDDEN]
    at_own = (at_sum + as_own + from_next + from_previous) * (own > 0) * kept
    steps = ((vectors, at_own), (beside, at_around), (own + around, at_out))
    return [np.vstack([inputs.T @ slope, slope.sum(axis=0)]) for inputs, slope in steps]
