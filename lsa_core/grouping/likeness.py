"""How alike short answers are, by their runs of letters: in any language, and however spelt."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Matrix
from lsa_core.space.cosine import unit_rows
from lsa_core.text import hashing

SHORTEST_RUN, LONGEST_RUN = 3, 5
# Runs are told apart by so many bits of their hash, and then summed into fewer columns.
RUN_BITS, COLUMNS = 20, 2048


def wording_of(text: str) -> str:
    """The same for identical answers. Capitals and signs count, as in "Aa" and "aa", or "-3"."""
    return " ".join(text.split()).removesuffix(".")


def cosines(texts: Sequence[str]) -> Matrix:
    """Between every two texts. A run weighs more the fewer of them have it."""
    padded = [f" {wording_of(text).casefold()} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    owners = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(each) for each in padded])
    found, hashes = [], letters
    for length in range(2, LONGEST_RUN + 1):
        hashes = hashing.joined(hashes[:-1], letters[length - 1 :])
        if length >= SHORTEST_RUN:
            firsts, lasts = owners[: len(hashes)], owners[length - 1 :]
            bits = hashing.scrambled(hashes) >> np.uint64(64 - RUN_BITS)
            found.append((firsts << hashing.HALF | bits)[firsts == lasts])
    rows, runs = hashing.halves(hashing.distinct(np.concatenate(found)))
    rarities = 1 + np.log(len(texts) / np.bincount(runs)[runs])
    # With signs, runs that share a column cancel out on average.
    weights = np.where(runs // COLUMNS % 2, rarities, -rarities)
    sums = np.bincount(rows * COLUMNS + runs % COLUMNS, weights, len(texts) * COLUMNS)
    vectors = unit_rows(sums.reshape(-1, COLUMNS).astype(np.float32))
    return (vectors @ vectors.T).astype(float)
