"""Near copies: essays that share far more three-word phrases than two writers do by chance.

Moving sentences about keeps nearly all such phrases, and changing one word in six keeps over half.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector, ranges
from lsa_core.model_file import stored
from lsa_core.screening.overlap import pages
from lsa_core.text.hashing import HALF, LOW, HashCounts, Hashes, changes, distinct, find, halves
from lsa_core.text.word_stream import WordStream, blocks
from lsa_core.threads import on_two_cores

PHRASE_WORDS = 3
# A phrase that more essays than this have is the class's common property.
_MOST_OWNERS = 4
# Only pairs with a sentence's worth of phrases in common are counted exactly, the closest first.
_FEWEST_OF_A_SUSPECT, _SHARE_OF_A_SUSPECT, _MOST_SUSPECTS = 10, 0.02, 20
# Enough is so many phrases, making up such a share. Short answers need more in common, as two
# of them may be little but the same quotation.
_RARE_ENOUGH = ((18, 0.7), (28, 0.45), (45, 0.3))
# Common phrases count too when there are very many, as when one essay goes round a whole class.
_SHARED_ENOUGH = ((35, 0.8), (70, 0.5))
# A patchwork has about four sentences, and a fifth of its phrases, from other essays...
_PATCHWORK_ENOUGH = ((50, 0.2),)
# ...with each of which it shares this many times as much as with an average essay.
_BEYOND_CHANCE = 6
# Essays that share this much stay in one fold, or each would give away the other's grade.
_SAME_ESSAY = 0.3
# Besides itself, an essay needs only its closest copies to be joined to all the rest.
_LINKS, _SOUGHT_AT_ONCE = 4, 1500
# 32 MB of phrases, from about 10,000 essays.
_MOST_ENTRIES = 4_000_000


def entries(stream: WordStream, first_owner: int = 0) -> Hashes:
    """Each essay's distinct phrases, sorted: 32 bits of the phrase, then the essay's number."""
    hashes, firsts, _ = stream.phrases(PHRASE_WORDS)
    return distinct(hashes & ~LOW | (stream.text[firsts] + first_owner).astype(np.uint64))


def without_given(phrases: Hashes, given: Sequence[str]) -> Hashes:
    """Leave out of sorted phrases those of the prompt and readings, which anyone may quote."""
    keys = phrases >> HALF
    firsts = changes(keys)
    table = keys[firsts]
    quoted = np.zeros(len(table) + 1, bool)
    for page in pages(given):
        quoted[find(table, entries(page) >> HALF)] = True
    return phrases[~quoted[np.cumsum(firsts) - 1]]


@dataclass(frozen=True)
class CopyIndex:
    """Which essays hold each phrase. Past a bounded size it keeps a random `rate` of phrases."""

    phrases: Hashes = stored("phrases")
    sizes: Indices = stored("sizes")
    rate: float = stored("rate")

    @classmethod
    def of(cls, phrases: Hashes, sizes: Indices, given: Sequence[str] = ()) -> Self:
        rate = min(1.0, _MOST_ENTRIES / max(len(phrases), 1))
        kept = phrases if rate == 1 else phrases[phrases < np.uint64(rate * 2**64)]
        return cls(without_given(np.sort(kept), given), sizes, rate)

    @classmethod
    def of_texts(cls, texts: Sequence[str], given: Sequence[str]) -> Self:
        def entries_of(block: slice) -> Hashes:
            return entries(WordStream(texts[block]), block.start)

        phrases = np.concatenate(on_two_cores(entries_of, blocks(texts)))
        return cls.of(phrases, sizes_of(phrases, len(texts)), given)

    def matches(
        self, phrases: Hashes, sizes: Indices, most: int = _MOST_SUSPECTS, *, indexed: bool = False
    ) -> tuple[Indices, Indices, Vector]:
        """The pairs of a sought essay and an indexed near copy, with the share they have in common.

        The share is of the shorter of the two, so that padding a copy does not hide it. If the
        sought essays are the `indexed` ones, each is known to share everything with itself.
        """
        firsts = self.phrases.searchsorted(phrases & ~LOW)
        owners = self.phrases.searchsorted(phrases | LOW, side="right") - firsts
        is_common = owners > _MOST_OWNERS
        # Following only a phrase's first few owners keeps the work linear, and finds the suspects.
        followed = np.minimum(owners, _MOST_OWNERS)
        sought, (places, _) = np.repeat(np.arange(len(phrases)), followed), ranges(firsts, followed)
        pairs = phrases[sought] << HALF | self.phrases[places] & LOW
        suspects = self._suspects(HashCounts.of(pairs), sizes, most)
        new, old = halves(suspects)
        if not len(suspects):
            return new, old, np.zeros(0)
        shorter = np.minimum(sizes[new], self.sizes[old])

        is_rare = ~is_common[sought]
        rare = HashCounts.of(pairs[is_rare])[suspects] / self.rate
        commons = sizes_of(phrases[is_common], len(sizes))
        both, apart = commons[new], (new != old) | (not indexed)
        both[apart] = self._count_shared(phrases[is_common], commons, new[apart], old[apart])
        shared = rare + both / self.rate
        # The more essays there are, the fewer of anyone's phrases are rare.
        could_be_rare = 1 - commons[new] / self.rate / sizes[new]
        alike = _enough(rare, could_be_rare * shorter, _RARE_ENOUGH)
        alike |= _enough(shared, shorter, _SHARED_ENOUGH)
        # A patchwork takes a sentence or two from each of many essays: far more than the chance
        # phrases that it shares with each of the rest.
        hits = sizes_of(phrases[sought[is_rare]], len(sizes)) / self.rate
        several = rare >= _FEWEST_OF_A_SUSPECT
        others = len(self.sizes) - np.bincount(new, several, len(sizes))
        chance = (hits - np.bincount(new, rare * several, len(sizes))) / np.maximum(others, 1)
        patches = ~alike & several & (rare >= _BEYOND_CHANCE * chance[new])
        in_patch = (find(suspects[patches], pairs) >= 0) & is_rare
        taken = sizes_of(phrases[np.unique(sought[in_patch])], len(sizes))[new] / self.rate
        alike |= patches & _enough(taken, could_be_rare * sizes[new], _PATCHWORK_ENOUGH)
        return new[alike], old[alike], np.minimum(shared / shorter, 1)[alike]

    def _suspects(self, pairs: HashCounts, sizes: Indices, most: int) -> Hashes:
        """For each sought essay, the few pairs with it that deserve an exact count."""
        several = np.flatnonzero(pairs.counts >= max(_FEWEST_OF_A_SUSPECT * self.rate, 2))
        new, old = halves(pairs.keys[several])
        shares = pairs.counts[several] / self.rate / np.minimum(sizes[new], self.sizes[old])
        order = np.lexsort((-shares, new))
        rank = np.arange(len(new)) - new.searchsorted(new)
        best = order[(rank < most) & (shares[order] >= _SHARE_OF_A_SUSPECT)]
        return np.sort(pairs.keys[several[best]])

    def _count_shared(self, phrases: Hashes, sizes: Indices, new: Indices, old: Indices) -> Indices:
        """For each pair, how many of these phrases of the new essay the old one has."""
        by_essay = np.sort(phrases << HALF | phrases >> HALF)
        places, _ = ranges((np.cumsum(sizes) - sizes)[new], sizes[new])
        pair = np.repeat(np.arange(len(new)), sizes[new])
        present = find(self.phrases, by_essay[places] << HALF | old[pair].astype(np.uint64)) >= 0
        return np.bincount(pair[present], minlength=len(new))

    def groups(self) -> Indices:
        """A label for each indexed essay: the first of those that a chain of copies joins it to."""
        batches = (self.phrases & LOW) // _SOUGHT_AT_ONCE
        found = [
            self.matches(self.phrases[batches == batch], self.sizes, _LINKS, indexed=True)
            for batch in range(len(self.sizes) // _SOUGHT_AT_ONCE + 1)
        ]
        one, other, shares = map(np.concatenate, zip(*found, strict=True))
        one, other = one[shares >= _SAME_ESSAY], other[shares >= _SAME_ESSAY]
        labels = np.arange(len(self.sizes))
        while (labels[one] != labels[other]).any():
            np.minimum.at(labels, one, labels[other])
            np.minimum.at(labels, other, labels[one])
        return labels


def _enough(shared: Vector, possible: Vector, rules: Sequence[tuple[int, float]]) -> Mask:
    return shared >= np.min(
        [np.maximum(fewest, share * possible) for fewest, share in rules], axis=0
    )


def sizes_of(phrases: Hashes, essays: int) -> Indices:
    """How many phrases each essay has."""
    return np.bincount((phrases & LOW).astype(int), minlength=essays)
