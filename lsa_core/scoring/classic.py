"""The method of Landauer, Laham and Foltz (1998): the nearest essays' grades, and the length."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector, even_sample
from lsa_core.regression.calibration import Calibration, Estimates
from lsa_core.scale import Scale
from lsa_core.scoring.essays import Essays
from lsa_core.scoring.neighbours import EssayPoints, GradedEssays, Nearest

DIMENSIONS = (10, 20, 35, 60, 100)
# Three coefficients and a calibration learn nothing more from further essays.
_MOST_ESSAYS = 2000


@dataclass(frozen=True)
class Line:
    """A regression of the grades on the neighbours' lead and the square root of the length."""

    baseline: float
    centres: Vector
    slopes: Vector

    @classmethod
    def fit(cls, lead: Vector, words: Indices, grades: Vector) -> tuple[Self, Vector]:
        """The line, and its output for each essay had that essay been left out."""
        terms = _terms(lead, words)
        centres = terms.mean(axis=0)
        design = np.column_stack([np.ones(len(grades)), terms - centres])
        # About one essay's worth of doubt, so that a term that barely varies is not made much of.
        penalty = np.diag([0, grades.var() / 4 + 1e-12, 1])
        inverse = np.linalg.inv(design.T @ design + penalty)
        coefficients = inverse @ (design.T @ grades)
        if coefficients[1] < 0 and lead.any():
            # Resembling better essays can never be a reason for a lower score.
            return cls.fit(np.zeros(len(lead)), words, grades)
        leverage = ((design @ inverse) * design).sum(axis=1).clip(max=0.9)
        left_out = grades - (grades - design @ coefficients) / (1 - leverage)
        return cls(coefficients[0], centres, coefficients[1:]), left_out

    def parts(self, lead: Vector, words: Indices) -> Matrix:
        terms = (_terms(lead, words) - self.centres) * self.slopes
        return np.column_stack([np.full(len(lead), self.baseline), terms])


@dataclass(frozen=True)
class Classic:
    graded: GradedEssays
    line: Line
    calibration: Calibration

    @classmethod
    def fit(cls, known: Essays, grades: Vector, others: EssayPoints, scale: Scale) -> Self:
        """Keep the number of dimensions at which left-out essays are predicted best."""
        points, training_rows = known.points, known.training_rows()
        sample = training_rows[even_sample(len(training_rows), _MOST_ESSAYS)]
        essays, wanted = points.take(sample), grades[sample]
        candidates = []
        for dimensions in sorted({min(each, points.positions.shape[1]) for each in DIMENSIONS}):
            graded = GradedEssays.within(dimensions, points, grades)
            line, left_out = Line.fit(graded.nearest(essays).lead, essays.words, wanted)
            candidates.append((graded, line, left_out))
        graded, line, left_out = min(candidates, key=lambda each: np.sum((each[2] - wanted) ** 2))
        outputs = line.parts(graded.nearest(others).lead, others.words).sum(axis=1)
        return cls(graded, line, Calibration.fit(left_out, wanted, outputs, scale))

    def estimates(self, nearest: Nearest, essays: EssayPoints, scale: Scale) -> Estimates:
        return self.calibration.estimates(self.line.parts(nearest.lead, essays.words), scale)


def by_length_alone(
    words: Indices, grades: Vector, other_words: Indices, scale: Scale
) -> Estimates:
    """What merely counting words makes of the other essays: the least that a method must beat."""
    line, left_out = Line.fit(np.zeros(len(words)), words, grades)
    parts = line.parts(np.zeros(len(other_words)), other_words)
    return Calibration.fit(left_out, grades, parts.sum(axis=1), scale).estimates(parts, scale)


def _terms(lead: Vector, words: Indices) -> Matrix:
    return np.column_stack([lead, np.sqrt(words)])
