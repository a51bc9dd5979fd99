"""The method of Landauer, Laham and Foltz (1998): the nearest essays' grades, and the length."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector, even_sample
from lsa_core.model_file import stored
from lsa_core.regression.calibration import Calibration, Estimates
from lsa_core.regression.linear import LinearRegression
from lsa_core.scale import Scale
from lsa_core.scoring.essay_points import EssayPoints
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import EXCLUDED, GradedEssays, Nearest

# The sizes tried. Each is nearly twice the last, as close sizes find much the same neighbours.
DIMENSIONS = (10, 20, 35, 60, 100)
# Three coefficients and a calibration learn nothing more from further essays.
_MOST_ESSAYS = 2000
# Above zero, so that ten neighbours with no positive cosine still have an average.
_LEAST_WEIGHT = 1e-6


def neighbour_score(nearest: Nearest) -> Vector:
    """The average grade of each essay's ten nearest graded essays, weighted by cosine."""
    # A negative weight could push the average off the scale.
    weights = nearest.cosines.clip(min=_LEAST_WEIGHT) * (nearest.cosines > EXCLUDED)
    total, weighted = weights.sum(axis=1), (weights * nearest.grades).sum(axis=1)
    return np.divide(weighted, total, out=nearest.mean_grade.copy(), where=total > 0)


def neighbour_term(nearest: Nearest) -> Vector:
    """Unlike the neighbour score itself, this does not fall as a graded essay's own grade rises."""
    return neighbour_score(nearest) - nearest.mean_grade


def terms(neighbours: Vector, words: Indices) -> Matrix:
    """Grades are regressed on the neighbour term and the square root of the word count."""
    return np.column_stack([neighbours, np.sqrt(words)])


def regress(neighbours: Vector, words: Indices, grades: Vector) -> tuple[LinearRegression, Vector]:
    """The regression, and its output for each essay had that essay been left out."""
    # About one essay's worth of doubt, so that a term that barely varies is not made much of.
    penalties = np.array([grades.var() / 4 + 1e-12, 1])
    regression, left_out = LinearRegression.fit(terms(neighbours, words), grades, penalties)
    if regression.slopes[0] < 0:
        # Resembling better essays can never be a reason for a lower score.
        return LinearRegression.fit(terms(0 * neighbours, words), grades, penalties)
    return regression, left_out


@dataclass(frozen=True)
class Classic:
    graded: GradedEssays = stored("graded")
    regression: LinearRegression = stored("regression")
    calibration: Calibration = stored("calibration")

    @classmethod
    def fit(cls, essays: Essays, grades: Vector, others: EssayPoints, scale: Scale) -> Self:
        """Keep the number of dimensions at which left-out essays are predicted best."""
        rows = essays.training_rows()
        rows = rows[even_sample(len(rows), _MOST_ESSAYS)]
        sample, wanted = essays.points.take(rows), grades[rows]
        fits = []
        for dimensions in sorted({min(each, sample.positions.shape[1]) for each in DIMENSIONS}):
            graded = GradedEssays.within(dimensions, essays.points, grades)
            neighbours = neighbour_term(graded.nearest(sample))
            fits.append((graded, *regress(neighbours, sample.words, wanted)))
        graded, regression, left_out = min(fits, key=lambda fit: np.sum((fit[2] - wanted) ** 2))
        parts = regression.parts(terms(neighbour_term(graded.nearest(others)), others.words))
        return cls(graded, regression, Calibration.fit(left_out, wanted, parts.sum(axis=1), scale))

    def estimates(self, nearest: Nearest, words: Indices, scale: Scale) -> Estimates:
        parts = self.regression.parts(terms(neighbour_term(nearest), words))
        return self.calibration.estimates(parts, scale)
