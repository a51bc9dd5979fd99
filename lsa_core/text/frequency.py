"""How common a word is in its language at large."""

from collections.abc import Sequence
from functools import cache
from itertools import repeat

import numpy as np

from lsa_core.arrays import Vector

WORDFREQ_CODES = {"no": "nb", "tl": "fil", "bs": "sh", "hr": "sh", "sr": "sh"}


def rarities(words: Sequence[str], language: str) -> Vector:
    """−log10 of each word's frequency: 1.3 for "the" and 5 for "orbits".

    It is NaN for a word rarer than one in a million, and in a language with no word list.
    """
    return np.fromiter(map(_rarities(language).get, words, repeat(np.nan)), np.float32, len(words))


def content_weights(words: Sequence[str], language: str) -> Vector:
    """How much each word says of a text's subject: from 0 for "the" to 1 for "orbits"."""
    return np.nan_to_num((rarities(words, language) - 2.3) / 1.7, nan=1).clip(0, 1)


@cache
def _rarities(language: str) -> dict[str, float]:
    import wordfreq

    code = WORDFREQ_CODES.get(language, language)
    if code not in wordfreq.available_languages("small"):
        return {}
    # The words of band i have a frequency of 10^(−i / 100).
    bands = wordfreq.get_frequency_list(code, "small")
    return {word: number / 100 for number, band in enumerate(bands) for word in band}
