import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import linalg, sparse

from lsa_core.space.svd import _exact_eigenpairs, truncated_svd


def counts(rows, columns, seed=0):
    """Sparse, with a few common words and many rare ones."""
    rates = 3 / np.arange(1, columns + 1) ** 0.8
    return np.random.default_rng(seed).poisson(rates, (rows, columns)).astype(float)


def assert_agrees_with_lapack(matrix, dimensions, tolerance):
    values, vectors = truncated_svd(sparse.csr_array(matrix), dimensions)
    exact = linalg.svdvals(matrix)[: min(dimensions, np.linalg.matrix_rank(matrix))]
    np.testing.assert_allclose(values, exact, rtol=tolerance)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(exact)), atol=2e-3)
    np.testing.assert_allclose(np.linalg.norm(matrix @ vectors, axis=0), exact, rtol=tolerance)
    assert np.sum((matrix @ vectors) ** 2) >= 0.999 * np.sum(exact**2)


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=8), elements=st.integers(0, 3)),
    st.integers(1, 10),
)
def test_a_small_matrix_is_decomposed_exactly(matrix, dimensions):
    assert_agrees_with_lapack(matrix, dimensions, 1e-5)


LARGE = {
    "tall": lambda: counts(900, 520),
    "wide": lambda: counts(520, 900),
    "rank below the dimensions": lambda: np.tile(counts(21, 600), (30, 1)),
    "rank one": lambda: np.ones((510, 520)),
    "duplicate passages": lambda: np.tile(counts(130, 600), (5, 1)),
    "mostly empty passages": lambda: np.pad(counts(70, 600), ((0, 500), (0, 0))),
    "all values equal": lambda: np.eye(520),
    "a value repeated beyond a block": lambda: np.kron(np.eye(130), counts(4, 5) + np.eye(4, 5)),
    "passages that differ in one word each": lambda: np.hstack([np.eye(520), np.ones((520, 3))]),
    "one huge passage": lambda: np.vstack([counts(520, 600), 60 * counts(1, 600, seed=1)]),
}


@pytest.mark.parametrize("kind", LARGE)
def test_the_iterative_method_agrees_with_lapack(kind):
    assert_agrees_with_lapack(LARGE[kind](), 50, 0.01)


@pytest.mark.parametrize("kind", LARGE)
def test_the_exact_search_for_a_subset_agrees_with_lapack(kind):
    assert_agrees_with_lapack(LARGE[kind](), 130, 1e-3)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_no_eigenvalue_is_lost_among_equal_ones(count):
    values, vectors = _exact_eigenpairs((np.eye(520) - 1 / 520).astype(np.float32), count)
    np.testing.assert_allclose(values, np.ones(count), rtol=1e-4)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-4)


def test_a_search_that_needs_more_vectors_than_usual_agrees_with_lapack():
    # Values so close together take far more than three vectors each to tell apart.
    assert_agrees_with_lapack(np.diag(np.linspace(1, 2, 600)), 10, 0.01)


def test_many_dimensions_of_a_middling_matrix_agree_with_lapack():
    assert_agrees_with_lapack(counts(520, 700), 300, 1e-3)


def test_the_same_matrix_gives_the_same_vectors_with_fixed_signs():
    matrix = sparse.csr_array(counts(600, 700))
    vectors = truncated_svd(matrix, 20)[1]
    assert np.array_equal(vectors, truncated_svd(matrix, 20)[1])
    assert (vectors[np.abs(vectors).argmax(axis=0), np.arange(20)] > 0).all()
