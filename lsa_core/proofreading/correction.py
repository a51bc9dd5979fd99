"""What proofreading has to say about one place in a text."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import regex

_WORD_BEFORE = regex.compile(r"(?r)\S{0,30}")
_WORD_AFTER = regex.compile(r"\w{0,30}")


class Kind(StrEnum):
    SPELLING = "spelling"
    CAPITALS = "capitals"
    PUNCTUATION = "punctuation"
    AGREEMENT = "agreement"
    WORD_FORM = "word_form"
    ARTICLE = "article"
    PREPOSITION = "preposition"
    CONFUSED_WORD = "confused_word"
    WORDING = "wording"
    FRAGMENT = "fragment"
    RUN_ON = "run_on"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Kind.SPELLING: "Spelling",
    Kind.CAPITALS: "Capital letters",
    Kind.PUNCTUATION: "Punctuation",
    Kind.AGREEMENT: "Agreement",
    Kind.WORD_FORM: "Word forms",
    Kind.ARTICLE: "Articles (a, an, the)",
    Kind.PREPOSITION: "Prepositions",
    Kind.CONFUSED_WORD: "Confused words",
    Kind.WORDING: "Missing, extra or misplaced words",
    Kind.FRAGMENT: "Sentence fragments",
    Kind.RUN_ON: "Run-on sentences",
}


@dataclass(frozen=True)
class Correction:
    """`text[start:end]` is wrong. A suggestion takes its place; there is none if none is sure."""

    start: int
    end: int
    kind: Kind
    message: str
    suggestions: tuple[str, ...] = ()

    def touching(self, text: str) -> tuple[str, str]:
        """The words on each side of a sign or space. Without them, " ." and "." look the same."""
        if text[self.start : self.end][:1].isalnum():
            return "", ""
        before = _WORD_BEFORE.match(text, endpos=self.start)
        after = _WORD_AFTER.match(text, pos=self.end)
        return before[0] if before else "", after[0] if after else ""


def without_overlaps(corrections: Iterable[Correction]) -> list[Correction]:
    """In the order of the text. Of two that overlap, the one that was given first stays."""
    kept, taken = [], set[int]()
    for correction in corrections:
        if taken.isdisjoint(places := range(correction.start, correction.end)):
            kept.append(correction)
            taken.update(places)
    return sorted(kept, key=lambda correction: correction.start)
