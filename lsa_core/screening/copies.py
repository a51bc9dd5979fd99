"""Near copies: essays that share far more three-word phrases than two writers do by chance.

Moving sentences about keeps nearly all such phrases, and changing one word in six keeps over half.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Vector
from lsa_core.errors import InputError
from lsa_core.screening import frame
from lsa_core.screening.hashing import Hashes, changes, distinct, find
from lsa_core.screening.overlap import pages
from lsa_core.screening.word_stream import WordStream
from lsa_core.text.cleaning import Span, clean, original_spans

PHRASE_WORDS = 3
# A phrase that more essays than this have is the class's common property...
_MOST_OWNERS = 4
_FEWEST_RARE, _RARE_SHARE = 18, 0.3
# ...unless nearly everything is shared, as when one essay goes round a whole class.
_FEWEST_SHARED, _SHARE = 35, 0.7
_MOST_ENTRIES = 4_000_000
_SHORTEST_SHOWN = 5
_FORMAT = b"FP\x00\x01"
_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)
_SIEVE = 2**22


def entries(stream: WordStream, first_owner: int = 0) -> Hashes:
    """Each essay's distinct phrases, sorted: 32 bits of the phrase, then the essay's number."""
    hashes, firsts, _ = stream.phrases(PHRASE_WORDS)
    return distinct(hashes & ~_LOW | (stream.text[firsts] + first_owner).astype(np.uint64))


def without_given(phrases: Hashes, given: Sequence[str]) -> Hashes:
    """Leave out the phrases of the prompt and the readings, which anyone may quote."""
    for page in pages(given):
        phrases = phrases[find(entries(page) >> _HALF, phrases >> _HALF) < 0]
    return phrases


@dataclass(frozen=True)
class CopyIndex:
    """Which essays hold each phrase. Past a bounded size it keeps a random `rate` of phrases."""

    phrases: Hashes
    sizes: Indices
    rate: float

    @classmethod
    def of(cls, phrases: Hashes, sizes: Indices) -> Self:
        rate = min(1.0, _MOST_ENTRIES / max(len(phrases), 1))
        kept = phrases if rate == 1 else phrases[phrases < np.uint64(rate * 2**64)]
        return cls(np.sort(kept), sizes, rate)

    def matches(self, phrases: Hashes, sizes: Indices) -> tuple[Indices, Indices, Vector]:
        """The pairs of a sought essay and an indexed near copy, with the share they have in common.

        The share is of the shorter of the two, so that padding a copy does not hide it.
        """
        firsts = self.phrases.searchsorted(phrases & ~_LOW)
        owners = self.phrases.searchsorted(phrases | _LOW, side="right") - firsts
        # Following only a common phrase's first few owners keeps the work linear.
        followed = np.minimum(owners, _MOST_OWNERS)
        sought = np.repeat(np.arange(len(phrases)), followed)
        places = np.arange(len(sought)) + (firsts - np.cumsum(followed) + followed)[sought]
        pairs = (phrases[sought] << _HALF) | (self.phrases[places] & _LOW)
        common = owners[sought] > _MOST_OWNERS
        marked = np.sort(pairs << np.uint64(1) | common)
        starts = np.flatnonzero(changes(marked >> np.uint64(1)))
        shared = np.diff(starts, append=len(marked)) / self.rate
        rare = shared - np.add.reduceat(marked & np.uint64(1), starts) / self.rate
        pairs = marked[starts] >> np.uint64(1)
        new, old = (pairs >> _HALF).astype(int), (pairs & _LOW).astype(int)
        shorter = np.minimum(sizes[new], self.sizes[old])
        alike = rare >= np.maximum(_FEWEST_RARE, _RARE_SHARE * shorter)
        alike |= shared >= np.maximum(_FEWEST_SHARED, _SHARE * shorter)
        return new[alike], old[alike], np.minimum(shared / shorter, 1)[alike]

    def groups(self) -> Indices:
        """A label for each indexed essay: the first of those that a chain of copies joins it to."""
        one, other, _ = self.matches(self.phrases, self.sizes)
        labels = np.arange(len(self.sizes))
        while (labels[one] != labels[other]).any():
            np.minimum.at(labels, one, labels[other])
            np.minimum.at(labels, other, labels[one])
        return labels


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
    sought = without_given(
        np.sort(stored[wanted].astype(np.uint64) << _HALF | owners[wanted]), given
    )
    # Only phrases that a new essay has can matter, and a sieve finds those without a sort.
    sieve = np.zeros(_SIEVE, bool)
    sieve[(sought >> _HALF) % _SIEVE] = True
    relevant = sieve[stored % _SIEVE]
    index = CopyIndex.of(stored[relevant].astype(np.uint64) << _HALF | owners[relevant], sizes)
    found = zip(*(part.tolist() for part in index.matches(sought, sizes)), strict=True)
    shares = {(one, other): share for one, other, share in found if one != other}
    shares |= {(other, one): share for (one, other), share in shares.items() if is_new[other]}
    return sorted((one, other, share) for (one, other), share in shares.items())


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
