"""Evidence that words stand in no order.

In sentences, some neighbours are far more common than chance makes them and others never occur.
The evidence is minus the log of that ratio. Few essays hold few pairs, so the ratio for two words
is shrunk towards the ratio for their classes: a function word is a class of its own, and other
words are classed by their ending. Nothing here is particular to one language.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector
from lsa_core.model_file import stored
from lsa_core.screening.vocabulary import Vocabulary, WordStatistics
from lsa_core.text.hashing import HashCounts, Hashes, halves, seen_before

# Endings are hashed into this many classes: a prime, and enough to keep the common ones apart.
_ENDINGS = 509
# How many sightings of a pair the coarser estimate is worth.
_SHRINKAGE = (1.0, 2.0, 1.0)
# No one pair may give more log odds than this, or a single slip would mark a sentence.
_STRONGEST = 3.0
# A table of every pair of so many classes takes 4 MB.
_MOST_IN_A_GRID = 1000


@dataclass(frozen=True)
class BigramCounts:
    """Counts of neighbouring pairs at one level of detail."""

    pairs: HashCounts = stored("pairs")
    lefts: Indices = stored("lefts")
    rights: Indices = stored("rights")
    total: int = stored("total")

    @classmethod
    def of(cls, left: Indices, right: Indices, classes: int) -> Self:
        lefts, rights = (np.bincount(side, minlength=classes) for side in (left, right))
        pairs = HashCounts.of(_pairs(left, right))
        return cls(pairs, lefts.astype(np.int32), rights.astype(np.int32), len(left))

    def ratio(
        self, left: Indices, right: Indices, own: Mask, prior: Vector, weight: float
    ) -> Vector:
        """The posterior mean of seen over expected, under a gamma prior."""
        seen, lefts, rights = (
            np.maximum(counts - own, 0.0)
            for counts in (self._seen(left, right), self.lefts[left], self.rights[right])
        )
        return (seen + weight) / (lefts * rights / max(self.total, 1) + weight / prior)

    def _seen(self, left: Indices, right: Indices) -> Indices:
        if len(self.lefts) > _MOST_IN_A_GRID:
            return self.pairs[_pairs(left, right)]
        return self._grid.take(left * len(self.lefts) + right)

    @cached_property
    def _grid(self) -> Indices:
        """The count of every possible pair, which is quicker to look up than to search for."""
        grid = np.zeros((len(self.lefts), len(self.rights)), np.int32)
        grid[halves(self.pairs.keys)] = self.pairs.counts[:-1]
        return grid


@dataclass(frozen=True)
class Order:
    coarse: BigramCounts = stored("coarse")
    endings: BigramCounts = stored("endings")
    words: BigramCounts = stored("words")

    @classmethod
    def fit(cls, usage: WordStatistics, first_seen: Mask, vocabulary: Vocabulary) -> Self:
        views = _bigram_classes(usage)
        # A pair counts once for each essay, so that leaving an essay out is subtracting one.
        pairs = usage.stream.within_text(_pairs(*views[-1]))
        counted = np.flatnonzero(first_seen)[~seen_before(pairs[first_seen])]
        classes = int(vocabulary.function_word.max()) + _ENDINGS + 2
        sizes = classes, classes, len(vocabulary.words) + 2
        return cls(
            *(
                BigramCounts.of(left[counted], right[counted], size)
                for (left, right), size in zip(views, sizes, strict=True)
            )
        )

    def log_odds(self, usage: WordStatistics) -> Vector:
        ratio: Vector = np.ones(len(usage.stream))
        levels = self.coarse, self.endings, self.words
        for level, pair, weight in zip(levels, _bigram_classes(usage), _SHRINKAGE, strict=True):
            ratio = level.ratio(*pair, usage.in_training, ratio, weight)
        return np.clip(-np.log(ratio), -_STRONGEST, _STRONGEST)


def _pairs(left: Indices, right: Indices) -> Hashes:
    return (left << 32 | right).view(np.uint64)


def _bigram_classes(usage: WordStatistics) -> list[tuple[Indices, Indices]]:
    """The class of each word and of the one before it, from the coarsest level to the finest."""
    stream, function_word = usage.stream, usage.function_word.astype(np.int64)
    views = (
        function_word + 1,
        np.where(function_word, function_word + _ENDINGS, stream.ending % _ENDINGS) + 1,
        usage.ids + 2,
    )
    # Class 0 is the start of a sentence.
    return [(stream.preceding(view), view) for view in views]
