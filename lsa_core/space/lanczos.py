"""The largest eigenvalues of AᵀA for a large sparse A: block Lanczos in float32.

Each step multiplies the newest block of an orthonormal basis by AᵀA, and keeps what is new in the
result as the next block. The eigenpairs of AᵀA projected on the basis approach the true ones.
"""

import numpy as np
from scipy import linalg, sparse

from lsa_core.arrays import Matrix, Vector
from lsa_core.progress import Progress
from lsa_core.threads import one_thread

# Vectors are multiplied so many at a time, as one pass over the matrix then serves them all.
BLOCK = 16
# Stop once this many more vectors have raised the wanted eigenvalues by less than this, on average.
CHECK_EVERY = 48
TOLERANCE = 2e-3
# Beside the largest eigenvalue, one smaller than this is rounding error in float32.
NOISE = 2e-6


def largest_eigenpairs(
    matrix: sparse.sparray, count: int, progress: Progress
) -> tuple[Vector, Matrix]:
    """Eigenvalues in descending order, and their eigenvectors as columns."""
    size = matrix.shape[1]
    random = np.random.default_rng(0)
    # SciPy multiplies faster by a matrix that is stored by columns than by rows.
    matrix, transposed = matrix.tocsc(), matrix.T.tocsc()
    # Seldom are more vectors needed. Rows that are never written take no memory.
    room = np.empty((min(3 * count + 100, size), size), dtype=np.float32)
    basis = room[:0]
    projected = np.empty((0, 0), dtype=np.float32)
    # Starting from AᵀA's range wastes no vectors on its null space.
    block = transposed @ random.standard_normal((matrix.shape[0], BLOCK), dtype=np.float32)
    scale = 0.0
    values = np.zeros(count, dtype=np.float32)
    while len(basis) < size:
        block = _orthonormal(block[:, : size - len(basis)], basis, scale, random)
        width = block.shape[1]
        found = len(basis) + width
        if found > len(room):
            # Growing in place spares a second copy of the largest array. Its view is made anew.
            room.resize((found, size), refcheck=False)
        basis = room[:found]
        basis[-width:] = block.T
        block = transposed @ (matrix @ block)

        # In exact arithmetic only the last two blocks overlap the product. The second pass, over
        # all of them, removes what rounding has let back in.
        nearby = _remove_overlap(block, basis[-2 * BLOCK :])
        overlap = _remove_overlap(block, basis)
        overlap[-len(nearby) :] += nearby
        projected = np.pad(projected, (0, width))
        projected[:, -width:] = overlap
        scale = max(scale, float(np.abs(overlap).max()))

        progress("Finding the dimensions of meaning", found / len(room))
        # A check is dear, and it takes about twice as many vectors as are wanted to pass one.
        if found >= max(count + CHECK_EVERY, 2 * count - CHECK_EVERY) and found % CHECK_EVERY == 0:
            # SciPy's threads would compete with NumPy's, which spin for a while after a product.
            with one_thread():
                before, values = values, linalg.eigvalsh(projected, lower=False)[::-1][:count]
            if _has_converged(before, values):
                break
    with one_thread():
        values, rotation = linalg.eigh(projected, lower=False, driver="evd")
    return values[::-1][:count], basis.T @ np.ascontiguousarray(rotation[:, ::-1][:, :count])


def _has_converged(before: Vector, values: Vector) -> bool:
    """Estimates only rise towards the truth, so they are near it when they stop rising."""
    real = values > NOISE * values[0]
    return bool(np.mean(1 - before[real] / values[real]) < TOLERANCE)


def _remove_overlap(block: Matrix, basis: Matrix) -> Matrix:
    overlap = basis @ block
    block -= basis.T @ overlap
    return overlap


def _orthonormal(block: Matrix, basis: Matrix, scale: float, random: np.random.Generator) -> Matrix:
    """Orthonormal columns with the block's span, which is already orthogonal to the basis.

    Directions that have vanished, since the rank is used up or an eigenvalue is repeated, are
    replaced by random ones, so the search goes on in the rest of the space.
    """
    while True:
        squares, rotation = np.linalg.eigh((block.T @ block).astype(np.float64))
        vanished = squares <= max(NOISE * squares[-1], (NOISE * scale) ** 2)
        block = block @ (rotation / np.sqrt(np.where(vanished, 1, squares))).astype(np.float32)
        if squares[0] > max(1e-2 * squares[-1], (1e-4 * scale) ** 2):
            return block
        # Stretching a short direction stretches its rounding error too: clean it, and go again.
        fresh = random.standard_normal((len(block), vanished.sum()), dtype=np.float32)
        block[:, vanished] = fresh / np.linalg.norm(fresh, axis=0)
        _remove_overlap(block, basis)
        _remove_overlap(block, basis)
        scale = 1.0
