"""Evidence that words stand in no order.

In sentences, some neighbours are far more common than chance makes them and others never occur.
The evidence is minus the log of that ratio. Few essays hold few pairs, so the ratio for two words
is shrunk towards the ratio for their classes: a function word is a class of its own, and other
words are classed by their ending. Nothing here is particular to one language.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Vector
from lsa_core.screening.hashing import Hashes, Tally, joined, seen_before
from lsa_core.screening.vocabulary import Reading

_SENTENCE_START = np.uint64(1)
_CONTENT_WORD = np.uint64(2)
_FIRST_ENDING = 3
# How many sightings of a pair the coarser estimate is worth.
_SHRINKAGE = (1.0, 2.0, 1.0)
_STRONGEST = 3.0


@dataclass(frozen=True)
class Level:
    """Counts of neighbouring pairs at one level of detail."""

    pairs: Tally
    lefts: Tally
    rights: Tally
    total: int

    @classmethod
    def of(cls, left: Hashes, right: Hashes) -> Self:
        return cls(Tally.of(joined(left, right)), Tally.of(left), Tally.of(right), len(left))

    def ratio(self, left: Hashes, right: Hashes, own: Mask, prior: Vector, weight: float) -> Vector:
        """The posterior mean of seen over expected, under a gamma prior."""
        seen, lefts, rights = (
            np.maximum(counts - own, 0.0)
            for counts in (self.pairs[joined(left, right)], self.lefts[left], self.rights[right])
        )
        return (seen + weight) / (lefts * rights / max(self.total, 1) + weight / prior)


@dataclass(frozen=True)
class Order:
    coarse: Level
    endings: Level
    words: Level

    @classmethod
    def fit(cls, reading: Reading, fresh: Mask) -> Self:
        views = _views(reading)
        # A pair counts once for each essay, so that leaving an essay out is subtracting one.
        pairs = reading.stream.within_text(joined(*views[-1]))
        counted = np.flatnonzero(fresh)[~seen_before(pairs[fresh])]
        return cls(*(Level.of(left[counted], right[counted]) for left, right in views))

    def against(self, reading: Reading) -> Vector:
        ratio = np.ones(len(reading.stream))
        levels = self.coarse, self.endings, self.words
        for level, pair, weight in zip(levels, _views(reading), _SHRINKAGE, strict=True):
            ratio = level.ratio(*pair, reading.own, ratio, weight)
        return np.clip(-np.log(ratio), -_STRONGEST, _STRONGEST)


def _views(reading: Reading) -> list[tuple[Hashes, Hashes]]:
    """Each word and the one before it, from the coarsest level to the finest."""
    stream = reading.stream
    views = (
        np.where(reading.is_function_word, stream.hashes, _CONTENT_WORD),
        np.where(reading.is_function_word, stream.hashes, stream.ending + _FIRST_ENDING),
        stream.hashes,
    )
    return [
        (np.where(stream.opens_sentence, _SENTENCE_START, np.roll(view, 1)), view) for view in views
    ]
