"""A class's essays, read once, from which any selection of the grades can be learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lsa_core.arrays import Indices, Vector
from lsa_core.features.feature_set import FeatureSet
from lsa_core.progress import Progress, silent
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.classic import by_length_alone
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.models import RubricModel
from lsa_core.scoring.neighbours import AUTHOR, FAMILY
from lsa_core.text.hashing import Hashes


@dataclass(frozen=True)
class HeldOut:
    """Scores of essays whose grades were kept back, by "full", "classic" and "length" alone."""

    scores: dict[str, Vector]
    raw: dict[str, Vector]
    traits: dict[str, Vector]


@dataclass(frozen=True)
class Training:
    """The graded essays come first in `whole_class`."""

    basis: FeatureSet | None
    whole_class: Essays
    scale: Scale
    grades: Vector
    traits: Sequence[tuple[Trait, Vector]]
    total: bool

    def rubric(self, rows: Indices, progress: Progress = silent) -> RubricModel:
        return RubricModel.fit(
            self.basis,
            self.whole_class,
            rows,
            overall=(self.scale, self.grades),
            traits=self.traits,
            total=self.total,
            progress=progress,
        )

    def held_out(self, train: Indices, test: Indices) -> HeldOut:
        essays = self.whole_class.take(test)
        overall, traits = self.rubric(train).predict(self.basis, essays, with_traits=True)
        methods = {"classic": overall.classic} | ({"full": overall.chosen} if self.basis else {})
        words = self.whole_class.points.words
        others = np.concatenate([test, np.delete(np.arange(len(words)), np.append(train, test))])
        length = by_length_alone(words[train], self.grades[train], words[others], self.scale).raw
        length = length[: len(test)]
        scores: Mapping[str, Vector] = {name: each.scores for name, each in methods.items()}
        return HeldOut(
            scores={**scores, "length": self.scale.snap(length)},
            raw={name: each.estimates.raw for name, each in methods.items()} | {"length": length},
            traits={name: each.chosen.scores for name, each in traits.items()},
        )


def label_families(relations: Hashes, copy_groups: Indices, grades: Vector) -> Indices:
    """Label the graded essays that a chain of relations or near copies joins, and tie them by it."""
    count = len(relations)
    # A name on most of the essays stands for nobody, as "Anonymous" does.
    relations[_group_sizes(relations[:, AUTHOR]) > count / 2, AUTHOR] = 0
    # Wording that many essays of different grades share is a frame that they were given to fill in.
    uneven = np.isin(copy_groups, copy_groups[grades != grades[copy_groups]])
    is_frame = uneven & (_group_sizes(copy_groups) > max(count / 10, 4))
    relations[:, FAMILY] = (copy_groups + 1) * ~is_frame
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
