"""How common each word is in the language, in the class's essays and in the readings."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector
from lsa_core.text.frequency import WORDFREQ_CODES
from lsa_core.text.hashing import Hashes, Tally, distinct, find, seen_before
from lsa_core.text.word_stream import WordStream

# Words at least this frequent, about a hundred in English, carry grammar and no topic.
FUNCTION_WORD = 1e-3
RAREST = 1e-7
_LISTED_SHARE = 0.6
_FEWEST_USERS = 3


@dataclass(frozen=True)
class Vocabulary:
    """Words by their stems. The other arrays end in a zero, for the id -1 of an unknown word."""

    words: Hashes
    frequency: Vector
    essays: Indices
    given: Indices
    # Function words are numbered from 1, and all others are 0.
    function_word: Indices

    @classmethod
    def fit(cls, essays: WordStream, fresh: Mask, given: WordStream, language: str) -> Self:
        """Count in how many essays each word is, among the `fresh` words."""
        hashes = essays.stems[fresh]
        in_essays = Tally.of(hashes[~seen_before(essays.within_text(essays.stems)[fresh])])
        listed, frequencies = _word_list(language)
        if (find(distinct(listed), hashes) >= 0).sum() < _LISTED_SHARE * len(hashes):
            # No list suits this language or script, so the class's own usage stands in for one.
            listed = hashes[in_essays[hashes] >= _FEWEST_USERS]
            frequencies = np.full(len(listed), 1 / len(hashes))
        words = distinct(np.concatenate([listed, hashes, given.stems]))
        size = len(words) + 1
        frequency = np.bincount(find(words, listed), frequencies, size).astype(np.float32)
        counts = np.zeros(size, np.int32)
        counts[find(words, in_essays.keys)] = in_essays.counts[:-1]
        in_given = np.bincount(find(words, given.stems), minlength=size).astype(np.int32)
        common = frequency >= FUNCTION_WORD
        ranks = (np.cumsum(common) * common).astype(np.int16)
        return cls(words, frequency, counts, in_given, ranks)


class Reading:
    """What a vocabulary knows of each word of a stream.

    `own` marks the words that the vocabulary was counted from. They are no evidence for themselves.
    """

    def __init__(self, stream: WordStream, vocabulary: Vocabulary, own: Mask) -> None:
        self.stream, self.own = stream, own
        self.ids = find(vocabulary.words, stream.stems)
        self.frequency = vocabulary.frequency[self.ids]
        self.essays = np.maximum(vocabulary.essays[self.ids] - own, 0)
        self.given = vocabulary.given[self.ids]
        self.function_word = vocabulary.function_word[self.ids]
        self.is_new = (self.essays == 0) & (self.given == 0) & ~stream.is_number
        self.is_no_word = self.is_new & (self.frequency == 0)


@cache
def _word_list(language: str) -> tuple[Hashes, Vector]:
    """The language's words with their frequencies, split as essays are."""
    # Imported here, as only training needs it and it is slow to load.
    import wordfreq

    language = WORDFREQ_CODES.get(language, language)
    listed = language in wordfreq.available_languages()
    # Band n holds the words whose frequency is n hundredths of a power of ten below one.
    bands = wordfreq.get_frequency_list(language)[: int(-100 * np.log10(RAREST))] if listed else []
    stream = WordStream([" ".join(band) for band in bands])
    frequencies = 10 ** (-stream.text / 100)
    # A listed word may be several of ours, as in Chinese.
    return stream.stems, frequencies / max(frequencies.sum(), 1)
