import numpy as np

from lsa_core.arrays import Matrix, Vector


def unit_rows(vectors: Matrix) -> Matrix:
    """Each row scaled to length 1. A row of zeros, a text of unknown words, stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., np.newaxis]
    return vectors / np.where(lengths > 0, lengths, 1)


def cosines(rows: Matrix, columns: Matrix) -> Matrix:
    """The cosine of each of the first vectors with each of the second."""
    return (unit_rows(rows) @ unit_rows(columns).T).clip(-1, 1)


def paired_cosines(first: Matrix, second: Matrix) -> Vector:
    """The cosine of each row with the same row of the second matrix."""
    return (unit_rows(first) * unit_rows(second)).sum(axis=-1).clip(-1, 1)
