"""A batch of texts cut at ASCII spaces and punctuation, with a number for each distinct chunk.

Making a string of every chunk, to look it up, would be most of the cost of reading a batch. So
repeats are found in arrays first, and only the few chunks that remain become strings.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from lsa_core.arrays import Indices, ranges
from lsa_core.text.hashing import MULTIPLIER, joined
from lsa_core.text.word_stream import blocks

# Each block looks its words up anew, so blocks are as large as stay in the outermost cache.
_BLOCK_CHARACTERS = 2_000_000
_SPACE = ord(" ")
# Lowers ASCII letters and blanks ASCII punctuation, but for the apostrophe.
_ASCII_FOLD = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "'" else _SPACE for byte in range(256)
).lower()
# A chunk of fewer bytes than this can be compared as two 64-bit numbers.
_WINDOW = 16
# Row n keeps the first n bytes of a window.
_FIRST_BYTES = (0xFF * np.tri(_WINDOW + 1, _WINDOW, -1, np.uint8)).view(np.uint64)


def numbered_chunks(texts: Sequence[str]) -> tuple[list[str], Indices, Indices]:
    """The distinct chunks, the number of every chunk in turn, and each text's bounds in those."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    sequence, lengths = [np.zeros(0, np.int32)], [np.zeros(1, np.intp)]
    for block in blocks(texts, _BLOCK_CHARACTERS):
        encoded = [text.encode(errors="replace") for text in texts[block]]
        folded = b" ".join([b"", *encoded, b" " * _WINDOW]).translate(_ASCII_FOLD)
        codes = np.frombuffer(folded, np.uint8)
        blank = codes == _SPACE
        edges = np.flatnonzero(blank[1:] != blank[:-1]).astype(np.int32) + 1
        starts, sizes = edges[::2], edges[1::2] - edges[::2]

        originals = _originals(folded, starts, sizes)
        new = np.flatnonzero(originals == np.arange(len(starts)))
        with_spaces, _ = ranges(starts[new], sizes[new] + 1)
        chunks = codes[with_spaces].tobytes().decode().split(" ")[:-1]
        found = np.empty(len(starts), np.int32)
        found[new] = np.fromiter(map(numbers.__getitem__, chunks), np.int32, len(new))
        sequence.append(found.take(originals))
        offsets = np.cumsum([0, *(len(text) + 1 for text in encoded)])
        lengths.append(np.diff(starts.searchsorted(offsets)))
    return list(numbers), np.concatenate(sequence), np.concatenate(lengths).cumsum()


def _originals(folded: bytes, starts: Indices, sizes: Indices) -> Indices:
    """For each chunk, the first that is the same, or else itself.

    Each is compared with the first chunk in its slot of a hash table. A long chunk, or one whose
    slot another word took, passes for an original, which costs only the time to look it up.
    """
    windows = np.ndarray(len(folded) - _WINDOW, f"V{_WINDOW}", folded, strides=1)
    keys = windows[starts].view(np.uint64).reshape(-1, 2)
    keys &= _FIRST_BYTES.take(sizes, axis=0, mode="clip")
    bits = len(starts).bit_length()
    slots = (joined(*keys.T) * MULTIPLIER >> np.uint64(64 - bits)).view(np.int64)
    places = np.arange(len(starts), dtype=np.int32)
    first_in_slot = np.full(2**bits, len(starts), np.int32)
    np.minimum.at(first_in_slot, slots, places)
    firsts = first_in_slot[slots]
    del slots, first_in_slot
    equal = keys.take(firsts, axis=0) == keys
    return np.where(equal[:, 0] & equal[:, 1] & (sizes < _WINDOW), firsts, places)
