"""Features that let a linear regression follow a smooth curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, even_sample


@dataclass(frozen=True)
class Curves:
    """Nyström's features for a Gaussian kernel: their inner products approximate the kernel."""

    landmarks: Matrix
    sharpness: float
    whitening: Matrix

    @classmethod
    def fit(cls, points: Matrix, landmarks: int, decay: float) -> Self:
        """The kernel of two typical points is exp(−2 · decay)."""
        chosen = points[even_sample(len(points), landmarks)]
        sharpness = decay / max(points.var(axis=0).sum(), 1e-6)
        values, vectors = np.linalg.eigh(_kernel(chosen, chosen, sharpness))
        kept = values > 1e-3
        return cls(chosen, sharpness, vectors[:, kept] / np.sqrt(values[kept]))

    def likeness(self, points: Matrix) -> Matrix:
        """The kernel of each point with each landmark. Times `whitening`, the features."""
        return _kernel(points, self.landmarks, self.sharpness)

    def features(self, points: Matrix) -> Matrix:
        return self.likeness(points) @ self.whitening


def _kernel(points: Matrix, landmarks: Matrix, sharpness: float) -> Matrix:
    exponents = (2 * sharpness * points) @ landmarks.T
    exponents -= sharpness * np.vecdot(points, points)[:, None]
    exponents -= sharpness * np.vecdot(landmarks, landmarks)
    return np.exp(exponents, out=exponents)
