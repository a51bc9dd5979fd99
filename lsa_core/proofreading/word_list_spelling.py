"""Spelling in any language that has a word list: a very rare word, one letter from a common one."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from lsa_core.proofreading import exemptions, reasons, uncheckable
from lsa_core.proofreading.correction import Correction
from lsa_core.proofreading.dictionary import contraction_meant, is_english
from lsa_core.proofreading.mending import in_case_of
from lsa_core.proofreading.spelling import SUGGESTED_WORDS, distances, sound_of
from lsa_core.proofreading.tokens import Token
from lsa_core.text.frequency import as_listed, zipf, zipfs
from lsa_core.text.word_rule import APOSTROPHES

# On the Zipf scale. The lists are of text as people type it, so they hold common misspellings too:
# a word is suspect below RARE, and wrong if a neighbour is commoner by one of these margins.
RARE, MARGIN, MARGIN_OF_AN_ACCENT = 3.0, 2.8, 1.5
# What a word that is not on the list is taken to be: a little rarer than the list's last.
BELOW_THE_LIST = 1.0
# A word that differs only within this many last letters is more likely a rare form of it.
ENDING = 2
# English has a dictionary, which knows its rare words. So this margin will do for any other that is
# spelt by ear, and one of LONG letters may have two slips. Both were chosen on the fitting data.
MARGIN_BY_EAR, LONG = 1.0, 7
# In letters. A shorter word is one letter from too many others.
SHORTEST, LONGEST_NAME = 4, 7
# Their words are not parted by spaces, or are listed without their endings.
_UNCHECKABLE = {"zh", "ja", "ko"}
_CAPITALISING_NOUNS = {"de"}


def has_spelling(language: str) -> bool:
    return language not in _UNCHECKABLE and bool(zipfs(language))


def corrections(
    text: str, sentences: Sequence[Sequence[Token]], language: str
) -> Iterator[Correction]:
    names = exemptions.names(sentences)
    exempt = exemptions.quoted(text, sentences) | (
        set() if language in _CAPITALISING_NOUNS else names
    )
    words = {
        token: as_listed(token.text.rpartition("'")[2], language)
        for token in chain(*sentences)
        if token.is_word
    }
    if uncheckable.is_foreign(words.values(), language):
        yield from uncheckable.as_foreign(list(words), language)
        return
    yield from uncheckable.in_capitals(list(words))
    rare = [word for word in set(words.values()) if _is_suspect(word, language)]
    meant = dict(zip(rare, _meant(rare, language), strict=True))
    for token, word in words.items():
        # These are typed so often that the list takes them for words.
        if (
            language == "en"
            and token not in exempt
            and (whole := contraction_meant(token.text.lower()))
        ):
            fix = in_case_of(token.text, whole)
            yield Correction(token.start, token.end, *reasons.APOSTROPHE, (fix,))
            continue
        # Where any word may have a capital, a name is known only by being short, or on the list.
        is_name = token.text[0].isupper() and (
            len(word) <= LONGEST_NAME or zipf(word, language) > 0
        )
        if meant.get(word) and token not in exempt and not is_name:
            written = token.text.rpartition("'")[2]
            fixes = tuple(_as_written(written, each) for each in meant[word])
            yield Correction(_after_elision(text, token), token.end, *reasons.MISSPELT, fixes)


def _after_elision(text: str, token: Token) -> int:
    """Where "école" starts in "l'école". The token's own text lacks any invisible characters."""
    last = max(text.rfind(sign, token.start, token.end) for sign in f"{APOSTROPHES}'")
    return max(token.start, last + 1)


def _is_suspect(word: str, language: str) -> bool:
    # English words turn up in every language.
    is_rare = language == "en" or zipf(word, language) < RARE
    return len(word) >= SHORTEST and is_rare and not is_english(word)


def _meant(words: Sequence[str], language: str) -> Iterator[list[str]]:
    """For each word, the much commoner words that it is a slip for, if any."""
    common = _common(language)
    unlisted = next(reversed(zipfs(language).values())) - BELOW_THE_LIST
    for word, slips in zip(words, distances(words, common, 2), strict=True):
        own = zipf(word, language) or unlisted
        near = [common[at] for at in np.flatnonzero(slips == 1)]
        found = [
            each
            for each in near
            if own < RARE and zipf(each, language) - own >= _margin(word, each)
        ]
        if language == "en":
            if len(word) >= LONG:
                near += [common[at] for at in np.flatnonzero(slips == 2)]
            found = found or [each for each in near if _is_spelt_by_ear(word, each)]
        yield sorted(found, key=lambda each: _bare(each) != _bare(word))[:3]


def _margin(word: str, other: str) -> float:
    if _bare(word) == _bare(other):
        return MARGIN_OF_AN_ACCENT
    return MARGIN + _differs_in_ending(word, other)


def _differs_in_ending(word: str, other: str) -> bool:
    return Prefix.similarity(word, other) >= max(len(word), len(other)) - ENDING


def _is_spelt_by_ear(word: str, other: str) -> bool:
    """As "definately", "wierd" and "suprise" are."""
    if not is_english(other) or zipf(other, "en") < max(RARE, zipf(word, "en") + MARGIN_BY_EAR):
        return False
    # Many a foreign word sounds like an English one, if it is short or only adds a last "e".
    if len(word) <= SHORTEST or word == f"{other}e":
        return False
    if len(word) == SHORTEST + 1 and set(word) != set(other):
        return False
    lacks_a_letter = len(other) == len(word) + 1 and OSA.distance(word, other) == 1
    is_inside = word[0] == other[0] and not _differs_in_ending(word, other)
    if lacks_a_letter and is_inside and len(word) >= LONG:
        return True
    return sound_of(word) == sound_of(other) or sorted(word) == sorted(other)


def _bare(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _as_written(written: str, word: str) -> str:
    """The list has "ss" for "ß", and "σ" at the end of a word."""
    word = word.replace("ss", "ß", 1) if "ß" in written else word
    return in_case_of(written, word[:-1] + "ς" if word.endswith("σ") else word)


@cache
def _common(language: str) -> list[str]:
    return [word for word in islice(zipfs(language), SUGGESTED_WORDS) if word.isalpha()]
