"""Which passages an essay speaks of. Covered means mentioned, never that it is correct."""

import numpy as np

from lsa_core.applications.familiarity import familiarity
from lsa_core.applications.index import Index
from lsa_core.arrays import Vector
from lsa_core.text.words import Tokens, tokenize

# The essay is read through a sliding window of words, so its punctuation does not matter.
WINDOW = 30
STRIDE = 10
WINDOWS_AT_ONCE = 100
# Sections of one text share a subject, and it is their own terms that tell them apart.
WORD_MATCHING = 0.7
# One shared word may be chance. A match counts in full from this much shared weight.
FULL_SUPPORT = 5.0
# And in full where this much of the window is in the passages' own vocabulary.
ON_TOPIC = 0.6
# The match at which strength is one half, and a passage is covered.
ENOUGH = 0.15
COVERED = 0.5


def passage_strengths(index: Index, essay: str) -> Vector:
    """From 0 to 1, how plainly some stretch of the essay speaks of each indexed passage."""
    tokens = tokenize([essay])
    length = len(tokens.ids)
    starts = np.arange(0, max(length - WINDOW, 0) + STRIDE, STRIDE)
    strongest = np.zeros(len(index))
    for first in range(0, len(starts), WINDOWS_AT_ONCE):
        some = starts[first : first + WINDOWS_AT_ONCE]
        windows = tokens.stretches(some, np.minimum(WINDOW, length - some))
        strongest = np.maximum(strongest, _evidence(index, windows))
    return strongest / (strongest + ENOUGH)


def _evidence(index: Index, windows: Tokens) -> Vector:
    support = np.minimum(index.shared_weight(windows) / FULL_SUPPORT, 1)
    support *= np.minimum(familiarity(index.space, windows) / ON_TOPIC, 1)[:, np.newaxis]
    return (index.match(windows, WORD_MATCHING) * support).max(axis=0)
