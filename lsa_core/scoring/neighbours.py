"""The fast search for the graded essays that are nearest to each essay."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.model_file import stored
from lsa_core.scoring.essay_points import EssayPoints
from lsa_core.space.cosine import unit_rows

# As in Landauer, Laham and Foltz (1998).
NEIGHBOURS = 10
# Below any cosine: the mark of an essay that may not serve as evidence.
EXCLUDED = -2.0
# So many cosines at a time stay in the processor's cache.
_BLOCK_CELLS = 2**19
# Taking the maximum of so many columns first is far quicker than partitioning them all.
_BUNCH = 12
# Products of two multiples of 2⁻¹¹ are exact in the 24 bits of a float32.
_GRID = 2.0**11


@dataclass(frozen=True)
class Nearest:
    """Each essay's nearest graded essays, in no order."""

    indices: Indices
    cosines: Matrix
    grades: Matrix
    # The mean grade of all the graded essays that are not related to it.
    mean_grade: Vector
    # The closest of the graded essays that are related to it, and its cosine or EXCLUDED.
    own: Indices
    own_cosine: Vector


@dataclass(frozen=True)
class GradedEssays:
    """The graded essays, cut to the dimensions in which they are compared."""

    points: EssayPoints = stored("points")
    grades: Vector = stored("grades")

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
        return indices, cosines, self.grades[indices], mean, own, own_cosine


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
    places = np.argpartition(np.take_along_axis(cosines, columns, axis=1), -NEIGHBOURS, axis=1)
    return np.take_along_axis(columns, places[:, -NEIGHBOURS:], axis=1)


def _directions(positions: Matrix) -> Matrix:
    """Unit vectors on a grid so coarse that float32 adds up their products without rounding.

    A cosine, good to three places, is then the same in any batch and on any number of threads.
    """
    return np.rint(unit_rows(positions) * _GRID).astype(np.float32) / _GRID
