import numpy as np

from lsa_core.arrays import Indices


def even_sample(count: int, most: int) -> Indices:
    """All the indices below `count`, or `most` of them, evenly spaced."""
    size = min(count, most)
    return np.arange(size) * count // max(size, 1)
