"""Which of the class's commonest runs of letters, phrases and nearby words each essay has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from lsa_core.arrays import Indices
from lsa_core.features.prose import SPACE, Prose
from lsa_core.model_file import stored
from lsa_core.text.hashing import MULTIPLIER, Hashes, changes, joined
from lsa_core.text.words import Tokens

# How many are kept of each kind: runs of letters, runs as typed, phrases, and nearby words.
WIDTHS = (7000, 3000, 2500, 2000)
# A million buckets keep collisions rare among so few kept n-grams.
_BITS = 20
# In bytes of UTF-8, so that a run of Chinese is one or two characters long.
_RUNS, _TYPED_RUNS = (4, 7), (3, 5)
# Words up to so far apart are nearby, whichever comes first.
_WINDOW = 4
# On the Zipf scale. Only the dozen or so commonest words, such as "the" and "of", are above it.
_CARRIES_MEANING = 6.8


class FoundNgrams(NamedTuple):
    """The essay and the bucket of each n-gram of one form, such as the runs of four letters."""

    owners: Indices
    buckets: Indices

    @classmethod
    def of(cls, owners: Indices, hashes: Hashes) -> Self:
        buckets = hashes * MULTIPLIER
        buckets >>= np.uint64(64 - _BITS)
        return cls(owners, buckets.view(np.int64))


# For each kind of n-gram, each of its forms.
Kinds = Sequence[Sequence[FoundNgrams]]


def find_ngrams(prose: Prose, tokens: Tokens) -> Kinds:
    typed = [text.encode() for text in prose.texts]
    return (
        _runs(_spelled(tokens), _RUNS),
        _runs(typed, _TYPED_RUNS),
        _phrases(prose),
        _nearby(prose),
    )


def count_phrasings(kinds: Kinds, essays: int) -> Indices:
    """How many distinct short runs of letters each essay has."""
    cells = _distinct(kinds[0][:1])
    return np.diff(cells.searchsorted(np.arange(essays + 1, dtype=np.int32) << _BITS))


def buckets_by_essay(kinds: Kinds) -> list[Indices]:
    """For each kind, each bucket once for each essay that has it."""
    return [_distinct(forms) & (2**_BITS - 1) for forms in kinds]


@dataclass(frozen=True)
class Ngrams:
    """The buckets that are kept, a column for each, kind after kind."""

    buckets: Indices = stored("buckets")
    widths: Indices = stored("widths")

    @classmethod
    def commonest(cls, blocks: Sequence[list[Indices]]) -> Self:
        """Those that most essays have, given the `buckets_by_essay` of each block of essays."""
        kept = []
        for of_kind, width in zip(zip(*blocks, strict=True), WIDTHS, strict=True):
            used, counts = np.unique(np.concatenate(of_kind), return_counts=True)
            kept.append(np.sort(used[np.argsort(-counts, stable=True)[:width]]))
        return cls(np.concatenate(kept).astype(np.int32), np.array([len(each) for each in kept]))

    @cached_property
    def _columns(self) -> Indices:
        """For each kind, each bucket's column. Those not kept share one past the last."""
        columns = np.full((len(self.widths), 2**_BITS), len(self.buckets), np.int16)
        kinds = np.repeat(np.arange(len(self.widths)), self.widths)
        columns[kinds, self.buckets] = np.arange(len(self.buckets))
        return columns

    def presence(self, found: Kinds, essays: int) -> sparse.csr_array:
        """A row for each essay, in which each kind has a length just under one."""
        width, kinds = len(self.buckets), len(self.widths)
        present = np.zeros((essays, width + 1), bool)
        for forms, columns in zip(found, self._columns, strict=True):
            for owners, buckets in forms:
                cells = owners * (width + 1)
                cells += columns.take(buckets)
                present.ravel()[cells] = True
        present[:, width] = False
        cells = np.flatnonzero(present)
        firsts = np.arange(essays)[:, None] * (width + 1) + np.cumsum(self.widths) - self.widths
        bounds = np.append(cells.searchsorted(firsts.ravel()), len(cells)).astype(np.int32)
        sizes = np.diff(bounds)
        # The constant keeps the few n-grams of a very short answer from weighing too much.
        values = np.repeat((sizes + 10).astype(np.float32) ** -0.5, sizes)
        row_starts = np.arange(essays, dtype=np.int32) * (width + 1)
        indices = cells.astype(np.int32) - np.repeat(row_starts, np.diff(bounds[::kinds]))
        return sparse.csr_array((values, indices, bounds[::kinds]), shape=(essays, width))


def _spelled(tokens: Tokens) -> list[bytes]:
    """Each essay's words in lower case, without punctuation."""
    words = np.array(tokens.words, object)[tokens.ids].tolist()
    return [" ".join(words[a:b]).encode() for a, b in pairwise(tokens.bounds.tolist())]


def _runs(texts: list[bytes], sizes: tuple[int, ...]) -> list[FoundNgrams]:
    # The padding keeps a run from reaching into the next essay.
    texts = [b" " * 7 + text for text in texts]
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    # Each byte with the seven after it, read as one number.
    windows = np.ndarray(len(owners), "<u8", b"".join([*texts, b" " * 8]), strides=(1,)).copy()
    runs = (windows << np.uint64(64 - 8 * size) for size in sizes)
    return [FoundNgrams.of(owners, run ^ (run >> np.uint64(29))) for run in runs]


def _phrases(prose: Prose) -> list[FoundNgrams]:
    owners, hashes = prose.stream.text, prose.stream.hashes
    marked = prose.following != SPACE
    with_mark = joined(hashes[marked], prose.following[marked].astype(np.uint64))
    stem_pairs = joined(prose.stream.preceding(prose.stream.stems), ~prose.stream.stems)
    return [
        FoundNgrams.of(owners, hashes),
        FoundNgrams.of(owners, stem_pairs),
        FoundNgrams.of(owners[marked], with_mark),
    ]


def _nearby(prose: Prose) -> list[FoundNgrams]:
    meaningful = np.flatnonzero(prose.zipf < _CARRIES_MEANING)
    owners, stems = prose.stream.text[meaningful], prose.stream.stems[meaningful]
    found = []
    for apart in range(1, _WINDOW + 1):
        same = owners[apart:] == owners[:-apart]
        found.append(FoundNgrams.of(owners[apart:][same], (stems[apart:] + stems[:-apart])[same]))
    return found


def _distinct(forms: Sequence[FoundNgrams]) -> Indices:
    """Each essay's buckets once, the essay in the upper bits. A block has under 2,048 essays."""
    cells = np.concatenate([owners << _BITS | buckets for owners, buckets in forms], dtype=np.int32)
    cells.sort()
    return cells.compress(changes(cells))
