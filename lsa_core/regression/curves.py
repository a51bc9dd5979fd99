"""Features that let a linear regression follow a smooth curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Matrix, even_sample
from lsa_core.model_file import stored

# With more, the features cost more and follow a class's kernel hardly any closer.
LANDMARKS = 300
# Directions of less variance than this come from landmarks that nearly coincide.
_LEAST_EIGENVALUE = 1e-3


@dataclass(frozen=True)
class Curves:
    """Nyström's features for a Gaussian kernel: their inner products approximate the kernel."""

    landmarks: Matrix = stored("landmarks")
    sharpness: float = stored("sharpness")
    whitening: Matrix = stored("whitening")

    @classmethod
    def fit(cls, points: Matrix, *, decay: float, landmarks: int = LANDMARKS) -> Self:
        """The kernel of two typical points is exp(−2 · decay)."""
        chosen = points[even_sample(len(points), landmarks)]
        sharpness = decay / max(points.var(axis=0).sum(), 1e-6)
        values, vectors = np.linalg.eigh(_gaussian(chosen, chosen, sharpness))
        kept = values > _LEAST_EIGENVALUE
        return cls(chosen, sharpness, vectors[:, kept] / np.sqrt(values[kept]))

    def kernel(self, points: Matrix) -> Matrix:
        """The kernel of each point with each landmark. Times `whitening`, the features."""
        # One product of two matrices is far quicker than a stack of small ones.
        rows = points.reshape(-1, points.shape[-1]) if points.ndim > 2 else points
        kernel = _gaussian(rows, self.landmarks, self.sharpness)
        return kernel.reshape(*points.shape[:-1], len(self.landmarks))

    def features(self, points: Matrix) -> Matrix:
        return self.kernel(points) @ self.whitening


def _gaussian(points: Matrix, landmarks: Matrix, sharpness: float) -> Matrix:
    exponents = (2 * sharpness * points) @ landmarks.T
    exponents -= sharpness * np.vecdot(points, points)[:, None]
    exponents -= sharpness * np.vecdot(landmarks, landmarks)
    return np.exp(exponents, out=exponents)
