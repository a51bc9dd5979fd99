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
from lsa_core.text.cleaning import clean

# Readings that have been kept, by the very text that was read.
Readings = Mapping[str, Reading]
NO_READINGS: Readings = MappingProxyType({})
Spans = Sequence[tuple[int, int]]

# A word that is less likely than this to be wrong is as good as any.
_LEAST_DOUBT = 0.01
# A very short answer is drawn towards an ordinary rate, as if it had so many more ordinary words.
_MORE_WORDS, _ORDINARY_RATE = 10, -3.3
# A sentence with more than this share of its words wrong does not show that they are understood.
_FAULTY_SHARE = 0.22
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
    # Its sentences that are thick with errors, cleaned.
    faulty: Sequence[str]

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        left_out: Sequence[Spans],
        kept: Readings,
        progress: Progress = silent,
    ) -> Self:
        """Of the texts as they were given, less the stretches that are `left_out` of each."""
        rates, vectors, faulty = np.zeros(len(texts)), np.zeros((len(texts), WIDTH), np.float32), []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Reading the language", start / len(texts))
            some = texts[start : start + _TEXTS_AT_ONCE]
            readings = completed(kept, some)
            for row, text in enumerate(some, start):
                counted = _CountedTokens(readings[text], left_out[row])
                rates[row], vectors[row] = counted.error_rate(), counted.mean_vector()
                faulty.append(clean(" ".join(text[a:b] for a, b in counted.faulty_stretches())))
        return cls(rates, vectors, faulty)


def completed(kept: Readings, texts: Sequence[str]) -> Readings:
    """The kept readings, and a new one for each of these texts that has none."""
    unread = [text for text in dict.fromkeys(texts) if text not in kept]
    new = dict(zip(unread, read(unread, correct=False), strict=True))
    return ChainMap(new, kept)  # type: ignore[arg-type]


class _CountedTokens:
    """The words and signs of a reading that lie outside the stretches that are left out."""

    def __init__(self, reading: Reading, left_out: Spans) -> None:
        counts = np.ones(len(reading.tokens), bool)
        for span in left_out:
            counts[slice(*reading.tokens[:, 0].searchsorted(span))] = False
        self._vectors, self._spans = reading.vectors, reading.tokens[counts]
        self._doubts = reading.doubts[counts].astype(float)
        self._sentence = reading.sentences[:, 0].searchsorted(self._spans[:, 0], side="right") - 1
        self._sizes = np.bincount(self._sentence, minlength=len(reading.sentences))

    def error_rate(self) -> float:
        total = np.log(self._doubts + _LEAST_DOUBT).sum() + _MORE_WORDS * _ORDINARY_RATE
        return float(total / (len(self._doubts) + _MORE_WORDS))

    def mean_vector(self) -> Vector:
        return self._sizes / max(len(self._doubts), 1) @ self._vectors

    def faulty_stretches(self) -> list[list[int]]:
        errors = np.bincount(self._sentence, self._doubts, len(self._sizes))
        return self._spans[(errors > _FAULTY_SHARE * self._sizes)[self._sentence]].tolist()
