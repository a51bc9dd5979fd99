"""What is read from each essay, for the groups to make their features of."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix
from lsa_core.space.cosine import unit_rows

# Later dimensions hold single words, which the wording group sees better.
MEANING_DIMENSIONS = 25


@dataclass(frozen=True)
class Observations:
    """Each field has a row for each essay. None depends on a grade."""

    # Measures of style, in standard deviations from the class's mean.
    measures: Matrix
    # A unit vector in the semantic space.
    meaning: Matrix
    # Which of the class's commonest n-grams the essay has.
    ngrams: sparse.csr_array
    # The mean of the language model's word vectors. It has no columns if the model did not read.
    vectors: Matrix
    # The fields of `KeySignals`.
    key_points: Matrix
    key_terms: Matrix

    def __len__(self) -> int:
        return len(self.measures)

    def take(self, rows: Indices | slice) -> Self:
        if np.array_equal(np.arange(len(self))[rows], np.arange(len(self))):
            # A large class's n-grams are too many to copy for nothing.
            return self
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))


def meaning_at(positions: Matrix) -> Matrix:
    # The first dimension is what all the essays share. New essays have more of it than those that
    # built the space, so it would pass for a difference in quality.
    return unit_rows(positions[:, 1 : 1 + MEANING_DIMENSIONS].astype(float))
