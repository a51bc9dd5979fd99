"""What is known of each word: how common it is in the language, and in the class's essays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Vector
from lsa_core.model_file import stored
from lsa_core.text.frequency import word_list
from lsa_core.text.hashing import HashCounts, Hashes, distinct, find, joined, seen_before
from lsa_core.text.word_stream import WordStream

# Frequencies are on the Zipf scale, the logarithm of uses in a billion words: "the" is near 8,
# "essay" near 4, and below 2 the lists hold more misspellings than words.
RAREST = 2.0
# A pair of words that so many other essays have is a familiar one.
FAMILIAR = 2


@dataclass(frozen=True)
class Lexicon:
    """`zipf` and `given` have an entry for each of `words`, and a last one for unknown words."""

    words: Hashes = stored("words")
    zipf: Vector = stored("zipf")
    # Whether the prompt or a domain text has the word.
    given: Mask = stored("given")
    essays: int = stored("essays")
    essays_with_stem: HashCounts = stored("essays_with_stem")
    essays_with_pair: HashCounts = stored("essays_with_pair")

    @classmethod
    def fit(cls, essays: WordStream, given: WordStream, language: str) -> Self:
        published = word_list(language)
        listed, frequencies = published.hashes, published.frequencies
        if not published.covers(essays.hashes):
            # The class's own usage stands in for a list.
            listed = np.concatenate([essays.hashes, given.hashes])
            frequencies = np.full(len(listed), 1 / max(len(listed), 1))
        words = distinct(np.concatenate([listed, given.hashes]))
        frequency = np.bincount(find(words, listed), frequencies, len(words) + 1)
        in_given = np.bincount(find(words, given.hashes), minlength=len(words) + 1) > 0
        return cls(
            words=words,
            zipf=np.log10((frequency * 1e9).clip(min=1)).astype(np.float32),
            given=in_given,
            essays=len(essays.sizes),
            essays_with_stem=_essays_with(essays.stems, essays),
            essays_with_pair=_essays_with(word_pairs(essays), essays),
        )


def word_pairs(stream: WordStream) -> Hashes:
    """Each word with the one before it in its sentence."""
    return joined(stream.preceding(stream.hashes), stream.hashes)


def _essays_with(hashes: Hashes, stream: WordStream) -> HashCounts:
    counts = HashCounts.of(hashes[~seen_before(stream.within_text(hashes))])
    kept = counts.counts >= FAMILIAR
    return HashCounts(counts.keys[kept[:-1]], np.pad(counts.counts[kept], (0, 1)))
