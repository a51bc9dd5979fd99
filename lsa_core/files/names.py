"""How far two ways of writing a name agree."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import permutations
from typing import NamedTuple

# Letters that have no plain form in Unicode, and apostrophes, which join a name.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None, "’": None}
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"\d+|[^\s\d!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f]+")
_DIRECTION_CONTROLS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
LONGEST_NAME_WORDS = 6
# "Sam" may stand for Samuel, but "Li" is a name of its own and no part of Lisa.
SHORTEST_SHORT_FORM = 3


class Likeness(IntEnum):
    NONE = 0
    # Dev Patel and Priya Patel: one word in common, and others that contradict each other.
    RELATIVES = 1
    # One name is missing.
    UNKNOWN = 2
    # One is the other with a part left out or shortened: Sam Lee and Samuel J. Lee.
    SHORTENED = 3
    SAME = 4


def plain_words(text: str) -> list[str]:
    """Words and numbers, without case, accents or punctuation."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(bare.translate(_PLAIN))


def without_direction_controls(name: str) -> str:
    """An override in a name would reverse the words and marks that follow it on a page."""
    return _DIRECTION_CONTROLS.sub("", name)


def name_key(name: str) -> str:
    """The same for "Doe, José" and "jose doe"."""
    return " ".join(sorted(plain_words(name)))


def run_together(name: str) -> set[str]:
    """The name as one word, starting from each of its parts: "janedoe" and Canvas's "doejane"."""
    words = plain_words(name)
    turns = range(min(len(words), LONGEST_NAME_WORDS))
    return {"".join(words[turn:] + words[:turn]) for turn in turns}


def likeness(first: str, second: str) -> Likeness:
    ours, theirs = (plain_words(name)[:LONGEST_NAME_WORDS] for name in (first, second))
    if not (ours and theirs):
        return Likeness.UNKNOWN
    if name_key(first) == name_key(second) or _spells(first, second) or _spells(second, first):
        return Likeness.SAME
    if _shortens(ours, theirs) or _shortens(theirs, ours):
        return Likeness.SHORTENED
    return Likeness.RELATIVES if set(ours) & set(theirs) else Likeness.NONE


def _spells(word: str, name: str) -> bool:
    """Anna Lee is not Ann Alee, and Lina, with her capital, is not Li Na."""
    return (
        len(plain_words(word)) == 1 and not word.istitle() and name_key(word) in run_together(name)
    )


def _shortens(short: list[str], full: list[str]) -> bool:
    """Each word is one of the other name's, several of them joined, or the start of one."""
    joined = {"".join(parts) for count in (1, 2, 3) for parts in permutations(full, count)}
    starts = [word for word in short if word not in joined]
    rest = [word for word in full if word not in short]
    return len(starts) < len(short) and all(
        (len(start) == 1 or len(start) >= SHORTEST_SHORT_FORM)
        and start.isalpha()
        and any(word.startswith(start) for word in rest)
        for start in starts
    )


_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A shorter number in a file's name is more likely a draft or a date than a student's id.
SHORTEST_ID = 3


class Match(NamedTuple):
    """`sure` is false where only part of the name agrees, so that a person should check."""

    index: int  # type: ignore[assignment]
    sure: bool


class Roster:
    """People, each with a name and any ids. What fits two of them equally matches neither."""

    def __init__(self, people: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._by_id: defaultdict[str, set[int]] = defaultdict(set)
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        self._by_spelling: defaultdict[str, set[int]] = defaultdict(set)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        # One word may be a first name, or any word at all. A Chinese name is one word.
        self._is_whole: list[bool] = []
        for index, (name, ids) in enumerate(people):
            words = plain_words(name)
            self._is_whole.append(len(words) > 1 or (len(name) > 1 and name >= "\u3400"))
            for identifier in filter(None, ids):
                self._by_id[identifier.casefold()].add(index)
            if words:
                self._by_name[name_key(name)].add(index)
            for word, turn in zip(words, _turns(words), strict=False):
                self._by_spelling[turn].add(index)
                self._by_word[word].add(index)

    def with_id(self, identifier: str) -> int | None:
        return _only(self._by_id.get(identifier.casefold(), set()))

    def named(self, name: str) -> set[int]:
        """Everyone whose whole name this is, in any order of its parts."""
        spellings = (self._by_spelling.get(turn, ()) for turn in _turns(plain_words(name)))
        return self._by_name.get(name_key(name)) or {i for found in spellings for i in found}

    def match(self, label: str) -> Match | None:
        """The one person in a label such as "Doe, Jane", "1001" or "Essay 2 - jane_doe"."""
        if not self._is_whole:
            return None
        if (index := self.with_id(label.strip())) is not None:
            return Match(index, True)
        if named := self.named(label):
            return Match(min(named), True) if len(named) == 1 else None
        words = plain_words(_CAMEL_CASE.sub(" ", label))
        tokens = (
            token for token in re.split(r"[\s_/()\[\],-]+", label) if len(token) >= SHORTEST_ID
        )
        by_id = {index for token in tokens for index in self._by_id.get(token.casefold(), ())}
        by_name = self._spelled_in(words)
        if by_id or by_name:
            index = _only(by_id & by_name if by_id and by_name else by_id | by_name)
            # "Essay 101 - Bo" may be by someone who is not listed, and not by student 101.
            sure = index in by_name and self._is_whole[index]
            return None if index is None else Match(index, sure)
        index = self._partly_in(words)
        return None if index is None else Match(index, False)

    def _spelled_in(self, words: list[str]) -> set[int]:
        """Those with the longest whole name: "Ann Lee Smith" is not by Ann Lee."""
        runs = {
            "".join(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, min(start + LONGEST_NAME_WORDS, len(words)) + 1)
        }
        found = runs & self._by_spelling.keys()
        longest = (
            run for run in found if not any(run != other and run in other for other in found)
        )
        return {index for run in longest for index in self._by_spelling[run]}

    def _partly_in(self, words: list[str]) -> int | None:
        """A last name alone, or a name without its middle part."""
        shared: defaultdict[int, int] = defaultdict(int)
        for word in set(words):
            bearers = self._by_word.get(word, set())
            # A word that very many share tells nobody apart, and would make matching quadratic.
            if len(word) > 1 and not word.isdigit() and len(bearers) <= 50:
                for index in bearers:
                    shared[index] += 1
        most = max(shared.values(), default=0)
        return _only({index for index, count in shared.items() if count == most})


def _turns(words: list[str]) -> list[str]:
    """A name run together from each of its parts, as in "janedoe" and Canvas's "doejane"."""
    return ["".join(words[turn:] + words[:turn]) for turn in range(min(len(words), 20))]


def _only(indices: set[int]) -> int | None:
    return min(indices) if len(indices) == 1 else None
