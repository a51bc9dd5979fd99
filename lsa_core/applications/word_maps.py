"""Words laid out on a line or a page, with the distances between them kept as well as may be."""

from collections.abc import Sequence

import numpy as np

from lsa_core.applications.similarity import directions, nearest_words
from lsa_core.arrays import Matrix
from lsa_core.errors import InputError
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.svd import truncated_svd

NEIGHBOURS = 20


def neighbourhood(space: SemanticSpace, word: str) -> list[str]:
    """The word, and then as many of its nearest words as a map has room for."""
    return [word, *(neighbour for neighbour, _ in nearest_words(space, word, NEIGHBOURS))]


def word_map(space: SemanticSpace, words: Sequence[str], dimensions: int = 2) -> Matrix:
    """A row of coordinates for each word, by classical multidimensional scaling."""
    if len(words) < 2:
        raise InputError("A map needs at least two words.")
    vectors = directions(space, words)
    vectors -= vectors.mean(axis=0)
    _, axes = truncated_svd(vectors, dimensions)
    return np.pad(vectors @ axes, ((0, 0), (0, dimensions - axes.shape[1])))
