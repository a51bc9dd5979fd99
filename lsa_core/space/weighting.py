"""Log-entropy weighting of counts, which have a row for each passage and a column for each word."""

import numpy as np
from scipy import sparse

from lsa_core.arrays import Vector


def entropy_weights(counts: sparse.csr_array) -> Vector:
    """1 + Σ p log p / log n: 0 for a word spread evenly, and 1 for a word in one passage."""
    passages, words = counts.shape
    if passages == 1:
        return np.ones(words, dtype=np.float32)
    f = counts.data.astype(np.float64)
    totals = np.bincount(counts.indices, f, words).clip(min=1)
    # With p = f / total, Σ p log p = Σ f log f / total − log total.
    p_log_p = np.bincount(counts.indices, f * np.log(f), words) / totals - np.log(totals)
    # Rounding makes the weight of an even word exactly zero.
    return (1 + p_log_p / np.log(passages)).round(9).clip(min=0).astype(np.float32)


def log_weighted(counts: sparse.csr_array, weights: Vector) -> sparse.csr_array:
    """log(1 + f) times the word's weight."""
    return _with_values(counts, np.log1p(counts.data) * weights[counts.indices])


def row_lengths(matrix: sparse.csr_array) -> Vector:
    return np.sqrt(_with_values(matrix, matrix.data**2).sum(axis=1))


def unit_length(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to length 1. An empty row stays empty."""
    lengths = row_lengths(matrix)
    lengths[lengths == 0] = 1
    return _with_values(matrix, matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))


def _with_values(matrix: sparse.csr_array, values: Vector) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
