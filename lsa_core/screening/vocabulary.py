"""How common each word is in the language, in the class's essays and in the readings."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector
from lsa_core.model_file import stored
from lsa_core.text.frequency import word_list
from lsa_core.text.hashing import HashCounts, Hashes, distinct, find, seen_before
from lsa_core.text.word_stream import WordStream

# Words at least this frequent, about a hundred in English, carry grammar and no topic.
FUNCTION_WORD = 1e-3
# With no published list, a word that so many writers use is taken to be real.
_FEWEST_USERS = 3


@dataclass(frozen=True)
class Vocabulary:
    """Words by their stems. The other arrays end in a zero, for the id -1 of an unknown word."""

    words: Hashes = stored("words")
    frequency: Vector = stored("frequency")
    essays: Indices = stored("essays")
    given: Indices = stored("given")
    # Function words are numbered from 1, and all others are 0.
    function_word: Indices = stored("function_word")

    @classmethod
    def fit(cls, essays: WordStream, first_seen: Mask, given: WordStream, language: str) -> Self:
        """Count in how many essays each word is, leaving out sentences that were seen before."""
        hashes = essays.stems[first_seen]
        in_essays = HashCounts.of(
            hashes[~seen_before(essays.within_text(essays.stems)[first_seen])]
        )
        published = word_list(language)
        # A listed word may be several of ours, as in Chinese.
        listed = published.stems
        frequencies = published.frequencies / max(published.frequencies.sum(), 1)
        if not published.covers(essays.hashes[first_seen]):
            # No list suits this language or script, so the class's own usage stands in for one.
            listed = hashes[in_essays[hashes] >= _FEWEST_USERS]
            frequencies = np.full(len(listed), 1 / max(len(hashes), 1))
        words = distinct(np.concatenate([listed, hashes, given.stems]))
        size = len(words) + 1
        frequency = np.bincount(find(words, listed), frequencies, size).astype(np.float32)
        counts = np.zeros(size, np.int32)
        counts[find(words, in_essays.keys)] = in_essays.counts[:-1]
        in_given = np.bincount(find(words, given.stems), minlength=size).astype(np.int32)
        common = frequency >= FUNCTION_WORD
        ranks = (np.cumsum(common) * common).astype(np.int16)
        return cls(words, frequency, counts, in_given, ranks)


class WordStatistics:
    """What a vocabulary knows of each word of a stream.

    `in_training` marks the words that it was counted from, which are no evidence for themselves.
    """

    def __init__(self, stream: WordStream, vocabulary: Vocabulary, in_training: Mask) -> None:
        self.stream, self.in_training = stream, in_training
        self.ids = find(vocabulary.words, stream.stems)
        self.frequency = vocabulary.frequency[self.ids]
        self.essays = np.maximum(vocabulary.essays[self.ids] - in_training, 0)
        self.given = vocabulary.given[self.ids]
        self.function_word = vocabulary.function_word[self.ids]
        self.is_new = (self.essays == 0) & (self.given == 0) & ~stream.is_number
        self.is_no_word = self.is_new & (self.frequency == 0)
