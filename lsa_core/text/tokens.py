"""A text as its words and signs, each with its place, for comparing it with another version."""

from bisect import bisect_left, bisect_right

import regex

from lsa_core.text.word_rule import ACCENT, CHINESE_AND_JAPANESE, LETTER_OR_DIGIT

# A sign is all that is drawn as one, so that no emoji is cut apart.
_TOKEN = regex.compile(rf"(?V1)[[{LETTER_OR_DIGIT}{ACCENT}'’]--[{CHINESE_AND_JAPANESE}]]+|(?=\S)\X")
# A word processor curls the quotation marks that a browser leaves straight.
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class WordsAndSigns:
    def __init__(self, text: str) -> None:
        self.text = text
        plain = text.translate(_STRAIGHT)
        found = list(_TOKEN.finditer(plain))
        self.texts = [each[0] if each[0][0].isalnum() else _spaced(plain, each) for each in found]
        self.starts = [each.start() for each in found]
        self.ends = [each.end() for each in found]

    def __len__(self) -> int:
        return len(self.texts)

    def under(self, start: int, end: int) -> range:
        """Those that these characters touch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def span(self, tokens: range) -> tuple[int, int]:
        return self.starts[tokens.start], self.ends[tokens.stop - 1]

    def opens_line(self, at: int) -> bool:
        return at == 0 or "\n" in self.text[self.ends[at - 1] : self.starts[at]]


def _spaced(text: str, sign: regex.Match[str]) -> str:
    """A sign with the spaces beside it, since moving one of those is a change too."""
    beside = text[sign.start() - 1 : sign.start()], text[sign.end() : sign.end() + 1]
    return sign[0].join("" if each.strip() else " " for each in beside)
