"""How many of one attempt's errors the next attempt has fixed."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import regex
from rapidfuzz.distance import Indel

from lsa_core.proofreading.correction import Correction

_TOKEN = regex.compile(r"[\p{L}\p{N}\p{M}'’]+|\S")
# In words and signs. An error can be mended from this far off, as a verb's is by its subject.
_REACH = 6
# Where more than this is gone on both sides, the passage was cut or replaced, and not mended.
_LONGEST_MEND = 4


def fixed(
    before: str, earlier: Sequence[Correction], after: str, later: Sequence[Correction]
) -> int:
    """An error is fixed if its passage is still there, has changed, and has no error there now."""
    if not earlier:
        return 0
    old, new = _Tokens(before), _Tokens(after)
    # Each old token's place among the new, if it was kept.
    kept: dict[int, int] = {-1: -1, len(old.texts): len(new.texts)}
    for first, second, size in Indel.opcodes(old.texts, new.texts).as_matching_blocks():
        kept.update(zip(range(first, first + size), range(second, second + size), strict=True))
    still_wrong = {at for correction in later for at in new.under(correction)}

    def is_anchor(at: int) -> bool:
        # One word alone, such as "the", is kept by chance in quite another text.
        return at in kept and any(kept.get(at + side) == kept[at] + side for side in (-1, 1))

    def is_fixed(correction: Correction) -> bool:
        marked = old.under(correction)
        left = [at for at in range(marked.start - _REACH, marked.start) if at in kept]
        right = [at for at in range(marked.stop, marked.stop + _REACH) if at in kept]
        near = range(marked.start - _LONGEST_MEND, marked.stop + _LONGEST_MEND)
        if not (left and right and any(map(is_anchor, near))):
            return False
        around = range(
            max(marked.start - _REACH, -1), min(marked.stop + _REACH, len(old.texts) + 1)
        )
        is_untouched = len({kept[at] - at if at in kept else None for at in around}) == 1
        now = range(kept[left[-1]] + 1, kept[right[0]])
        return not is_untouched and still_wrong.isdisjoint(now)

    return sum(map(is_fixed, earlier))


class _Tokens:
    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.texts = [each[0] if each[0][0].isalnum() else _spaced(text, each) for each in found]
        self._starts = [each.start() for each in found]
        self._ends = [each.end() for each in found]

    def under(self, correction: Correction) -> range:
        first = bisect_right(self._ends, correction.start)
        return range(first, bisect_left(self._starts, correction.end))


def _spaced(text: str, sign: regex.Match[str]) -> str:
    """A sign with the spaces beside it, since moving one of those is a fix too."""
    beside = text[sign.start() - 1 : sign.start()], text[sign.end() : sign.end() + 1]
    return sign[0].join("" if each.strip() else " " for each in beside)
