import random

import numpy as np

from lsa_core.proofreading.edits import EDITS, KEEP
from lsa_core.proofreading.tagger import Tagger
from lsa_core.proofreading.tokens import sentences_of
from training.proofreading import network
from training.proofreading.damage import damaged


def test_the_gradients_are_the_slopes_of_the_loss(monkeypatch):
    monkeypatch.setattr(network, "DROPOUT", 0)
    chance, lengths = np.random.default_rng(0), [3, 1, 2]
    layers = [layer.astype(float) for layer in network.untrained_layers(5, 4)]
    vectors = chance.normal(size=(6, 5))
    allowed = np.eye(4, dtype=bool)[chance.integers(4, size=6)] | (chance.random((6, 4)) < 0.2)

    def loss(layers):
        return -np.log((Tagger(*layers).probabilities(vectors, lengths) * allowed).sum(1)).mean()

    slopes = network.gradients(layers, vectors, lengths, allowed, chance)
    for index, slope in enumerate(slopes):
        step = chance.normal(size=slope.shape) * 1e-7
        moved = [layer + step if at == index else layer for at, layer in enumerate(layers)]
        assert np.isclose(loss(moved) - loss(layers), (slope * step).sum(), rtol=1e-3, atol=0)


def test_a_sentence_is_labelled_wrong_just_when_it_was_damaged():
    text = "The students have written their essays in an hour, because it was easy. They left."
    first, second = sentences_of(text)
    chance, kinds = random.Random(0), set()
    for _ in range(300):
        words = damaged(first, second, chance, joining=0)
        edits = {edit for word in words for edit in word.mended_by} - {KEEP}
        assert bool(edits) == ([word.text for word in words] != [token.text for token in first])
        kinds |= edits
    assert len(kinds) > 15
    assert kinds <= set(EDITS)
