"""Least squares on a few terms, with a penalty for each."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.model_file import stored

# An essay that alone decides a slope would otherwise have a boundless leave-one-out residual.
_MOST_LEVERAGE = 0.9


@dataclass(frozen=True)
class LinearRegression:
    # The output where each term is at its centre, which is its mean over the graded essays.
    baseline: float = stored("baseline")
    centres: Vector = stored("centres")
    slopes: Vector = stored("slopes")

    @classmethod
    def fit(cls, terms: Matrix, grades: Vector, penalties: Vector) -> tuple[Self, Vector]:
        """The regression, and its output for each essay had that essay been left out."""
        centres = terms.mean(axis=0)
        design = np.column_stack([np.ones(len(grades)), terms - centres])
        inverse = np.linalg.inv(design.T @ design + np.diag([0, *penalties]))
        coefficients = inverse @ (design.T @ grades)
        leverage = ((design @ inverse) * design).sum(axis=1).clip(max=_MOST_LEVERAGE)
        left_out = grades - (grades - design @ coefficients) / (1 - leverage)
        return cls(coefficients[0], centres, coefficients[1:]), left_out

    def parts(self, terms: Matrix) -> Matrix:
        """The baseline, and what each term adds to it."""
        added = (terms - self.centres) * self.slopes
        return np.column_stack([np.full(len(terms), self.baseline), added])
