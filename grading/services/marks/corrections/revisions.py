"""How many of one attempt's errors the next attempt has fixed."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from lsa_core.proofreading.correction import Correction
from lsa_core.text.tokens import WordsAndSigns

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
    old, new = WordsAndSigns(before), WordsAndSigns(after)
    # Each old token's place among the new, if it was kept.
    kept: dict[int, int] = {-1: -1, len(old.texts): len(new.texts)}
    for first, second, size in Indel.opcodes(old.texts, new.texts).as_matching_blocks():
        kept.update(zip(range(first, first + size), range(second, second + size), strict=True))
    still_wrong = {at for correction in later for at in new.under(correction.start, correction.end)}

    def is_anchor(at: int) -> bool:
        # One word alone, such as "the", is kept by chance in quite another text.
        return at in kept and any(kept.get(at + side) == kept[at] + side for side in (-1, 1))

    def is_fixed(correction: Correction) -> bool:
        marked = old.under(correction.start, correction.end)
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
