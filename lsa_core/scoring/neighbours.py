"""Essays as points in the semantic space, and the graded essays nearest to each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Matrix, Vector
from lsa_core.space.cosine import unit_rows
from lsa_core.text.hashing import Hashes

NEIGHBOURS = 10
EPSILON = 1e-6
# Below any cosine: the mark of an essay that may not serve as evidence.
EXCLUDED = -2.0
# The columns of an essay's relations. Only graded essays have a family.
WORDING, AUTHOR, FAMILY = range(3)
_BLOCK_CELLS = 2**19
_BUNCH = 12
_GRID = 2.0**11


@dataclass(frozen=True)
class EssayPoints:
    """A row for each essay. Two that share a nonzero tie are no evidence for each other."""

    positions: Matrix
    words: Indices
    relations: Hashes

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


@dataclass(frozen=True)
class Nearest:
    """Each essay's nearest graded essays, in no order, and what their grades suggest."""

    indices: Indices
    cosines: Matrix
    score: Vector
    # How far the score lies above the mean of all the grades that it could draw on. Unlike the
    # score itself, this does not fall as a graded essay's own grade rises.
    lead: Vector
    # The closest of the graded essays that are related to it, and its cosine or EXCLUDED.
    own: Indices
    own_cosine: Vector


@dataclass(frozen=True)
class GradedEssays:
    """The graded essays, cut to the dimensions in which they are compared."""

    points: EssayPoints
    grades: Vector

    @classmethod
    def within(cls, dimensions: int, points: EssayPoints, grades: Vector) -> Self:
        return cls(
            EssayPoints(points.positions[:, :dimensions], points.words, points.relations), grades
        )

    @cached_property
    def _directions(self) -> Matrix:
        return _directions(self.points.positions)

    def nearest(self, essays: EssayPoints) -> Nearest:
        size = max(_BLOCK_CELLS // len(self.grades), 64)
        blocks = [
            self._search(essays.take(slice(start, start + size)))
            for start in range(0, max(len(essays), 1), size)
        ]
        return Nearest(*map(np.concatenate, zip(*blocks, strict=True)))

    def _search(self, essays: EssayPoints) -> tuple[np.ndarray, ...]:
        count, dimensions = self.points.positions.shape
        all_cosines = _directions(essays.positions[:, :dimensions]) @ self._directions.T
        rows, related = np.divmod(np.flatnonzero(essays.related_to(self.points)), count)
        own, own_cosine = np.zeros(len(essays), int), np.full(len(essays), EXCLUDED)
        closest_last = np.argsort(all_cosines[rows, related], stable=True)
        own[rows[closest_last]] = related[closest_last]
        own_cosine[rows] = all_cosines[rows, own[rows]]
        all_cosines[rows, related] = EXCLUDED

        indices = _top_columns(all_cosines)
        cosines = np.take_along_axis(all_cosines, indices, axis=1).astype(float).clip(max=1)
        others = count - np.bincount(rows, minlength=len(essays))
        total = self.grades.sum() - np.bincount(rows, self.grades[related], len(essays))
        mean = np.where(others > 0, total / others.clip(min=1), self.grades.mean())
        # A negative weight could push the average off the scale.
        weights = cosines.clip(min=EPSILON) * (cosines > EXCLUDED)
        lead = (weights * (self.grades[indices] - mean[:, None])).sum(axis=1)
        lead /= weights.sum(axis=1).clip(min=EPSILON)
        return indices, cosines, mean + lead, lead, own, own_cosine


def _top_columns(cosines: Matrix) -> Indices:
    """The columns of each row's ten greatest cosines, or all if there are fewer."""
    rows, count = cosines.shape
    if count <= NEIGHBOURS * _BUNCH:
        return np.argsort(-cosines, axis=1, stable=True)[:, :NEIGHBOURS].copy()
    # The ten greatest lie in the ten bunches with the greatest maxima, or in the remainder.
    bunches = count // _BUNCH
    maxima = cosines[:, : bunches * _BUNCH].reshape(rows, _BUNCH, bunches).max(axis=1)
    best = np.argpartition(maxima, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:]
    members = (best[:, :, None] + bunches * np.arange(_BUNCH)).reshape(rows, NEIGHBOURS * _BUNCH)
    columns = np.hstack([members, np.tile(np.arange(bunches * _BUNCH, count), (rows, 1))])
    points = np.argpartition(np.take_along_axis(cosines, columns, axis=1), -NEIGHBOURS, axis=1)
    return np.take_along_axis(columns, points[:, -NEIGHBOURS:], axis=1)


def _directions(positions: Matrix) -> Matrix:
    """Unit vectors on a grid so coarse that float32 adds up their products without rounding.

    A cosine, good to three points, is then the same in any batch and on any number of threads.
    """
    return np.rint(unit_rows(positions) * _GRID).astype(np.float32) / _GRID
