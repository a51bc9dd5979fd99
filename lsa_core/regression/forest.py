"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), kept as plain arrays.

A sum of weights cannot say "this phrase or that one, but only once". Trees can.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices, Matrix, Vector, even_sample
from lsa_core.model_file import stored

# The essays are cut into folds, and the trees of each never see its grades.
_FOLDS, _TREES_OF_A_FOLD = 8, 12
# A fold's trees choose among so many of the sparse columns, and try this share at each fork.
_COLUMNS, _TRIED = 1000, 0.05
# A smaller leaf would repeat one answer's grade, slip and all.
_FEWEST_IN_A_LEAF = 3
# This bounds a tree's size, and so the time and the model file.
_MOST_ESSAYS = 2500
_ESSAYS_AT_ONCE = 500
_LEAF = -1


@dataclass(frozen=True)
class Forest:
    """Its inputs are the dense columns, and then whether each sparse one is present."""

    roots: Indices = stored("roots")
    # The others have an entry for each node. An input above the threshold goes right.
    inputs: Indices = stored("inputs")
    thresholds: Vector = stored("thresholds")
    lefts: Indices = stored("lefts")
    rights: Indices = stored("rights")
    values: Vector = stored("values")

    @classmethod
    def fit(
        cls,
        dense: Matrix,
        present: sparse.csr_array,
        targets: Vector,
        residuals: Vector,
        families: Indices,
    ) -> tuple[Self, Vector]:
        """The forest, and each essay's output by the trees that saw none of its family's grades.

        `residuals` are those of a linear fit, and help to tell which sparse columns matter.
        """
        # It is slow to import, and scoring does without it.
        from sklearn.tree import ExtraTreeRegressor

        present = present.astype(bool).astype(np.float32)
        folds = np.unique(families, return_inverse=True)[1] % _FOLDS
        trees, left_out = [], np.full(len(targets), targets.mean())
        for fold in np.unique(folds).tolist() if folds.any() else ():
            rows, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            rows = rows[even_sample(len(rows), _MOST_ESSAYS)]
            chosen = _telling(present[rows], targets[rows], residuals[rows])
            inputs = np.append(np.arange(dense.shape[1]), dense.shape[1] + chosen)
            seen, unseen = (
                np.hstack([dense[each], present[each][:, chosen].toarray()], dtype=np.float32)
                for each in (rows, held)
            )
            seen, left_out[held] = np.asfortranarray(seen), 0
            for seed in range(fold * _TREES_OF_A_FOLD, (fold + 1) * _TREES_OF_A_FOLD):
                tree = ExtraTreeRegressor(
                    min_samples_leaf=_FEWEST_IN_A_LEAF, max_features=_TRIED, random_state=seed
                ).fit(seen, targets[rows], check_input=False)
                left_out[held] += tree.predict(unseen, check_input=False) / _TREES_OF_A_FOLD
                trees.append((tree.tree_, inputs))
        if not trees:
            return cls.none(), left_out
        starts = np.cumsum([0, *(tree.node_count for tree, _ in trees)])[:-1]
        nodes = [
            (
                np.where(tree.children_left < 0, _LEAF, inputs[tree.feature.clip(min=0)]),
                tree.threshold,
                tree.children_left + start,
                tree.children_right + start,
                tree.value.ravel(),
            )
            for (tree, inputs), start in zip(trees, starts, strict=True)
        ]
        kinds = (np.int32, np.float32, np.int32, np.int32, np.float32)
        columns = zip(zip(*nodes, strict=True), kinds, strict=True)
        arrays: list[np.ndarray] = [np.concatenate(each).astype(kind) for each, kind in columns]
        return cls(starts, *arrays), left_out

    @classmethod
    def none(cls) -> Self:
        """It has no trees, and its output is always zero."""
        whole, real = np.zeros(0, np.int32), np.zeros(0, np.float32)
        return cls(whole, whole, real, whole, whole, real)

    def outputs(self, dense: Matrix, present: sparse.csr_array) -> Vector:
        outputs = np.zeros(len(dense))
        for start in range(0, len(dense) if len(self.roots) else 0, _ESSAYS_AT_ONCE):
            some = slice(start, start + _ESSAYS_AT_ONCE)
            inputs = np.hstack([dense[some], present[some].astype(bool).toarray()], dtype="f4")
            outputs[some] = self.values[self._leaves(inputs)].mean(axis=1, dtype=float)
        return outputs

    def _leaves(self, inputs: Matrix) -> Indices:
        """For each essay (row), the leaf that it reaches in each tree."""
        nodes = np.tile(self.roots, len(inputs))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.inputs[nodes[moving]] != _LEAF]):
            at = nodes[moving]
            above = inputs[moving // len(self.roots), self.inputs[at]] > self.thresholds[at]
            nodes[moving] = np.where(above, self.rights[at], self.lefts[at])
        return nodes.reshape(len(inputs), -1)


def _telling(present: sparse.csr_array, targets: Vector, residuals: Vector) -> Indices:
    """The columns that go both with the targets and with what a linear fit leaves of them."""
    shares = present.sum(axis=0) / present.shape[0]
    with_targets, with_residuals = ((each - each.mean()) @ present for each in (targets, residuals))
    strengths = np.abs(with_targets * with_residuals) / (shares * (1 - shares) + 1e-6)
    return np.argsort(-strengths, stable=True)[:_COLUMNS]
