"""Near copies: essays that share far more three-word phrases than two writers do by chance.

Moving sentences about keeps nearly all such phrases, and changing one word in six keeps over half.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector
from lsa_core.errors import InputError
from lsa_core.screening import frame
from lsa_core.screening.hashing import Hashes, Tally, changes, distinct, find, ranges
from lsa_core.screening.overlap import pages
from lsa_core.screening.word_stream import WordStream
from lsa_core.text.cleaning import Span, clean, original_spans

PHRASE_WORDS = 3
# A phrase that more essays than this have is the class's common property.
_MOST_OWNERS = 4
_FEWEST_OF_A_SUSPECT, _SHARE_OF_A_SUSPECT, _MOST_SUSPECTS = 10, 0.02, 20
# Enough is so many phrases, making up such a share. Short answers need more in common, as two
# of them may be little but the same quotation.
_RARE_ENOUGH = ((18, 0.7), (28, 0.45), (45, 0.3))
# Common phrases count too when there are very many, as when one essay goes round a whole class.
_SHARED_ENOUGH = ((35, 0.8), (70, 0.5))
_PATCHWORK_ENOUGH = ((50, 0.2),)
_MOST_ENTRIES = 4_000_000
_SHORTEST_SHOWN = 5
_FORMAT = b"FP\x00\x01"
_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
_SIEVE = 2**22


def entries(stream: WordStream, first_owner: int = 0) -> Hashes:
    """Each essay's distinct phrases, sorted: 32 bits of the phrase, then the essay's number."""
    hashes, firsts, _ = stream.phrases(PHRASE_WORDS)
    return distinct(hashes & ~_LOW | (stream.text[firsts] + first_owner).astype(np.uint64))


def _without_given(phrases: Hashes, given: Sequence[str]) -> Hashes:
    """Leave out of sorted phrases those of the prompt and readings, which anyone may quote."""
    keys = phrases >> _HALF
    firsts = changes(keys)
    table = keys[firsts]
    quoted = np.zeros(len(table) + 1, bool)
    for page in pages(given):
        quoted[find(table, entries(page) >> _HALF)] = True
    return phrases[~quoted[np.cumsum(firsts) - 1]]


@dataclass(frozen=True)
class CopyIndex:
    """Which essays hold each phrase. Past a bounded size it keeps a random `rate` of phrases."""

    phrases: Hashes
    sizes: Indices
    rate: float

    @classmethod
    def of(cls, phrases: Hashes, sizes: Indices, given: Sequence[str] = ()) -> Self:
        rate = min(1.0, _MOST_ENTRIES / max(len(phrases), 1))
        kept = phrases if rate == 1 else phrases[phrases < np.uint64(rate * 2**64)]
        return cls(_without_given(np.sort(kept), given), sizes, rate)

    def matches(self, phrases: Hashes, sizes: Indices) -> tuple[Indices, Indices, Vector]:
        """The pairs of a sought essay and an indexed near copy, with the share they have in common.

        The share is of the shorter of the two, so that padding a copy does not hide it.
        """
        firsts = self.phrases.searchsorted(phrases & ~_LOW)
        owners = self.phrases.searchsorted(phrases | _LOW, side="right") - firsts
        is_common = owners > _MOST_OWNERS
        # Following only a phrase's first few owners keeps the work linear, and finds the suspects.
        sought, places = ranges(firsts, np.minimum(owners, _MOST_OWNERS))
        pairs = phrases[sought] << _HALF | self.phrases[places] & _LOW
        suspects = self._suspects(Tally.of(pairs), sizes)
        new, old = _halves(suspects)
        shorter = np.minimum(sizes[new], self.sizes[old])

        rare = Tally.of(pairs[~is_common[sought]])[suspects] / self.rate
        commons = sizes_of(phrases[is_common], len(sizes))
        shared = rare + self._count_shared(phrases[is_common], commons, new, old) / self.rate
        # The more essays there are, the fewer of anyone's phrases are rare.
        could_be_rare = 1 - commons[new] / self.rate / sizes[new]
        alike = _enough(rare, could_be_rare * shorter, _RARE_ENOUGH)
        alike |= _enough(shared, shorter, _SHARED_ENOUGH)
        # A patchwork takes a sentence or two from each of many essays.
        patches = ~alike & (rare >= _FEWEST_OF_A_SUSPECT)
        in_patch = (find(suspects[patches], pairs) >= 0) & ~is_common[sought]
        taken = sizes_of(phrases[np.unique(sought[in_patch])], len(sizes))[new] / self.rate
        alike |= patches & _enough(taken, could_be_rare * sizes[new], _PATCHWORK_ENOUGH)
        return new[alike], old[alike], np.minimum(shared / shorter, 1)[alike]

    def _suspects(self, pairs: Tally, sizes: Indices) -> Hashes:
        """For each sought essay, the few pairs with it that deserve an exact count."""
        several = np.flatnonzero(pairs.counts >= max(_FEWEST_OF_A_SUSPECT * self.rate, 2))
        new, old = _halves(pairs.keys[several])
        shares = pairs.counts[several] / self.rate / np.minimum(sizes[new], self.sizes[old])
        order = np.lexsort((-shares, new))
        rank = np.arange(len(new)) - new.searchsorted(new)
        best = order[(rank < _MOST_SUSPECTS) & (shares[order] >= _SHARE_OF_A_SUSPECT)]
        return np.sort(pairs.keys[several[best]])

    def _count_shared(self, phrases: Hashes, sizes: Indices, new: Indices, old: Indices) -> Indices:
        """For each pair, how many of these phrases of the new essay the old one has."""
        by_essay = np.sort(phrases << _HALF | phrases >> _HALF)
        pair, places = ranges((np.cumsum(sizes) - sizes)[new], sizes[new])
        present = find(self.phrases, by_essay[places] << _HALF | old[pair].astype(np.uint64)) >= 0
        return np.bincount(pair[present], minlength=len(new))

    def groups(self) -> Indices:
        """A label for each indexed essay: the first of those that a chain of copies joins it to."""
        one, other, _ = self.matches(self.phrases, self.sizes)
        labels = np.arange(len(self.sizes))
        while (labels[one] != labels[other]).any():
            np.minimum.at(labels, one, labels[other])
            np.minimum.at(labels, other, labels[one])
        return labels


def _halves(pairs: Hashes) -> tuple[Indices, Indices]:
    return (pairs >> _HALF).astype(int), (pairs & _LOW).astype(int)


def _enough(shared: Vector, possible: Vector, rules: Sequence[tuple[int, float]]) -> Mask:
    return shared >= np.min(
        [np.maximum(fewest, share * possible) for fewest, share in rules], axis=0
    )


def sizes_of(phrases: Hashes, essays: int) -> Indices:
    """How many phrases each essay has."""
    return np.bincount((phrases & _LOW).astype(int), minlength=essays)


def fingerprint(text: str) -> bytes:
    """What is stored to compare an essay with its classmates': four bytes for each phrase."""
    start, end, _ = frame.body(text)
    phrases = entries(WordStream([clean(text[start:end])])) >> _HALF
    return _FORMAT + phrases.astype("<u4").tobytes()


def near_copies(
    fingerprints: Sequence[bytes], new: Sequence[int], given: Sequence[str] = ()
) -> list[tuple[int, int, float]]:
    """Each (new essay, other essay, share in common), by place in `fingerprints`.

    Two new essays that match are listed both ways round. Authors are the caller's concern.
    """
    if any(stored[: len(_FORMAT)] != _FORMAT for stored in fingerprints):
        raise InputError("An essay's fingerprint is damaged, or comes from a later version.")
    stored = np.frombuffer(b"".join(each[len(_FORMAT) :] for each in fingerprints), "<u4")
    sizes = np.array([(len(each) - len(_FORMAT)) // 4 for each in fingerprints], int)
    owners = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    is_new = np.zeros(len(sizes), bool)
    is_new[list(new)] = True
    wanted = np.repeat(is_new, sizes)
    sought = np.sort(stored[wanted].astype(np.uint64) << _HALF | owners[wanted])
    # Only phrases that a new essay has can matter, and a sieve finds those without a sort.
    sieve = np.zeros(_SIEVE, bool)
    sieve[(sought >> _HALF) % _SIEVE] = True
    relevant = sieve[stored % _SIEVE]
    index = CopyIndex.of(stored[relevant].astype(np.uint64) << _HALF | owners[relevant], sizes)
    shares = _shares(index, sought)
    # Reading the given texts is the slow part, and most batches hold no suspect.
    if shares:
        shares = _shares(index, _without_given(sought, given))
    shares |= {(other, one): share for (one, other), share in shares.items() if is_new[other]}
    return sorted((one, other, share) for (one, other), share in shares.items())


def _shares(index: CopyIndex, sought: Hashes) -> dict[tuple[int, int], float]:
    found = zip(*(part.tolist() for part in index.matches(sought, index.sizes)), strict=True)
    return {(one, other): share for one, other, share in found if one != other}


def shared_spans(one: str, other: str) -> tuple[list[Span], list[Span]]:
    """The stretches of each text that the other has too, for showing them side by side."""
    stream = WordStream([clean(one), clean(other)])
    hashes, firsts, afters = stream.phrases(PHRASE_WORDS)
    second = stream.text[firsts] == 1
    both = np.isin(hashes, hashes[second]) & np.isin(hashes, hashes[~second])
    spans: tuple[list[Span], list[Span]] = [], []
    for first, after in zip(*stream.runs(stream.covered(firsts[both], afters[both])), strict=True):
        if after - first >= _SHORTEST_SHOWN:
            spans[stream.text[first]].append(
                (int(stream.starts[first]), int(stream.ends[after - 1]))
            )
    return original_spans(one, spans[0]), original_spans(other, spans[1])
