"""What changed between two versions of a text, and what became of a passage of the first."""

from bisect import bisect_left, bisect_right
from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum

from lsa_core.text.alignment import align
from lsa_core.text.sentence_ends import STOPS
from lsa_core.text.sentences import Span
from lsa_core.text.tokens import WordsAndSigns


class Fate(StrEnum):
    UNCHANGED = "unchanged"
    # Its words are all there, and new ones stand right beside them.
    EXTENDED = "extended"
    CHANGED = "changed"
    REMOVED = "removed"


@dataclass(frozen=True)
class RevisedPassage:
    """What a passage became, and where that is in the new text. A removed one has no length."""

    fate: Fate
    start: int
    end: int
    moved: bool = False


@dataclass(frozen=True)
class Cut:
    """Some of the old text, and the place in the new one where it would have stood."""

    start: int
    end: int
    at: int


@dataclass(frozen=True)
class Move:
    source: Cut
    start: int
    end: int


class Changes:
    """Places are counted in characters. Changes of white space alone are not noticed."""

    def __init__(self, before: str, after: str) -> None:
        self._old, self._new = WordsAndSigns(before), WordsAndSigns(after)
        self._old_openings, self._new_openings = _openings(self._old), _openings(self._new)
        found = align(self._old.texts, self._new.texts, set(self._old_openings))
        self._kept = found.kept
        self._move_of = {at: number for number, move in enumerate(found.moves) for at, _ in move}
        self._stayed = sorted(self._kept.keys() - self._move_of.keys())
        self._gained = _runs_without(set(self._kept.values()), len(self._new))
        self._lost = _runs_without(self._kept, len(self._old))
        self._gained_after = {run.start - 1: run for run in self._gained}
        self._gained_before = {run.stop: run for run in self._gained}

        self.added: list[Span] = [self._new.span(run) for run in self._gained]
        self.removed: list[Cut] = [self._cut(run, *self._beside(run)) for run in self._lost]
        self.moved: list[Move] = [self._move(pairs) for pairs in found.moves]

    @property
    def share_kept(self) -> float:
        """Of the longer text's words and signs, the share that both have, moved or not."""
        return len(self._kept) / max(len(self._old), len(self._new), 1)

    def follow(self, start: int, end: int) -> RevisedPassage:
        """What became of these characters of the old text."""
        marked = self._old.under(start, end)
        if not marked:
            return RevisedPassage(Fate.REMOVED, 0, 0)
        if not (kept := self._main_part(marked)):
            return self._replacement(marked)
        now = range(self._kept[kept[0]], self._kept[kept[-1]] + 1)
        is_whole = len(kept) == len(marked) == len(now)
        wider = self._with_new_neighbours(now, marked)
        fate = Fate.CHANGED if not is_whole else Fate.UNCHANGED if wider == now else Fate.EXTENDED
        return RevisedPassage(fate, *self._new.span(wider), moved=kept[0] in self._move_of)

    def _main_part(self, marked: range) -> list[int]:
        """Its kept words or, if a move has parted them, the most that are still together."""
        parts: dict[int | None, list[int]] = {}
        for at in marked:
            if at in self._kept:
                parts.setdefault(self._move_of.get(at), []).append(at)
        return max(parts.values(), key=len, default=[])

    def _with_new_neighbours(self, now: range, marked: range) -> range:
        """New words count if they replace its own or replace nothing, up to one sentence away."""
        start, stop = now.start, now.stop

        def is_ours(own: int, other: int) -> bool:
            return own not in self._kept or other in self._kept or other in (-1, len(self._old))

        if (run := self._gained_before.get(start)) and is_ours(marked.start, marked.start - 1):
            start = max(run.start, self._new_openings[bisect_right(self._new_openings, start) - 1])
        if (run := self._gained_after.get(stop - 1)) and is_ours(marked.stop - 1, marked.stop):
            sentence_end = self._new_openings[bisect_right(self._new_openings, stop)]
            stop = stop if self._new.opens_line(stop) else min(run.stop, sentence_end)
        return range(start, stop)

    def _replacement(self, marked: range) -> RevisedPassage:
        run = self._lost[bisect_right(self._lost, marked.start, key=lambda run: run.start) - 1]
        left, right = self._beside(run)
        if gained := self._gained_after.get(left) or self._gained_before.get(right):
            return RevisedPassage(Fate.CHANGED, *self._new.span(gained))
        at = self._cut(run, left, right).at
        return RevisedPassage(Fate.REMOVED, at, at)

    def _beside(self, run: range) -> tuple[int, int]:
        """The new places of the kept words between which these old ones stood. Words that were
        cut from a sentence that moved go along with it."""
        before, after = run.start - 1, run.stop
        is_inside = self._move_of.get(before, -1) == self._move_of.get(after, -2)
        if is_inside:
            return self._kept[before], self._kept[after]
        if before in self._move_of and not self._opens_sentence(run.start):
            left = self._kept[before]
            return left, self._gained_after[left].stop if left in self._gained_after else left + 1
        if after in self._move_of and not self._opens_sentence(after):
            right = self._kept[after]
            gained = self._gained_before.get(right)
            return (gained.start if gained else right) - 1, right
        return self._stayed_beside(run)

    def _opens_sentence(self, at: int) -> bool:
        return self._old_openings[bisect_left(self._old_openings, at)] == at

    def _stayed_beside(self, run: range) -> tuple[int, int]:
        index = bisect_left(self._stayed, run.start)
        left = self._kept[self._stayed[index - 1]] if index else -1
        right = self._kept[self._stayed[index]] if index < len(self._stayed) else len(self._new)
        return left, right

    def _cut(self, run: range, left: int, right: int) -> Cut:
        """It takes along the space that parted it from its neighbour, so that lines stay lines."""
        old, new = self._old, self._new
        start, end = old.span(run)
        if left < 0 or old.opens_line(run.start):
            ahead = range(left + 1, min(right + 1, len(new)))
            if (line := next(filter(new.opens_line, ahead), None)) is not None:
                end = old.starts[run.stop] if run.stop < len(old) else end
                return Cut(start, end, new.starts[line])
        start = old.ends[run.start - 1] if run.start else start
        return Cut(start, end, new.ends[left] if left >= 0 else 0)

    def _move(self, pairs: list[tuple[int, int]]) -> Move:
        was, now = (range(first, last + 1) for first, last in zip(pairs[0], pairs[-1], strict=True))
        return Move(self._cut(was, *self._stayed_beside(was)), *self._new.span(now))


def _openings(tokens: WordsAndSigns) -> list[int]:
    """Where sentences begin, and last where the text ends. An abbreviation does no harm here."""

    def follows_a_stop(at: int) -> bool:
        return tokens.texts[at - 1].strip() in STOPS

    found = (at for at in range(len(tokens)) if tokens.opens_line(at) or follows_a_stop(at))
    return [*found, len(tokens)]


def _runs_without(taken: Container[int], length: int) -> list[range]:
    runs: list[range] = []
    for at in range(length):
        if at not in taken:
            start = runs.pop().start if runs and runs[-1].stop == at else at
            runs.append(range(start, at + 1))
    return runs
