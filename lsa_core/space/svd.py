"""The truncated singular value decomposition, by way of the smaller of MᵀM and MMᵀ."""

from contextlib import nullcontext, suppress

import numpy as np
from scipy import linalg, sparse

from lsa_core.arrays import Matrix, Vector
from lsa_core.progress import Progress, silent
from lsa_core.space import lanczos
from lsa_core.threads import one_thread

# A matrix with no more rows or columns than this is decomposed exactly, in float64.
SMALL = 500
# Up to this many times the wanted dimensions, Lanczos would span most of the space anyway.
DENSE_RATIO = 5
# Past this many times the wanted dimensions, finding only those is quicker than finding all.
_SUBSET_RATIO = 3
# With fewer numbers in the wanted vectors, NumPy's and SciPy's thread pools only hinder each other.
_CELLS_FOR_THREADS = 5_000_000


def truncated_svd(
    matrix: sparse.sparray | Matrix, dimensions: int, progress: Progress = silent
) -> tuple[Vector, Matrix]:
    """The largest singular values, descending, and their right singular vectors as columns.

    With a row for each passage, these are Σ and the words' T, and `matrix @ T` is DΣ. There are
    fewer than `dimensions` if the rank is lower. Each vector's largest entry is positive.
    """
    side = min(matrix.shape)
    matrix = sparse.csr_array(matrix, dtype=np.float64 if side <= SMALL else np.float32)
    if not matrix.data.any():
        return np.zeros(0), np.zeros((matrix.shape[1], 0), dtype=np.float32)
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    with one_thread() if side * dimensions < _CELLS_FOR_THREADS else nullcontext():
        if side <= max(SMALL, DENSE_RATIO * dimensions):
            squares, vectors = _exact_eigenpairs(_gram(tall.tocsr()), dimensions)
        else:
            squares, vectors = lanczos.largest_eigenpairs(tall, dimensions, progress)

    noise = 1e-12 if side <= SMALL else lanczos.NOISE
    rank = np.count_nonzero(squares > noise * squares[0])
    values, vectors = np.sqrt(squares[:rank]), np.ascontiguousarray(vectors[:, :rank])
    if is_wide:
        vectors /= values
        vectors = tall @ vectors
    vectors = vectors.astype(np.float32, copy=False)
    vectors *= np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1).astype(np.float32)
    return values.astype(np.float64), vectors


def _exact_eigenpairs(gram: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The largest eigenvalues in descending order, and their eigenvectors as columns."""
    side = len(gram)
    if side > max(SMALL, _SUBSET_RATIO * count):
        # Among equal eigenvalues, LAPACK's search for a subset can fail or come back short.
        with suppress(linalg.LinAlgError):
            values, vectors = linalg.eigh(
                gram, driver="evx", subset_by_index=(side - count, side - 1)
            )
            if len(values) == count:
                return values[::-1], vectors[:, ::-1]
    values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def _gram(tall: sparse.csr_array) -> Matrix:
    """AᵀA. The fuller rows, the common words, are far quicker to multiply as a dense block."""
    is_full = np.diff(tall.indptr) > tall.shape[1] / 40
    full, rest = tall[is_full].toarray(), tall[~is_full]
    return full.T @ full + (rest.T @ rest).toarray()
