"""Cut marked stretches out of one essay, and point at them in the text as it was given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsa_core.screening import boilerplate
from lsa_core.screening.flags import Flag, Reason, flag
from lsa_core.text.cleaning import clean, original_spans

_OPENING = "\"'([«¿¡@#$「《（"
# What follows a stretch's last word and belongs to it: marks, spaced as in French or not.
_CLOSING = re.compile(r"[^\w\s]*(?: [.!?]+)?")


@dataclass(frozen=True)
class Screened:
    """`counted` is the cleaned text to score. `with_doubtful` keeps what may have been honest."""

    counted: str
    with_doubtful: str
    flags: tuple[Flag, ...]

    @property
    def held(self) -> bool:
        return any(each.holds for each in self.flags)


class _Stretch(NamedTuple):
    start: int
    end: int
    reason: Reason
    suspect: bool


class Argument:
    """An essay without its front and back matter. Training finds it once, and reads it twice."""

    def __init__(self, essay: str) -> None:
        self.in_place, self.flags = boilerplate.body(essay)
        self.cleaned = clean(self.in_place).rstrip()

    @classmethod
    def of(cls, essay: "str | Argument") -> "Argument":
        return essay if isinstance(essay, Argument) else cls(essay)

    def __len__(self) -> int:
        """That of the essay, in characters."""
        return len(self.in_place)


class Body:
    """The cleaned body of an essay, within the word limit if there is one."""

    def __init__(self, text: str | Argument, word_limit: int = 0) -> None:
        argument = Argument.of(text)
        self._original, self._flags = argument.in_place, argument.flags
        self._whole = argument.cleaned
        cut = boilerplate.past_limit(self._whole, word_limit) if word_limit else len(self._whole)
        self.cleaned = self._whole[:cut]
        self._stretches: list[_Stretch] = []

    def mark(self, start: int, end: int, reason: Reason, *, suspect: bool) -> None:
        """Mark these words of `cleaned`, with their punctuation. Mark from left to right."""
        taken = self._stretches[-1].end if self._stretches else 0
        while start > taken and self.cleaned[start - 1] in _OPENING:
            start -= 1
        if closing := _CLOSING.match(self.cleaned, end):
            end = closing.end()
        self._stretches.append(_Stretch(start, end, reason, suspect))

    def screened(self, holds: Sequence[Reason]) -> Screened:
        stretches = list(self._stretches)
        if len(self.cleaned) < len(self._whole):
            stretches.append(
                _Stretch(len(self.cleaned), len(self._whole), Reason.PAST_LIMIT, False)
            )
        flags = list(self._flags)
        if stretches:
            spans = original_spans(self._original, [(each.start, each.end) for each in stretches])
            for each, (start, end) in zip(stretches, spans, strict=True):
                flags.append(flag(each.reason, start, end))
            flags.sort(key=lambda each: each.start or 0)
        dropped = [each for each in self._stretches if each.reason != Reason.UNSURE]
        return Screened(
            counted=self._without(dropped),
            with_doubtful=self._without([each for each in dropped if not each.suspect]),
            flags=(*(flag(reason, holds=True) for reason in holds), *flags),
        )

    def _without(self, stretches: Sequence[_Stretch]) -> str:
        if not stretches:
            return self.cleaned.strip()
        starts = [0, *(each.end for each in stretches)]
        ends = [*(each.start for each in stretches), len(self.cleaned)]
        kept = (self.cleaned[start:end] for start, end in zip(starts, ends, strict=True))
        return clean("".join(kept)).strip()
