"""A stretch of an answer, or a wording of a point, as the words that it is compared by."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

import numpy as np
from rapidfuzz.distance import OSA

from lsa_core.key_points import english
from lsa_core.text.cleaning import clean
from lsa_core.text.frequency import content_weights, rarities
from lsa_core.text.stems import stems
from lsa_core.text.words import words

# Even a common word, such as "more" or "one", may be what a point is about.
LEAST_WEIGHT = 0.3
# In a language other than English, linking words are taken to be its hundred or so commonest.
LINKING_RARITY = 2.9
# The commonest ways to say "not". A language that is missing here learns them from ticks.
DENIALS = {
    "af": "nie geen nooit", "ar": "لا ليس ليست لم لن", "ca": "no mai", "da": "ikke ingen aldrig",
    "de": "nicht kein keine keinen keinem keiner nie niemals", "el": "δεν μην", "he": "לא אין",
    "es": "no nunca ningún ninguna", "fi": "ei eivät", "fr": "pas jamais aucun aucune",
    "hi": "नहीं", "hu": "nem nincs", "id": "tidak bukan", "it": "non mai", "ja": "ない ません",
    "nl": "niet geen nooit", "no": "ikke ingen aldri", "pl": "nie", "pt": "não nunca", "ro": "nu",
    "ru": "не нет", "sv": "inte ingen aldrig", "tr": "değil yok", "uk": "не немає",
    "vi": "không", "zh": "不 没 没有 不是 不会 不能",
}  # fmt: skip


@dataclass(frozen=True)
class Statement:
    text: str
    words: list[str]
    stems: list[str]
    # For each word: whether it only holds the sentence together, as "of" does.
    linking: list[bool]
    denials: int
    # The stem of each other word, with how much it says.
    terms: dict[str, float]
    # The stems of words that are too rare to be on the language's list, and may be misspelt.
    unlisted: frozenset[str]

    @cached_property
    def trigrams(self) -> frozenset[str]:
        padded = [f" {term} " for term in self.terms]
        return frozenset(term[at : at + 3] for term in padded for at in range(len(term) - 2))

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(stem for stem in self.stems if stem in self.terms))

    def has(self, term: str) -> bool:
        return term in self.terms or any(_misspells(own, term) for own in self.unlisted)

    def share_of(self, terms: dict[str, float]) -> float:
        """How much of these terms it has, by their weight."""
        return sum(w for term, w in terms.items() if self.has(term)) / (sum(terms.values()) or 1)

    def terms_beyond(self, *others: "Statement") -> dict[str, float]:
        return {t: w for t, w in self.terms.items() if not any(each.has(t) for each in others)}


@lru_cache(4096)
def statement(text: str, language: str) -> Statement:
    text = " ".join(clean(text).split())
    found = words(text)
    stemmed, rarity = stems(found, language), rarities(found, language)
    denying = _denying(found, language)
    if language == "en":
        linking = [word in english.LINKING_WORDS for word in found]
    else:
        linking = (rarity < LINKING_RARITY).tolist()
    weights = content_weights(found, language).clip(min=LEAST_WEIGHT).tolist()
    telling = [at for at in range(len(found)) if not linking[at] and not denying[at]]
    # A point may be no more than "A" or "No".
    terms = {stemmed[at]: weights[at] for at in telling or range(len(found))}
    unlisted = frozenset(stemmed[at] for at in telling if np.isnan(rarity[at]))
    return Statement(text, found, stemmed, linking, sum(denying), terms, unlisted)


def opposed(first: Iterable[str], second: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs of English stems, one from each, that mean the opposite."""
    others = list(second)
    return [
        (one, other)
        for one in first
        for other in others
        if other in english.OPPOSITES.get(one, ()) or _undoes(one, other) or _undoes(other, one)
    ]


def _undoes(stem: str, base: str) -> bool:
    return len(base) > 3 and stem.endswith(base) and stem[: -len(base)] in english.NEGATIVE_PREFIXES


def _denying(found: list[str], language: str) -> list[bool]:
    if language != "en":
        denials = words(DENIALS.get(language, ""))
        return [word in denials for word in found]
    return [
        (word in english.DENIALS or word.endswith("n't")) and then not in english.UNDO_A_DENIAL
        for word, then in zip_longest(found, found[1:])
    ]


def _misspells(written: str, term: str) -> bool:
    """Two slips are allowed only late in a word, as "hypotonic" is not "hypertonic"."""
    if len(term) < 5 or written[0] != term[0] or not term.isalpha():
        return False
    slips = 2 if len(term) > 6 and written[:4] == term[:4] else 1
    return OSA.distance(written, term, score_cutoff=slips) <= slips
