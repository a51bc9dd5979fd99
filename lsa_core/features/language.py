"""What the language model makes of the text that counts in each essay."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.neural.encoder import WIDTH
from lsa_core.progress import Progress, silent
from lsa_core.proofreading.reading import Reading, read

# Readings that have been kept, by the very text that was read.
Readings = Mapping[str, Reading]
NO_READINGS: Readings = MappingProxyType({})
Spans = Sequence[tuple[int, int]]

# A word that is less likely than this to be wrong is as good as any.
_LEAST_DOUBT = 0.01
# A very short answer is drawn towards an ordinary rate, as if it had so many more ordinary words.
_MORE_WORDS, _ORDINARY_RATE = 10, -3.3
# A reading is far larger than what is taken from it, so only so many are held at once.
_TEXTS_AT_ONCE = 64


@dataclass(frozen=True)
class Language:
    """Each field has a row for each essay."""

    # The mean logarithm of each word's or sign's probability of being wrong. Unlike a count of the
    # sure errors, this also sees wording that is merely awkward.
    error_rate: Vector
    # The mean of its words' vectors.
    vectors: Matrix

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        left_out: Sequence[Spans],
        kept: Readings,
        progress: Progress = silent,
    ) -> Self:
        """Of the texts as they were given, less the stretches that are `left_out` of each."""
        found = cls(np.zeros(len(texts)), np.zeros((len(texts), WIDTH), np.float32))
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Reading the language", start / len(texts))
            some = texts[start : start + _TEXTS_AT_ONCE]
            readings = completed(kept, some)
            for row, text in enumerate(some, start):
                found.error_rate[row], found.vectors[row] = _summed(readings[text], left_out[row])
        return found


def completed(kept: Readings, texts: Sequence[str]) -> Readings:
    """The kept readings, and a new one for each of these texts that has none."""
    unread = [text for text in dict.fromkeys(texts) if text not in kept]
    new = dict(zip(unread, read(unread, correct=False), strict=True))
    return ChainMap(new, kept)  # type: ignore[arg-type]


def _summed(reading: Reading, left_out: Spans) -> tuple[float, Vector]:
    starts = reading.tokens[:, 0]
    counts = np.ones(len(starts), bool)
    for span in left_out:
        counts[slice(*starts.searchsorted(span))] = False
    errors = np.log(reading.doubts[counts].astype(float) + _LEAST_DOUBT).sum()
    sentence = reading.sentences[:, 0].searchsorted(starts[counts], side="right") - 1
    shares = np.bincount(sentence, minlength=len(reading.sentences)) / max(len(sentence), 1)
    rate = (errors + _MORE_WORDS * _ORDINARY_RATE) / (len(sentence) + _MORE_WORDS)
    return rate, shares @ reading.vectors
