"""Texts placed in a space, ready to be searched by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.model_file import Arrays, Header
from lsa_core.progress import Progress, silent
from lsa_core.space.cosine import unit_rows
from lsa_core.space.semantic_space import SemanticSpace, Texts
from lsa_core.space.weighting import unit_length

# Matching the words themselves finds names and rare terms, which the space blurs.
WORD_MATCHING = 0.2


@dataclass(frozen=True)
class Index:
    space: SemanticSpace
    # The texts' weighted counts, each row of length 1.
    rows: sparse.csr_array

    @classmethod
    def build(
        cls, texts: Sequence[str], space: SemanticSpace | None = None, progress: Progress = silent
    ) -> Self:
        """Index the texts in a new space of their own. `space` gives its settings."""
        space = space or SemanticSpace(discount_common=True)
        return cls(space, unit_length(space.fit_weigh(texts, progress)))

    @classmethod
    def within(cls, space: SemanticSpace, texts: Texts) -> Self:
        """Index the texts in a space that is already built."""
        return cls(space, unit_length(space.weigh(texts)))

    def __len__(self) -> int:
        return self.rows.shape[0]

    def only(self, texts: Indices) -> Self:
        return type(self)(self.space, self.rows[texts])

    def match(self, queries: Texts, word_matching: float = WORD_MATCHING) -> Matrix:
        """How well each query (row) matches each text (column). 1 is the same, and 0 unrelated."""
        asked = self.within(self.space, queries)
        by_meaning = asked._positions @ self._positions.T
        by_words = (asked.rows @ self._by_word).toarray()
        return (1 - word_matching) * by_meaning + word_matching * by_words

    @cached_property
    def _by_word(self) -> sparse.csr_array:
        return self.rows.T.tocsr()

    @cached_property
    def _positions(self) -> Matrix:
        """Vectors whose dot product is the mean cosine in all, 1/2, 1/4 and 1/8 of the dimensions.

        Few dimensions suit broad questions and many suit narrow ones; the mean serves both.
        """
        vectors = self.space.fold_in(self.rows)
        width = vectors.shape[1]
        sizes = [width, *(width // part for part in (2, 4, 8) if width // part > 1)]
        positions = np.hstack([unit_rows(vectors[:, :size]) for size in sizes])
        positions /= len(sizes) ** 0.5
        return positions

    def to_arrays(self) -> tuple[Header, Arrays]:
        header, arrays = self.space.to_arrays()
        rows = {"values": self.rows.data, "columns": self.rows.indices, "bounds": self.rows.indptr}
        return header, arrays | {f"index_{name}": array for name, array in rows.items()}

    @classmethod
    def from_arrays(cls, header: Header, arrays: Arrays) -> Self:
        space = SemanticSpace.from_arrays(header, arrays)
        values, columns, bounds = (arrays[f"index_{n}"] for n in ("values", "columns", "bounds"))
        shape = (len(bounds) - 1, len(space.words_))
        return cls(space, sparse.csr_array((values, columns, bounds), shape=shape))


def best(scores: Vector, count: int) -> list[int]:
    """The places of the highest scores, best first. Zero or less is no match at all."""
    order = np.argsort(-scores, stable=True)[:count]
    return order[scores[order] > 1e-4].tolist()
