"""A batch of texts as one array of hashed words that remember their place.

This is `word_rule` for screening and the measures, which read every word of every essay and must
point back into the text. So it works on code points and never makes a string of a word. Hashes
ignore case, accents and apostrophes.

Stored hashes fix three departures from the rule: a stray accent is a letter, a mark of a Southeast
Asian script is not, and neither is any character past U+FFFF.
"""

import unicodedata
from collections.abc import Iterator, Sequence, Sized
from functools import cache, cached_property
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from lsa_core.arrays import Indices, Mask, Vector, ranges
from lsa_core.text.hashing import Hashes, changes, joined, run_hashes, run_lengths, scrambled
from lsa_core.text.sentence_ends import sentence_ends
from lsa_core.text.word_rule import ACCENT, LETTER_OR_DIGIT, SOUTHEAST_ASIAN

LONGEST_PIECE = 30
# A crude stem that suits any language, and forgives a misspelled ending.
STEM_LETTERS = 6
_BLOCK_CHARACTERS = 400_000
# Thai, Lao, kana and Han are written without spaces: each character stands for a word.
_UNSPACED = ((0x0E00, 0x0F00), (0x3040, 0x3100), (0x3400, 0xA000))
# Marks in the unspaced scripts would pass for words of their own.
_IN_A_WORD = regex.compile(f"(?:[{LETTER_OR_DIGIT}]|(?![{SOUTHEAST_ASIAN}])[{ACCENT}])+")
_OTHER, _APOSTROPHE, _LETTER, _DIGIT, _CHARACTER = range(5)


@cache
def _tables() -> tuple[Indices, Indices]:
    """The kind of each code point, and its lower-case letter without accents."""
    folded = np.arange(0x10000, dtype=np.uint32)
    kinds = np.full(len(folded), _OTHER, np.uint8)
    for run in _IN_A_WORD.finditer(folded.tobytes().decode("utf-32-le", "surrogatepass")):
        kinds[run.start() : run.end()] = _LETTER
    for low, high in _UNSPACED:
        kinds[low:high][kinds[low:high] == _LETTER] = _CHARACTER
    kinds[ord("0") : ord("9") + 1] = _DIGIT
    kinds[ord("'")] = _APOSTROPHE
    for code in (*range(0x0590), *range(0x1E00, 0x2000)):
        folded[code] = ord(unicodedata.normalize("NFD", chr(code).lower())[0])
    return kinds, folded


class WordStream:
    """The words of cleaned texts, end to end. Each array has one entry for each word."""

    def __init__(self, texts: Sequence[str]) -> None:
        kind_of, folded = _tables()
        self._joined = "\n".join(["", *texts, ""])
        codes = np.frombuffer(self._joined.encode("utf-32-le"), np.uint32)
        kinds = kind_of.take(codes, mode="clip")
        spelled = (kinds == _LETTER) | (kinds == _DIGIT)
        apostrophes = np.flatnonzero(kinds == _APOSTROPHE)
        spelled[apostrophes] = spelled[apostrophes - 1] & spelled[apostrophes + 1]
        begins = (kinds == _CHARACTER)[1:] | (spelled[1:] & ~spelled[:-1])
        finishes = (kinds == _CHARACTER)[:-1] | (spelled[:-1] & ~spelled[1:])
        starts, ends = np.flatnonzero(begins) + 1, np.flatnonzero(finishes) + 1

        inner = apostrophes[spelled[apostrophes]]
        self.letters = ends - starts
        np.subtract.at(self.letters, starts.searchsorted(inner) - 1, 1)
        letters = folded.take(codes.compress(kinds >= _LETTER))
        lasts = np.cumsum(self.letters) - 1
        self.hashes, self.stems = run_hashes(letters, self.letters, STEM_LETTERS)
        self.ending = letters[lasts] + 31 * letters[lasts - (self.letters > 1)]
        self.is_number = kinds[starts] == _DIGIT
        self.is_character = kinds[starts] == _CHARACTER

        offsets = np.cumsum([1, *(len(text) + 1 for text in texts)])
        self.bounds = starts.searchsorted(offsets)
        self.sizes = np.diff(self.bounds)
        self.text = np.repeat(np.arange(len(texts)), self.sizes)
        self.starts, self.ends = starts - offsets[self.text], ends - offsets[self.text]
        self._joined_starts = starts

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def opens_sentence(self) -> Mask:
        opens = np.zeros(len(self) + 1, bool)
        opens[self._joined_starts.searchsorted(sentence_ends(self._joined))] = True
        return opens[:-1]

    @cached_property
    def pieces(self) -> Indices:
        """The first word of each piece: a sentence, or an equal part of a very long one."""
        firsts = np.flatnonzero(self.opens_sentence)
        lengths = run_lengths(firsts, len(self))
        parts = -(-lengths // LONGEST_PIECE)
        sentence, (part, _) = np.repeat(np.arange(len(parts)), parts), ranges(0 * parts, parts)
        return firsts[sentence] + part * lengths[sentence] // parts[sentence]

    @cached_property
    def piece_sizes(self) -> Indices:
        return run_lengths(self.pieces, len(self))

    @cached_property
    def piece_hashes(self) -> Hashes:
        return run_hashes(self.hashes, self.piece_sizes)[0]

    def by_word(self, of_pieces: Mask) -> Mask:
        return np.repeat(of_pieces, self.piece_sizes)

    def preceding(self, of_words: NDArray[Any]) -> NDArray[Any]:
        """For each word, the value of the one before it in its sentence, or zero."""
        return np.concatenate([of_words[-1:], of_words[:-1]]) * ~self.opens_sentence

    def sum_by_text(self, of_words: Vector | Indices | Mask) -> NDArray[Any]:
        totals = np.concatenate([[0], of_words.cumsum()])
        return totals[self.bounds[1:]] - totals[self.bounds[:-1]]

    def share_by_text(self, of_words: Vector | Mask) -> Vector:
        return self.sum_by_text(of_words) / np.maximum(self.sizes, 1)

    def within_text(self, hashes: Hashes, at: Indices | slice = slice(None)) -> Hashes:
        """Hashes that are equal only when they also come from the same text."""
        return joined(hashes, self.text[at].astype(np.uint64))

    def phrases(self, words: int) -> tuple[Hashes, Indices, Indices]:
        """Every phrase of so many words: its hash, its first word and the word after its last.

        A word of an unspaced script is about two characters, so its phrases are twice as long.
        """
        count = len(self)
        wide = self.is_character.any()
        padded = np.concatenate([self.hashes, np.zeros(2 * words, np.uint64)])
        hashes = self.hashes
        for step in range(1, 2 * words if wide else words):
            longer = joined(hashes, padded[step : step + count])
            hashes = longer if step < words else np.where(self.is_character, longer, hashes)
        afters = np.arange(count) + words * (1 + self.is_character)
        firsts = np.flatnonzero(afters <= self.bounds[1:][self.text])
        return scrambled(hashes[firsts]), firsts, afters[firsts]

    def covered(self, firsts: Indices, afters: Indices) -> Mask:
        """Which words lie in any of these phrases."""
        if not len(firsts):
            return np.zeros(len(self), bool)
        size = len(self) + 1
        depth = np.bincount(firsts, minlength=size) - np.bincount(afters, minlength=size)
        return np.cumsum(depth[:-1]) > 0

    def runs(self, marks: Indices | Mask) -> tuple[Indices, Indices]:
        """The first word, and the word after the last, of each run of one mark other than zero."""
        firsts = np.flatnonzero(changes(marks) | changes(self.text))
        afters = firsts + run_lengths(firsts, len(self))
        marked = marks[firsts] != 0
        return firsts[marked], afters[marked]


def blocks(texts: Sequence[Sized]) -> Iterator[slice]:
    """Cut a batch into slices small enough to stay in the processor's cache."""
    start = characters = 0
    for index, text in enumerate(texts, 1):
        characters += len(text)
        if characters >= _BLOCK_CHARACTERS or index == len(texts):
            yield slice(start, index)
            start, characters = index, 0
