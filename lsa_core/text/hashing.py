"""Words and phrases as 64-bit numbers, and tables of them.

Fingerprints and model files store these numbers, so the arithmetic here must not change.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lsa_core.arrays import Indices, Mask
from lsa_core.model_file import stored

Hashes = NDArray[np.uint64]

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(64, MULTIPLIER))
HALF, LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
_WORTH_SORTING = 2000


def scrambled(values: Hashes) -> Hashes:
    """Spread every bit over the whole number, so that sums and samples of hashes are unbiased."""
    values = (values ^ (values >> HALF)) * MULTIPLIER
    return values ^ (values >> HALF)


def joined(first: Hashes, second: Hashes) -> Hashes:
    return first * MULTIPLIER + second


def halves(pairs: Hashes) -> tuple[Indices, Indices]:
    return (pairs >> HALF).astype(int), (pairs & LOW).astype(int)


def run_hashes(values: Indices, lengths: Indices, head: int = 0) -> tuple[Hashes, Hashes]:
    """For each run of values, a hash of all of it and a hash of its first `head`. None is empty."""
    firsts = np.cumsum(lengths) - lengths
    # Each value's place in its run: a count that steps back to zero as a run starts.
    steps = np.ones(len(values), int)
    steps[:1], steps[firsts[1:]] = 0, 1 - lengths[:-1]
    places = steps.cumsum(out=steps)
    totals = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(_POWERS.take(places & 63) * values, out=totals[1:])
    before = totals[firsts]
    whole, start = totals[firsts + lengths], totals[firsts + np.minimum(lengths, head)]
    return scrambled(whole - before), scrambled(start - before)


def distinct(values: Hashes) -> Hashes:
    """The sorted distinct values. `np.unique` builds a hash table first, which is far slower."""
    values = np.sort(values)
    return values[changes(values)]


def changes(values: Indices | Mask) -> Mask:
    """Which values differ from the one before."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def run_lengths(firsts: Indices, total: int) -> Indices:
    """The lengths of runs that lie end to end, from where each starts."""
    return np.concatenate([firsts, [total]])[1:] - firsts


def seen_before(values: Hashes) -> Mask:
    """Which values have already occurred."""
    ordered, order = _sorted_with_places(values)
    seen = np.empty(len(values), bool)
    seen[order] = ~changes(ordered)
    return seen


def find(table: Hashes, keys: Hashes) -> Indices:
    """The place of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    if len(keys) < _WORTH_SORTING:
        return _search(table, keys)
    # In order, a run of equal keys needs only one search.
    ordered, order = _sorted_with_places(keys)
    places = np.empty_like(order)
    firsts = np.flatnonzero(changes(ordered))
    places[order] = np.repeat(_search(table, ordered[firsts]), run_lengths(firsts, len(keys)))
    return places


def _sorted_with_places(values: Hashes) -> tuple[Hashes, Indices]:
    """The values in order, and the place that each came from. Equal ones keep their order."""
    # Sorting the values' high bits, with their places as the low bits, is far quicker than argsort.
    unused = np.uint64(64 - int(values.max(initial=1)).bit_length())
    low = np.uint64(2 ** len(values).bit_length() - 1)
    packed = values << unused & ~low | np.arange(len(values), dtype=np.uint64)
    packed.sort()
    order = (packed & low).view(np.int64)
    ordered = values[order]
    if (ordered[1:] < ordered[:-1]).any():
        # Some differ only in the bits that were given up.
        order = order[ordered.argsort(stable=True)]
        ordered = values[order]
    return ordered, order


def _search(table: Hashes, keys: Hashes) -> Indices:
    places = table.searchsorted(keys)
    return np.where(table.take(places, mode="clip") == keys, places, -1)


@dataclass(frozen=True)
class HashCounts:
    """How often each hash occurred. The counts end in a zero, for hashes that never did."""

    keys: Hashes = stored("keys")
    counts: Indices = stored("counts")

    @classmethod
    def of(cls, values: Hashes) -> Self:
        keys, counts = np.unique(values, return_counts=True)
        return cls(keys, np.append(counts, 0).astype(np.int32))

    def __getitem__(self, keys: Hashes) -> Indices:
        return self.counts[find(self.keys, keys)]
