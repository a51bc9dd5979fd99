"""How many dimensions some texts support, found with no grades."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lsa_core.applications.plots import curve_svg
from lsa_core.arrays import Mask, Vector
from lsa_core.errors import InputError
from lsa_core.progress import Progress, portion, silent
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.svd import truncated_svd
from lsa_core.space.weighting import unit_length

FOLDS = 10
# Folds are tried until this many counts have been held out.
ENOUGH_COUNTS = 200_000


def reconstruction_errors(
    passages: Sequence[str], most: int = 300, progress: Progress = silent
) -> Vector:
    """The error on held-out cells with 1, 2, ... dimensions. Guessing zero everywhere gives 1.

    Cells are held out, not passages: a whole passage is always rebuilt better by more dimensions.
    The best number of dimensions is `errors.argmin() + 1`.
    """
    if most < 1:
        raise InputError("The most dimensions to try must be at least 1.")
    cells = unit_length(SemanticSpace(1).fit_weigh(passages)).tocoo()
    fold_of = np.random.default_rng(0).permutation(cells.nnz) % FOLDS
    folds = min(FOLDS, cells.nnz, 1 + ENOUGH_COUNTS * FOLDS // cells.nnz)
    curves = [
        _errors(cells, fold_of == fold, most, portion(progress, fold / folds, (fold + 1) / folds))
        for fold in range(folds)
    ]
    length = min(map(len, curves))
    if not length:
        raise InputError("There is too little text to hold any out. Give more passages.")
    zero_guess = np.sum(cells.data[fold_of < folds] ** 2)
    return np.sum([curve[:length] for curve in curves], axis=0) / zero_guess


def errors_svg(errors: Vector) -> str:
    sizes = np.arange(1.0, len(errors) + 1)
    return curve_svg(sizes, errors, "Dimensions", "Error on held-out counts", int(errors.argmin()))


def _errors(cells: sparse.coo_array, held: Mask, most: int, progress: Progress) -> Vector:
    """The summed squared error of the held counts, and of the same share of the empty cells."""
    share = 1 / FOLDS
    # Scaling up the rest makes the matrix right on average, though its held cells are zero.
    shown = np.where(held, 0, cells.data / (1 - share))
    matrix = sparse.csr_array((shown, cells.coords), shape=cells.shape)
    values, terms = truncated_svd(matrix, most, progress)
    rebuilt = np.zeros(cells.nnz)
    errors = []
    for total, term in zip(np.cumsum(values**2), terms.T, strict=True):
        rebuilt += (matrix @ term)[cells.row] * term[cells.col]
        # All the rebuilt cells' squares add up to Σσ², which spares visiting the empty ones.
        in_empty_cells = total - rebuilt @ rebuilt
        errors.append(np.sum((cells.data[held] - rebuilt[held]) ** 2) + share * in_empty_cells)
    return np.array(errors)
