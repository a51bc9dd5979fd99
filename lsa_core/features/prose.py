"""A batch of essays read word by word, with the capitals and punctuation around each word."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Indices
from lsa_core.features.lexicon import Lexicon, word_pairs
from lsa_core.text.hashing import find, seen_before
from lsa_core.text.word_stream import WordStream

SPACE = ord(" ")
# Words above this on the Zipf scale are taken as well spelled.
WELL_KNOWN = 3.0


class Prose:
    """Each array has an entry for each word, but `codes` has one for each character."""

    def __init__(self, texts: Sequence[str], lexicon: Lexicon) -> None:
        self.stream = stream = WordStream(texts)
        self.texts, self.count = texts, len(texts)
        self.codes = np.frombuffer("  ".join([*texts, ""]).encode("utf-32-le"), np.uint32)
        self._offsets = np.cumsum([0, *(len(text) + 2 for text in texts)])
        offsets = self._offsets[stream.text]
        self.capital = np.strings.isupper(self.codes[stream.starts + offsets].view("U1"))
        self.ends = stream.ends + offsets
        self.following = np.where(stream.is_character, SPACE, self.codes[self.ends].clip(SPACE))
        self.pairs = word_pairs(stream)
        self.first_use = ~seen_before(stream.within_text(stream.hashes))
        entries = find(lexicon.words, stream.hashes)
        self.zipf, self.given = lexicon.zipf[entries].astype(float), lexicon.given[entries]

    def marks(self, kinds: Sequence[str]) -> list[Indices]:
        """For each kind of punctuation, how many of its characters each essay has."""
        table = np.zeros(0x10001, np.int8)
        for number, characters in enumerate(kinds, 1):
            table[list(map(ord, characters))] = number
        numbers = table.take(self.codes, mode="clip")
        places = np.flatnonzero(numbers)
        cells = (numbers[places] - 1).astype(int) * self.count
        cells += self._offsets.searchsorted(places, side="right") - 1
        return list(np.bincount(cells, minlength=len(kinds) * self.count).reshape(len(kinds), -1))
