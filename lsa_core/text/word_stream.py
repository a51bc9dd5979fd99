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
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from lsa_core.arrays import Indices, Mask, Vector, ranges
from lsa_core.text.hashing import Hashes, changes, joined, run_hashes, run_lengths, scrambled
from lsa_core.text.sentence_ends import sentence_ends
from lsa_core.text.word_rule import ACCENT, LETTER_OR_DIGIT, SOUTHEAST_ASIAN
from lsa_core.threads import on_two_cores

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


class _Words(NamedTuple):
    """Each field has an entry for each word. Places are in the texts as `_end_to_end` has them."""

    starts: Indices
    ends: Indices
    letters: Indices
    hashes: Hashes
    stems: Hashes
    # Its last two letters, as a number.
    ending: Indices
    # That of its first character.
    kind: Indices


def _end_to_end(texts: Sequence[str]) -> str:
    return "\n".join(["", *texts, ""])


def _read(texts: Sequence[str], offset: int) -> _Words:
    """The words of one block of texts, before which there are `offset` characters."""
    kind_of, folded = _tables()
    codes = np.frombuffer(_end_to_end(texts).encode("utf-32-le"), np.uint32)
    kinds = kind_of.take(codes, mode="clip")
    spelled, is_character = (kinds == _LETTER) | (kinds == _DIGIT), kinds == _CHARACTER
    apostrophes = np.flatnonzero(kinds == _APOSTROPHE)
    spelled[apostrophes] = spelled[apostrophes - 1] & spelled[apostrophes + 1]
    begins = is_character[1:] | (spelled[1:] & ~spelled[:-1])
    finishes = is_character[:-1] | (spelled[:-1] & ~spelled[1:])
    starts, ends = np.flatnonzero(begins) + 1, np.flatnonzero(finishes) + 1

    lengths, inner = ends - starts, apostrophes[spelled[apostrophes]]
    np.subtract.at(lengths, starts.searchsorted(inner) - 1, 1)
    letters = folded.take(codes.compress(kinds >= _LETTER))
    hashes, stems = run_hashes(letters, lengths, STEM_LETTERS)
    lasts = np.cumsum(lengths) - 1
    ending = letters[lasts] + 31 * letters[lasts - (lengths > 1)]
    return _Words(starts + offset, ends + offset, lengths, hashes, stems, ending, kinds[starts])


class WordStream:
    """The words of cleaned texts, end to end. Each array has one entry for each word."""

    def __init__(self, texts: Sequence[str]) -> None:
        offsets = np.cumsum([1, *(len(text) + 1 for text in texts)])
        # Reading takes some 40 bytes for each character, so it goes a block at a time.
        parts = on_two_cores(
            lambda block: _read(texts[block], offsets[block.start] - 1),
            list(blocks(texts)) or [slice(0, 0)],
        )
        words = _Words(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
        self.letters, self.ending = words.letters, words.ending
        self.hashes, self.stems = words.hashes, words.stems
        self.is_number, self.is_character = words.kind == _DIGIT, words.kind == _CHARACTER
        self.bounds = words.starts.searchsorted(offsets)
        self.sizes = np.diff(self.bounds)
        self.text = np.repeat(np.arange(len(texts)), self.sizes)
        before = np.repeat(offsets[:-1], self.sizes)
        self.starts, self.ends = words.starts - before, words.ends - before
        self._texts, self._joined_starts = texts, words.starts

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def opens_sentence(self) -> Mask:
        opens = np.zeros(len(self) + 1, bool)
        opens[self._joined_starts.searchsorted(sentence_ends(_end_to_end(self._texts)))] = True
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

    def sum_by_text(self, values: Vector | Indices | Mask, at: Indices | None = None) -> Vector:
        """`values` has an entry for each word, or for each of those `at` these rising places."""
        bounds = self.bounds if at is None else at.searchsorted(self.bounds)
        sums = np.add.reduceat(np.concatenate([values, [0.0]]), bounds)[:-1]
        # For an empty stretch, `reduceat` gives the value after it.
        return np.where(bounds[:-1] < bounds[1:], sums, 0)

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


def blocks(texts: Sequence[Sized], most: int = _BLOCK_CHARACTERS) -> Iterator[slice]:
    """Cut a batch into slices of `most` characters or so, which two cores can share equally."""
    total = sum(map(len, texts))
    share = total / (2 * ceil(total / most / 2)) if total > most else most
    start = characters = 0
    for index, text in enumerate(texts, 1):
        characters += len(text)
        if characters > share or index == len(texts):
            yield slice(start, index)
            start, characters = index, 0
