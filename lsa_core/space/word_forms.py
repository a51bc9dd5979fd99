"""A place of its own for each form of a stem.

Stems suit texts, which are about the same thing whether they say "wide" or "widely". They blur
single words: "hardly" is not "hard". So the forms are folded in, with no second decomposition.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix
from lsa_core.space.cosine import unit_rows
from lsa_core.space.terms import Terms
from lsa_core.text.words import Tokens

# The words of a passage or two all lie in one spot, which says little of what they mean.
FEWEST_PASSAGES = 4
# The stem has the evidence of all its forms. From 0.3 to 0.6, the benchmarks hardly differ.
STEM_WEIGHT = 0.5


@dataclass(frozen=True)
class WordForms:
    """The words that share their stem with another. Any other word lies where its stem does."""

    words: list[str]
    # Rows of length 1. Half precision is ample for a cosine, and keeps files small.
    directions: Matrix

    @classmethod
    def none(cls, dimensions: int) -> Self:
        return cls([], np.zeros((0, dimensions), np.float16))

    @classmethod
    def folded_in(cls, tokens: Tokens, terms: Terms, passages: Matrix, stems: Matrix) -> Self:
        """Each form at the sum of the `passages` that use it, drawn towards its row of `stems`."""
        columns = terms.columns(tokens.words)
        counts = tokens.counts()
        spread = np.bincount(counts.indices, minlength=len(columns))
        forms_of_stem = np.bincount(columns + 1, spread > 0)[columns + 1]
        kept = np.flatnonzero((columns >= 0) & (forms_of_stem > 1) & (spread >= FEWEST_PASSAGES))
        own = unit_rows(counts[:, kept].log1p().T @ passages)
        # A rare form leans more on its stem.
        own *= (spread[kept] / (spread[kept] + FEWEST_PASSAGES))[:, np.newaxis]
        directions = unit_rows(own + STEM_WEIGHT * unit_rows(stems[columns[kept]]))
        return cls([tokens.words[word] for word in kept.tolist()], directions.astype(np.float16))

    def rows(self, words: list[str]) -> Indices:
        """Each word's row of `directions`, or -1."""
        return np.fromiter(map(self._rows.get, words, repeat(-1)), np.int32, len(words))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}
