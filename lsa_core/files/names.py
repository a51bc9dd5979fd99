"""Find the person on a class list whom a name, an id or a file's name stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Letters that have no plain form in Unicode, and apostrophes, which join a name.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None, "’": None}
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"\d+|[^\s\d!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
LONGEST_NAME_WORDS = 6
# A shorter number in a file's name is more likely a draft or a date than a student's id.
SHORTEST_ID = 3


class Match(NamedTuple):
    """`sure` is false where only part of the name agrees, so that a person should check."""

    index: int  # type: ignore[assignment]
    sure: bool


def plain_words(text: str) -> list[str]:
    """Words and numbers, without case, accents or punctuation."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(bare.translate(_PLAIN))


def name_key(name: str) -> str:
    """The same for "Doe, José" and "jose doe"."""
    return " ".join(sorted(plain_words(name)))


def could_be_one_person(first: str, second: str) -> bool:
    """False only if both names are known, and no part of one is in the other."""
    ours, theirs = plain_words(first), plain_words(second)
    return (
        not (ours and theirs)
        or any(word in "".join(theirs) for word in ours if len(word) > 1)
        or any(word in "".join(ours) for word in theirs if len(word) > 1)
    )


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
