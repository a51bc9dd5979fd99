"""REALEC's learners' sentences as running text, in a half to fit on and a half to test on."""

import re
from dataclasses import dataclass
from itertools import groupby

from benchmarks import data

_JOINS_THE_WORD_BEFORE = re.compile(r"[.,;:?!%)\]]+|n't|'(?:s|m|re|ve|d|ll)?|-")


@dataclass(frozen=True)
class Sentence:
    text: str
    # For each of the data's words: where it is in the text, and whether it was marked wrong.
    spans: list[tuple[int, int]]
    wrong: list[bool]


def sentences(half: str) -> list[Sentence]:
    """The even sentences are the half to "fit" and tune on, and the odd ones the "test"."""
    found = []
    for number, group in groupby(data.rows("realec/words.csv"), lambda row: int(row["sentence"])):
        if ("fit", "test")[number % 2] == half:
            rows = list(group)
            text, spans = joined([row["word"].replace('\\"', '"') for row in rows])
            found.append(Sentence(text, spans, [row["wrong"] == "1" for row in rows]))
    return found


def joined(words: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """Words that were parted by spaces, as they would be written."""
    text, spans, opens = "", [], True
    for word in words:
        closes = word == '"' and text.count('"') % 2 == 1
        text += "" if opens or closes or _JOINS_THE_WORD_BEFORE.fullmatch(word) else " "
        spans.append((len(text), len(text) + len(word)))
        text += word
        opens = word in ("(", "[", "$", "-") or (word == '"' and not closes)
    return text, spans
