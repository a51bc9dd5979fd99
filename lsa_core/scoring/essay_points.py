"""Essays as points in the semantic space, and which of them are no evidence for each other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lsa_core.arrays import Indices, Mask, Matrix, Vector
from lsa_core.model_file import stored
from lsa_core.screening.screen import Authors, author_hashes
from lsa_core.text.hashing import Hashes

# The ways in which essays can be related. Only graded essays have a family: all those that a chain
# of duplicates, near copies and shared authors joins.
DUPLICATE, AUTHOR, FAMILY = range(3)
# Shorter answers than this are often the same by chance, and are then good evidence.
FEWEST_WORDS_OF_A_DUPLICATE = 10


@dataclass(frozen=True)
class EssayPoints:
    """Each field has a row for each essay."""

    positions: Matrix = stored("positions")
    words: Indices = stored("words")
    # A label for each way of being related. Essays with the same one are related, unless it is 0.
    relations: Hashes = stored("relations")

    @classmethod
    def of(cls, positions: Matrix, words: Indices, text_hashes: Hashes, authors: Authors) -> Self:
        relations = np.zeros((len(words), FAMILY + 1), np.uint64)
        relations[:, DUPLICATE] = text_hashes * (words >= FEWEST_WORDS_OF_A_DUPLICATE)
        relations[:, AUTHOR] = author_hashes(authors, len(words))
        return cls(positions, words, relations)

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: Indices | slice) -> "EssayPoints":
        return EssayPoints(self.positions[rows], self.words[rows], self.relations[rows])

    def related_to(self, others: "EssayPoints") -> Mask:
        related = np.zeros((len(self), len(others)), bool)
        for mine, theirs in zip(self.relations.T, others.relations.T, strict=True):
            if mine.any():
                related |= (mine[:, None] == np.ascontiguousarray(theirs)) & (theirs != 0)
        return related


def label_families(relations: Hashes, copy_groups: Indices, grades: Vector) -> Indices:
    """A label for each graded essay's family, which is also written into `relations`."""
    count = len(relations)
    # A name on most of the essays stands for nobody, as "Anonymous" does.
    relations[_group_sizes(relations[:, AUTHOR]) > count / 2, AUTHOR] = 0
    # Wording that many essays of different grades share is a template that they filled in.
    uneven = np.isin(copy_groups, copy_groups[grades != grades[copy_groups]])
    is_template = uneven & (_group_sizes(copy_groups) > max(count / 10, 4))
    relations[:, FAMILY] = (copy_groups + 1) * ~is_template
    related = []
    for column in relations.T:
        _, firsts, kinds = np.unique(column, return_index=True, return_inverse=True)
        related.append(np.where(column != 0, firsts[kinds], np.arange(count)))
    edges = np.tile(np.arange(count), len(related)), np.concatenate(related)
    graph = sparse.csr_array((np.ones(len(edges[0])), edges), shape=(count, count))
    _, families = connected_components(graph, directed=False)
    relations[:, FAMILY] = families + 1
    return families


def _group_sizes(labels: Indices) -> Indices:
    _, kinds, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return sizes[kinds]
