"""The words that a misspelt English word may stand for, and how likely each is, context aside."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lsa_core.proofreading.dictionary import CONTRACTIONS, english_words, is_english
from lsa_core.proofreading.word_forms import paradigms
from lsa_core.text.frequency import zipf

# Suggestions come from this many of the commonest words.
SUGGESTED_WORDS = 50_000
MOST_CANDIDATES = 12
# A slip is one letter added, dropped or changed, or two letters swapped.
MOST_SLIPS = 3
# No two words run together are longer, and trying to part a string costs the square of its length.
LONGEST_WORD = 60
# Each word takes a byte for every listed word.
_WORDS_AT_ONCE = 100
# In log-odds: what one changed letter costs, one changed sound, and a changed first letter,
# and what a word gains by being ten times as common.
LETTER, SOUND, FIRST_LETTER, COMMONNESS = 2.5, 2.0, 1.5, 0.8
# What a missing space costs, and a regular ending on an irregular word, as in "hitted".
SPACE, REGULAR_ENDING = 5.5, 1.5

_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        *(("'", ""), ("ph", "f"), ("^kn", "n"), ("^wr", "r"), ("wh", "w"), ("gh", "")),
        *(("[tsc]i(?=[aou])|t?ch|sh", "S"), ("c(?=[eiy])|z", "s"), ("c|q", "k"), ("x", "ks")),
        *(("(?<=..[^aeiou])e(?=s?$|ly|ment|ful)", ""), ("[aeiouy]+", "a"), (r"(.)\1", r"\1")),
    )
]
_REGULAR_ENDINGS = {"ed": "VBD", "d": "VBD", "s": "NNS", "es": "NNS", "er": "JJR", "est": "JJS"}


def candidates(words: Sequence[str]) -> list[dict[str, float]]:
    """For each word in lower case: its likeliest corrections, each with its log-odds."""
    distinct = [word for word in dict.fromkeys(words) if len(word) <= LONGEST_WORD]
    rows = distances(distinct, _suggested(), MOST_SLIPS)
    found = {word: _likeliest(word, row) for word, row in zip(distinct, rows, strict=True)}
    return [found.get(word, {}) for word in words]


def distances(words: Sequence[str], listed: Sequence[str], most: int) -> Iterator[np.ndarray]:
    """For each word: how many slips it is from each listed word, or `most` + 1 if more."""
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = words[start : start + _WORDS_AT_ONCE]
        yield from process.cdist(
            some, listed, scorer=OSA.distance, score_cutoff=most, dtype=np.int8
        )


def is_compound(word: str) -> bool:
    """Whether it is two words, or a word with a usual prefix or ending, as new terms are."""
    if len(word) > LONGEST_WORD:
        return False
    affixes = "un|non|re|pre|anti|mis|sub|inter|multi|cyber|bio|neuro|eco|micro|co|de|hyper"
    core = re.sub(rf"^(?:{affixes})|(?:ness|less|like|ish|ism|ist|able)s?$", "", word)
    return (core != word and len(core) > 3 and is_english(core)) or any(
        is_english(word[:at]) and is_english(word[at:]) for at in range(4, len(word) - 3)
    )


def _likeliest(word: str, slips: np.ndarray) -> dict[str, float]:
    suggested = _suggested()
    near = np.flatnonzero(slips <= min(len(word) // 2, MOST_SLIPS))
    # The list is in order of frequency, which a stable sort keeps among equals.
    nearest = near[np.argsort(slips[near], kind="stable")][: 4 * MOST_CANDIDATES]
    costs = {suggested[at]: _cost(word, suggested[at]) for at in nearest}
    costs |= dict.fromkeys(_parted(word), SPACE)
    costs |= dict.fromkeys(_irregular_forms(word), REGULAR_ENDING)
    costs.pop(word, None)
    odds = {
        other: COMMONNESS * min(zipf(part, "en") for part in other.split()) - cost
        for other, cost in costs.items()
    }
    return dict(sorted(odds.items(), key=lambda pair: -pair[1])[:MOST_CANDIDATES])


def _cost(written: str, meant: str) -> float:
    if written == meant.replace("'", ""):
        return 0
    cost = LETTER * OSA.distance(written, meant) + SOUND * OSA.distance(
        sound_of(written), sound_of(meant)
    )
    # Two letters in the wrong order are one slip of the fingers, however they sound.
    if sorted(written) == sorted(meant):
        cost = min(cost, LETTER * OSA.distance(written, meant) + SOUND / 4)
    return cost + FIRST_LETTER * (written[0] != meant[0])


def _parted(word: str) -> Iterator[str]:
    for at in range(1, len(word) - 1):
        parts = word[:at], word[at:]
        # A short string is in every word list, so it must be a very common word.
        if all(zipf(part, "en") > (6 if len(part) < 3 else 4.3) for part in parts):
            yield " ".join(parts)


def _irregular_forms(word: str) -> Iterator[str]:
    for ending, tag in _REGULAR_ENDINGS.items():
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            for base in (stem, stem[:-1]) if stem[-1] == stem[-2] else (stem,):
                yield from (
                    forms[tag]
                    for forms in paradigms(base)
                    if tag in forms and zipf(base, "en") > 4 and base in forms.values()
                )


@lru_cache(50_000)
def sound_of(word: str) -> str:
    """A rough key, which is the same for most words that sound the same."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


@cache
def _suggested() -> list[str]:
    common = (word for word in english_words()[:SUGGESTED_WORDS] if len(word) > 1)
    return list(dict.fromkeys([*CONTRACTIONS, *common]))
