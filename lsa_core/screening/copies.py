"""Near copies among classmates, from a stored fingerprint of each essay."""

from collections.abc import Sequence

import numpy as np

from lsa_core.errors import InputError
from lsa_core.screening import boilerplate
from lsa_core.screening.copy_index import PHRASE_WORDS, CopyIndex, entries, without_given
from lsa_core.text.cleaning import clean, original_spans
from lsa_core.text.hashing import HALF, Hashes
from lsa_core.text.sentences import Span
from lsa_core.text.word_stream import WordStream

_FORMAT = b"FP\x00\x01"
# Far more places than a batch has phrases, in 4 MB.
_SIEVE = 2**22
# In words. Marking every shorter match would bury the real ones.
_SHORTEST_SHOWN = 5


def fingerprint(text: str) -> bytes:
    """What is stored to compare an essay with its classmates': four bytes for each phrase."""
    argument, _ = boilerplate.body(text)
    phrases = entries(WordStream([clean(argument)])) >> HALF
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
    sought = np.sort(stored[wanted].astype(np.uint64) << HALF | owners[wanted])
    # Only phrases that a new essay has can matter, and a sieve finds those without a sort.
    sieve = np.zeros(_SIEVE, bool)
    sieve[(sought >> HALF) % _SIEVE] = True
    relevant = sieve[stored % _SIEVE]
    index = CopyIndex.of(stored[relevant].astype(np.uint64) << HALF | owners[relevant], sizes)
    shares = _shares(index, sought)
    # Reading the given texts is the slow part, and most batches hold no suspect.
    if shares:
        shares = _shares(index, without_given(sought, given))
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
