"""How far two ways of writing a name agree."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from itertools import permutations

# Letters that have no plain form in Unicode, and apostrophes, which join a name.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "'": None, "’": None}
)
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_WORD = re.compile(r"\d+|[^\s\d!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f]+")
_DIRECTION_CONTROLS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_BETWEEN_PARTS = re.compile(r" [-–—] |_")
LONGEST_NAME_WORDS = 6
# In fewer files, what they share may as well be their author.
FEWEST_FILES_WITH_A_TITLE = 3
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


def names_beside_a_title(file_stems: Collection[str]) -> dict[str, str]:
    """By stem: "Ann Lee" for "Ann Lee - Essay 2", where most of the files have that title."""
    parts = {stem: list(map(str.strip, _BETWEEN_PARTS.split(stem))) for stem in file_stems}
    counts = Counter(part for own in parts.values() for part in set(map(str.casefold, own)))
    fewest = max(FEWEST_FILES_WITH_A_TITLE, len(parts) // 2 + 1)
    found = {}
    for stem, own in parts.items():
        name = " ".join(part for part in own if counts[part.casefold()] < fewest)
        words = name.split()
        has_title = any(counts[part.casefold()] >= fewest for part in own)
        is_name = 1 < len(words) <= LONGEST_NAME_WORDS and not any(map(str.isdigit, name))
        if has_title and is_name and not (words[0].islower() or words[-1].islower()):
            found[stem] = name
    return found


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
