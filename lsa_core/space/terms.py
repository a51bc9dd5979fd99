"""The terms of a space: which words it knows, and how much each one weighs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Vector
from lsa_core.errors import InputError
from lsa_core.space.weighting import log_weighted
from lsa_core.text.stems import stems
from lsa_core.text.words import Tokens, as_texts, words


@dataclass(frozen=True)
class Terms:
    """A column for each term: a stem in `language`, or a whole word if there is no language."""

    names: list[str]
    language: str | None = None
    # Log-entropy's global weights. Without them, counts stay raw.
    weights: Vector | None = None

    @classmethod
    def found_in(cls, tokens: Tokens, language: str | None = None) -> "Terms":
        return cls(sorted(set(tokens.stems(language))), language)

    @classmethod
    def chosen(cls, vocabulary: Iterable[str]) -> "Terms":
        """Just these words, whole and in this order."""
        names = []
        for entry in as_texts(vocabulary):
            if len(found := words(entry)) != 1:
                raise InputError(f"The vocabulary's entry '{entry}' is not a single word.")
            names += found
        return cls(list(dict.fromkeys(names)))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def columns(self, known_or_not: Sequence[str]) -> Indices:
        """The column of each word, or -1 for an unknown one."""
        return self._columns_of(
            stems(known_or_not, self.language) if self.language else known_or_not
        )

    def _columns_of(self, names: Sequence[str]) -> Indices:
        return np.fromiter(map(self._columns.get, names, repeat(-1)), np.int32, len(names))

    def count(self, tokens: Tokens) -> sparse.csr_array:
        return tokens.counts(self._columns_of(tokens.stems(self.language)), len(self.names))

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return counts if self.weights is None else log_weighted(counts, self.weights)

    def only(self, columns: Indices) -> "Terms":
        return Terms([self.names[column] for column in columns.tolist()], self.language)

    def spellings(self, tokens: Tokens) -> list[str]:
        """The commonest word for each term, since a stem is no word to show to people."""
        if self.language is None:
            return self.names
        rarest_first = np.argsort(np.bincount(tokens.ids, minlength=len(tokens.words)), stable=True)
        names = tokens.stems(self.language)
        commonest = {names[word]: tokens.words[word] for word in rarest_first.tolist()}
        return [commonest[name] for name in self.names]
