"""Names for the shapes of arrays, and two ways of indexing them that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.floating[Any]]
Matrix = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def ranges(starts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Every `range(start, start + size)` end to end, and the bounds of each in the result."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.int32)
    np.cumsum(sizes, out=bounds[1:])
    positions = np.repeat(starts - bounds[:-1], sizes)
    positions += np.arange(len(positions), dtype=np.int32)
    return positions, bounds


def even_sample(count: int, most: int) -> Indices:
    """All the indices below `count`, or `most` of them, evenly spaced."""
    size = min(count, most)
    return np.arange(size) * count // max(size, 1)
