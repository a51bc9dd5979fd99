"""How common a word is in its language at large."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, repeat

import numpy as np

from lsa_core.arrays import Vector, even_sample
from lsa_core.text.hashing import Hashes, find
from lsa_core.text.word_stream import WordStream

# Below this frequency the lists hold more misspellings than words.
RAREST = 1e-7
# Even a weak class has nine words in ten on its language's list, and one in another script none.
_LISTED_SHARE, _SAMPLE_WORDS = 0.6, 2000
# Where wordfreq's name for a language is not ours.
_WORDFREQ_CODES = {"no": "nb", "tl": "fil", "bs": "sh", "hr": "sh", "sr": "sh"}


@dataclass(frozen=True)
class WordList:
    """A language's words, split and hashed as essays are. A word may have several entries."""

    hashes: Hashes
    stems: Hashes
    frequencies: Vector

    def covers(self, words: Hashes) -> bool:
        """Whether the list is of use for these words. Serbian's is not, for Cyrillic ones."""
        sample = words[even_sample(len(words), _SAMPLE_WORDS)]
        listed = np.count_nonzero(find(self._sorted, sample) >= 0)
        return bool(listed > _LISTED_SHARE * len(sample))

    @cached_property
    def _sorted(self) -> Hashes:
        return np.sort(self.hashes)


@cache
def word_list(language: str) -> WordList:
    """The words down to RAREST. The list is empty for a language that has none."""
    bands = _bands(language, "best")[: round(-100 * np.log10(RAREST))]
    stream = WordStream([" ".join(band) for band in bands])
    return WordList(stream.hashes, stream.stems, 10 ** (-stream.text / 100))


def rarities(words: Sequence[str], language: str) -> Vector:
    """−log10 of each word's frequency: 1.3 for "the" and 5 for "orbits".

    It is NaN for a word rarer than one in a million, and in a language with no word list.
    """
    return np.fromiter(map(_rarities(language).get, words, repeat(np.nan)), np.float32, len(words))


def content_weights(words: Sequence[str], language: str) -> Vector:
    """How much each word says of a text's subject: from 0 for "the" to 1 for "orbits"."""
    return np.nan_to_num((rarities(words, language) - 2.3) / 1.7, nan=1).clip(0, 1)


def zipf(word: str, language: str) -> float:
    """log10 of a word's count in a billion words: 7.7 for "the", and 0 if it is not on the list."""
    return zipfs(language).get(word, 0)


def as_listed(word: str, language: str) -> str:
    """The word as its language's list would have it: folded, and perhaps in another script."""
    from langcodes import Language
    from wordfreq.preprocess import preprocess_text

    return str(preprocess_text(word, Language.get(_WORDFREQ_CODES.get(language, language))))


@cache
def zipfs(language: str) -> dict[str, float]:
    """The whole list, commonest first. Its rarer entries are as often misspellings as words."""
    bands = _bands(language, "best")
    return dict(chain.from_iterable(zip(band, repeat(9 - n / 100)) for n, band in enumerate(bands)))


@cache
def _rarities(language: str) -> dict[str, float]:
    bands = _bands(language, "small")
    return {word: number / 100 for number, band in enumerate(bands) for word in band}


def _bands(language: str, size: str) -> list[list[str]]:
    """The words of band n have a frequency of 10^(−n / 100)."""
    # Imported here, as it is slow to load and scoring does not need it.
    import wordfreq

    code = _WORDFREQ_CODES.get(language, language)
    listed = code in wordfreq.available_languages(size)
    return wordfreq.get_frequency_list(code, size) if listed else []
