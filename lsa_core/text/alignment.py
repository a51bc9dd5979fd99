"""Which words of one version of a text are still in the next, in their order or moved.

Phrases that occur once in each version pin the two together. The most of those that keep their
order are the text that stayed, and the rest was moved. Only the gaps are compared word by word,
so the time grows about as the length does.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import ceil

from rapidfuzz.distance import Indel, Postfix, Prefix

# All of these are in words and signs.
_PHRASE = 3
# Anything shorter that changes its place is more likely a stock phrase than a move.
_SHORTEST_MOVE = 8
# A moved passage is still one passage across an edit this long.
_LONGEST_EDIT = 20
# A longer gap is compared in parts, since the cost is the product of its two lengths.
_LONGEST_GAP = 4000
# So few words between two longer changes, such as "of the", are shared by chance.
_CHANCE = 3

Pair = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    # By place in the old version: the place in the new one.
    kept: dict[int, int]
    # The pairs of each passage that was moved.
    moves: list[list[Pair]]


def align(old: Sequence[str], new: Sequence[str], openings: set[int]) -> Alignment:
    """`openings` are where the old version's sentences begin."""
    pinned = _pinned(old, new, openings)
    stayed = _most_in_order(pinned)
    moves = _passages(pinned, set(stayed))
    taken = [*stayed, *(pair for move in moves for pair in move)]
    free = _Unmatched(old, new, taken)
    moves = [free.grown(free.filled(move)) for move in moves]
    moved = [pair for move in moves for pair in move]
    stayed = _without_chance(free.filled([(-1, -1), *stayed, (len(old), len(new))]), moved)
    kept = dict([*stayed, *moved])
    for at, _ in stayed:
        if at + 1 in openings and kept[at] - 1 != kept.get(at - 1):
            _keep_first_stop(kept, old, at)
    return Alignment(kept, moves)


def _keep_first_stop(kept: dict[int, int], old: Sequence[str], stop: int) -> None:
    """Where new words end a sentence in place of several, they finish the first of those.
    The rest were cut, which their last full stop should not hide."""
    lost = takewhile(lambda at: at not in kept, range(stop - 1, -1, -1))
    kept[min((at for at in lost if old[at] == old[stop]), default=stop)] = kept.pop(stop)


def _phrases(words: Sequence[str]) -> dict[tuple[str, ...], int | None]:
    """Where each phrase starts, or None if it comes twice."""
    found: dict[tuple[str, ...], int | None] = {}
    for at in range(len(words) - _PHRASE + 1):
        phrase = tuple(words[at : at + _PHRASE])
        found[phrase] = None if phrase in found else at
    return found


def _pinned(old: Sequence[str], new: Sequence[str], openings: set[int]) -> list[Pair]:
    """Each phrase that is in both once, grown as far as they agree, in the old order.

    None grows out of its sentence, or it would take the next one's "The" along when it moves.
    """
    in_new = _phrases(new)
    runs = []
    reached: Pair = (0, 0)
    for phrase, at in _phrases(old).items():
        if at is None or (to := in_new.get(phrase)) is None:
            continue
        is_in_last_run = at < reached[0] and to - at == reached[1] - reached[0]
        if is_in_last_run or not openings.isdisjoint(range(at + 1, at + _PHRASE)):
            continue
        shift, start, stop = to - at, at, at + _PHRASE
        while start not in openings and min(start, start + shift) > 0:
            if old[start - 1] != new[start - 1 + shift]:
                break
            start -= 1
        while stop not in openings and stop < min(len(old), len(new) - shift):
            if old[stop] != new[stop + shift]:
                break
            stop += 1
        runs.append((range(start, stop), shift))
        reached = stop, stop + shift
    kept: dict[int, int] = {}
    taken: set[int] = set()
    for run, shift in sorted(runs, key=lambda each: -len(each[0])):
        for at in run:
            if at not in kept and at + shift not in taken:
                kept[at] = at + shift
                taken.add(at + shift)
    return sorted(kept.items())


def _most_in_order(pairs: list[Pair]) -> list[Pair]:
    """The longest increasing subsequence, by patience sorting."""
    # Of each pile's top: its place in the new version, and in `pairs`.
    tops: list[int] = []
    top_places: list[int] = []
    before: list[int] = []
    for place, (_, to) in enumerate(pairs):
        # Most words follow the one before, and need no search.
        pile = len(tops) if not tops or to > tops[-1] else bisect_left(tops, to)
        before.append(top_places[pile - 1] if pile else -1)
        tops[pile : pile + 1], top_places[pile : pile + 1] = [to], [place]
    chain, link = [], top_places[-1] if pairs else -1
    while link >= 0:
        chain.append(pairs[link])
        link = before[link]
    return chain[::-1]


def _passages(pinned: list[Pair], stayed: set[Pair]) -> list[list[Pair]]:
    """What did not stay, in stretches that are neighbours in both versions."""
    rank = {to: place for place, to in enumerate(sorted(to for _, to in pinned))}
    passages: list[list[Pair]] = []
    last = None
    for at, to in pinned:
        if (at, to) in stayed:
            last = None
            continue
        follows = last and rank[to] == rank[last[1]] + 1
        if not (last and follows and max(at - last[0], to - last[1]) <= _LONGEST_EDIT):
            passages.append([])
        last = at, to
        passages[-1].append(last)
    return [passage for passage in passages if len(passage) >= _SHORTEST_MOVE]


class _Unmatched:
    def __init__(self, old: Sequence[str], new: Sequence[str], taken: list[Pair]) -> None:
        self._old, self._new = old, new
        self._taken_old, self._taken_new = {at for at, _ in taken}, {to for _, to in taken}

    def filled(self, pairs: list[Pair]) -> list[Pair]:
        """With the words that the gaps between these pairs have in common."""
        filled = pairs[:1]
        for (at, to), following in pairwise(pairs):
            if following[0] > at + 1 and following[1] > to + 1:
                filled += self._shared(range(at + 1, following[0]), range(to + 1, following[1]))
            filled.append(following)
        return filled

    def grown(self, pairs: list[Pair]) -> list[Pair]:
        """With any sentence at its end that was too short or too common to be pinned."""
        at, to = pairs[-1][0] + 1, pairs[-1][1] + 1
        while at < len(self._old) and to < len(self._new):
            if not (shared := self._shared(range(at, at + 1), range(to, to + 1))):
                break
            pairs += shared
            at, to = at + 1, to + 1
        return pairs

    def _shared(self, old_gap: range, new_gap: range) -> list[Pair]:
        ats = [at for at in old_gap if at not in self._taken_old]
        tos = [to for to in new_gap if to not in self._taken_new]
        found = _common([self._old[at] for at in ats], [self._new[to] for to in tos])
        pairs = [(ats[one], tos[other]) for one, other in found]
        self._taken_old.update(at for at, _ in pairs)
        self._taken_new.update(to for _, to in pairs)
        return pairs


def _common(old: list[str], new: list[str]) -> list[Pair]:
    """The longest common subsequence or, of very long lists, that of each part in turn."""
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    sizes = len(old) - head - tail, len(new) - head - tail
    parts = max(ceil(max(sizes) / _LONGEST_GAP), 1)
    cuts = [[head + size * part // parts for size in sizes] for part in range(parts + 1)]
    pairs = [(at, at) for at in range(head)]
    for (at, to), (at_end, to_end) in pairwise(cuts):
        for one, other, size in Indel.opcodes(old[at:at_end], new[to:to_end]).as_matching_blocks():
            pairs += [(at + one + step, to + other + step) for step in range(size)]
    return pairs + [(len(old) - back, len(new) - back) for back in range(tail, 0, -1)]


def _without_chance(pairs: list[Pair], moved: list[Pair]) -> list[Pair]:
    """The first and last pairs stand for the two ends of the text, and are left out too."""
    runs = [pairs[:1]]
    for last, pair in pairwise(pairs):
        if pair != (last[0] + 1, last[1] + 1):
            runs.append([])
        runs[-1].append(pair)

    moved_in = [sorted(pair[side] for pair in moved) for side in (0, 1)]

    def change(before: list[Pair], after: list[Pair]) -> int:
        """The words that were cut or added between two runs, whichever are more."""
        return max(
            stop - start - 1 - (bisect_left(places, stop) - bisect_left(places, start))
            for start, stop, places in zip(before[-1], after[0], moved_in, strict=True)
        )

    real = runs[:1]
    for run in runs[1:]:
        # Dropping one joins two changes, which may in turn outweigh the run before.
        while len(real) > 1 and len(real[-1]) <= _CHANCE:
            if len(real[-1]) >= min(change(real[-2], real[-1]), change(real[-1], run)):
                break
            real.pop()
        real.append(run)
    return [pair for run in real for pair in run][1:-1]
