"""The words that the engine sees: one text at a time, or a whole batch as arrays."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, filterfalse
from typing import TYPE_CHECKING

import numpy as np
import regex

from lsa_core.arrays import Indices, ranges
from lsa_core.errors import InputError
from lsa_core.text.chunks import numbered_chunks
from lsa_core.text.stems import stems
from lsa_core.text.word_rule import APOSTROPHES, CHINESE_AND_JAPANESE, SOUTHEAST_ASIAN, WORD

if TYPE_CHECKING:
    from scipy import sparse

_UNSPACED = regex.compile(rf"([{CHINESE_AND_JAPANESE}{SOUTHEAST_ASIAN}ー]+)")
_APOSTROPHE = regex.compile(f"[{APOSTROPHES}]")
# Invisible characters, and the dot that case folding leaves on a Turkish capital İ.
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}|(?<=i)\u0307")


def words(text: str) -> list[str]:
    """Case-folded runs of letters and digits. "Don't" is one word, and "well-known" two."""
    return WORD.findall(text.lower() if text.isascii() else _folded(text))


def _folded(text: str) -> str:
    """The text with one form of each letter, and with spaces between words in every script."""
    text = _UNSEEN.sub("", unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text)).casefold())
    pieces = _UNSPACED.split(text)
    pieces[1::2] = map(_with_spaces, pieces[1::2])
    return " ".join(pieces)


def _with_spaces(unspaced: str) -> str:
    # ICU is large, and most texts never need it.
    from icu4py.breakers import WordBreaker

    return " ".join(WordBreaker(unspaced, "und"))


@dataclass(frozen=True)
class Tokens:
    """A batch's words: those of text i are `words[j] for j in ids[bounds[i]:bounds[i + 1]]`."""

    words: list[str]
    ids: Indices
    bounds: Indices
    _stems: dict[str, list[str]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Indices:
        return np.diff(self.bounds)

    def stems(self, language: str | None) -> list[str]:
        """The stem of each of `words`, or the word itself if there is no language."""
        if language is None:
            return self.words
        if language not in self._stems:
            self._stems[language] = stems(self.words, language)
        return self._stems[language]

    def take(self, texts: Sequence[int] | Indices) -> "Tokens":
        """Some of the texts, with the same list of words."""
        chosen = np.asarray(texts, dtype=np.intp)
        return self.stretches(self.bounds[chosen], self.lengths[chosen])

    def stretches(self, starts: Indices, sizes: Indices) -> "Tokens":
        """New texts, each a run of `ids`."""
        positions, bounds = ranges(starts, sizes)
        return Tokens(self.words, self.ids[positions], bounds)

    def counts(self, columns: Indices | None = None, width: int = 0) -> "sparse.csr_array":
        """How often each text (row) has each word (column).

        With `columns`, word j is counted in `columns[j]` of `width`, or not at all if that is -1.
        """
        # SciPy is large, and a web server that only splits words never needs it.
        from scipy import sparse

        if columns is None:
            columns, width = np.arange(len(self.words)), len(self.words)
        # Unwanted words go to one more column, which is then cut off.
        indices = np.where(columns < 0, width, columns).astype(np.int32)[self.ids]
        ones = np.ones(len(indices), dtype=np.float32)
        bounds = self.bounds.astype(np.int32)
        by_text = sparse.csr_array((ones, indices, bounds), shape=(len(self), width + 1))
        # Transposing sorts in linear time, which repays a pass over the columns if words are many.
        counts = by_text.tocsc() if len(indices) > width else by_text
        counts.sum_duplicates()
        counts.resize(len(self), width)
        return counts.tocsr()


def as_texts(texts: Iterable[str]) -> list[str]:
    """A list of the texts, or a refusal that names what is not a text."""
    if isinstance(texts, str | bytes):
        raise InputError("A list of texts is needed, not a single one. Put it in a list: [text].")
    if isinstance(texts, Mapping | set | frozenset):
        raise InputError(f"A list of texts in order is needed, not a {type(texts).__name__}.")
    if getattr(texts, "ndim", 1) != 1:
        raise InputError("A list of texts is needed, not a table. Give the one column of texts.")
    listed = list(texts)
    for number, text in enumerate(listed, start=1):
        if not isinstance(text, str):
            raise InputError(f"Text {number} is not a string but of type {type(text).__name__}.")
    return listed


def tokenize(texts: Iterable[str] | Tokens) -> Tokens:
    """What `words` gives for each text, found by reading each distinct chunk only once."""
    if isinstance(texts, Tokens):
        return texts
    chunks, order, ends = numbered_chunks(as_texts(texts))
    # One call folds all that are not ASCII, since no chunk holds a line end and folding makes none.
    folded = iter(_folded("\n".join(filterfalse(str.isascii, chunks))).split("\n"))
    chunks = [chunk if chunk.isascii() else next(folded) for chunk in chunks]
    spelled: list[str] = []
    sizes = np.ones(len(chunks), np.int32)
    for number, chunk in enumerate(chunks):
        if chunk.isalnum():
            spelled.append(chunk)
        else:
            spelled += (found := WORD.findall(chunk))
            sizes[number] = len(found)
    word_ids: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(word_ids.__getitem__, spelled), np.int32, len(spelled))
    starts = np.cumsum(sizes, dtype=np.int32) - sizes
    positions, bounds = ranges(starts.take(order), sizes.take(order))
    return Tokens(list(word_ids), ids.take(positions), bounds[ends])
