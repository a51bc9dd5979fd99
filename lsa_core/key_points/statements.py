"""A stretch of an answer, or a wording of a point, as the words that it is compared by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

import numpy as np
from rapidfuzz.distance import OSA

from lsa_core.key_points import english
from lsa_core.key_points.english import CALLED_FALSE
from lsa_core.text.cleaning import clean
from lsa_core.text.frequency import content_weights, rarities
from lsa_core.text.language import SAMPLE_CHARACTERS, detect_language
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.stems import stems
from lsa_core.text.words import words

# Even a common word, such as "more" or "one", may be what a point is about.
LEAST_WEIGHT = 0.3
# A denial bears on the next few terms.
DENIAL_REACH = 3
# In a language other than English, linking words are taken to be its hundred or so commonest.
LINKING_RARITY = 2.9
# The rarity that is given to a word on no list.
UNLISTED = 7
# Sentences and wordings are asked for again and again. Whole essays would fill the memory.
MOST_REMEMBERED_CHARACTERS = 600
# The commonest ways to say "not". A language that is missing here learns them from ticks.
DENIALS = {
    "af": "nie geen nooit", "ar": "لا ليس ليست لم لن", "ca": "no mai", "da": "ikke ingen aldrig",
    "de": "nicht kein keine keinen keinem keiner nie niemals", "el": "δεν μην", "he": "לא אין",
    "es": "no nunca ningún ninguna", "fi": "ei eivät", "fr": "pas jamais aucun aucune",
    "hi": "नहीं", "hu": "nem nincs", "id": "tidak bukan", "it": "non mai", "ja": "ない ません",
    "nl": "niet geen nooit", "no": "ikke ingen aldri", "pl": "nie", "pt": "não nunca", "ro": "nu",
    "ru": "не нет", "sv": "inte ingen aldrig", "tr": "değil yok", "uk": "не немає",
    "vi": "không", "zh": "不 没 沒",
}  # fmt: skip

# A denial's reach ends with its sentence, at these, and at a word that joins two clauses.
_CLAUSE_END = re.compile(r"[;:]\s|；")
_JOINT = re.compile(r"\s(?=(?:because|so|but|and|since|then|if|when|while)\s)")


@dataclass(frozen=True)
class Statement:
    text: str
    language: str
    words: list[str]
    stems: list[str]
    # For each word: whether it only holds the sentence together, as "of" does, or denies.
    linking: list[bool]
    denying: list[bool]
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

    @cached_property
    def clauses(self) -> list["Statement"]:
        texts = [
            text
            for start, end in sentence_spans(self.text, self.language)
            for stretch in _CLAUSE_END.split(self.text[start:end])
            for text in ([stretch] if CALLED_FALSE.search(stretch) else _JOINT.split(stretch))
        ]
        parts = [statement(text, self.language) for text in texts]
        return [part for part in parts if part.words]

    @cached_property
    def denied(self) -> frozenset[str]:
        """The terms that come soon after a denial in their clause, and nowhere else."""
        under: set[str] = set()
        outside: set[str] = set()
        for clause in self.clauses if self.denials else ():
            reach, most = 0, len(clause.words) if CALLED_FALSE.search(clause.text) else DENIAL_REACH
            for word, stem, denies in zip(clause.words, clause.stems, clause.denying, strict=True):
                if denies:
                    reach = 0 if reach == most or reach > DENIAL_REACH else most
                elif stem in self.terms and not (reach and word in english.TRUTHS):
                    (under if reach else outside).add(stem)
                    reach = max(reach - 1, 0)
        return frozenset(under - outside)

    def denials_about(self, other: "Statement") -> int:
        """Those in the clauses that have most to do with the other. The rest are beside it."""
        if not self.denials:
            return 0
        shares = [clause.share_of(other.terms) for clause in self.clauses]
        related = zip(self.clauses, shares, strict=True)
        return sum(clause.denials for clause, share in related if share >= max(shares) / 2)

    @property
    def denials(self) -> int:
        return sum(self.denying)

    @cached_property
    def directions(self) -> frozenset[tuple[str, str]]:
        """The terms on which "from … to …" and "… than …" turn, where the two sides differ."""
        found = set()
        for opening, turning in (("from", "to"), ("from", "into"), ("", "than")):
            if turning not in self.words or (opening and opening not in self.words):
                continue
            start = self.words.index(opening) if opening else 0
            turn = len(self.words) - 1 - self.words[::-1].index(turning)
            before, after = self.stems[start:turn], self.stems[turn:]
            sides = [
                next((stem for stem in side if stem in self.terms and stem not in other), "")
                for side, other in ((before, after), (after, before))
            ]
            if all(sides):
                found.add((sides[0], sides[1]))
        return frozenset(found)

    def has(self, term: str) -> bool:
        return term in self.terms or any(_misspells(own, term) for own in self.unlisted)

    def share_of(self, terms: dict[str, float]) -> float:
        """How much of these terms it has, by their weight."""
        return sum(w for term, w in terms.items() if self.has(term)) / (sum(terms.values()) or 1)

    def terms_beyond(self, *others: "Statement") -> dict[str, float]:
        return {t: w for t, w in self.terms.items() if not any(each.has(t) for each in others)}


def statement(text: str, language: str) -> Statement:
    return (_remembered if len(text) <= MOST_REMEMBERED_CHARACTERS else _read)(text, language)


def _read(text: str, language: str) -> Statement:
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
    return Statement(text, language, found, stemmed, linking, denying, terms, unlisted)


_remembered = lru_cache(4096)(_read)


def language_of(texts: Sequence[str]) -> str:
    """Detection goes by letters, which mislead on a short key such as "Osmosis moves water".

    So English wins wherever the words are at least as common in it as in the detected language.
    """
    language, opening = detect_language(texts), words(" ".join(texts)[:SAMPLE_CHARACTERS])
    if language == "en" or not "".join(opening).isascii():
        return language
    rarity = [
        np.nan_to_num(rarities(opening, each), nan=UNLISTED).sum() for each in ("en", language)
    ]
    knows_it = np.count_nonzero(~np.isnan(rarities(opening, "en"))) > len(opening) / 2
    return "en" if knows_it and rarity[0] <= rarity[1] else language


def reverses(first: Statement, second: Statement) -> bool:
    """Whether one denies the other or turns it round. "Not open" is "closed", and does neither."""
    swapped = opposed(first.terms_beyond(second), second.terms_beyond(first))
    # "The shorter, the higher" is "the longer, the lower".
    turns = min(len({one for one, _ in swapped}), len({other for _, other in swapped}))
    denied = first.denials_about(second) + second.denials_about(first)
    return (denied + turns + runs_backwards(first, second)) % 2 == 1


def runs_backwards(first: Statement, second: Statement) -> bool:
    """As "from low to high" does against "from high to low"."""
    return any((end, start) in second.directions for start, end in first.directions)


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
        # Chinese joins its denials to the word after them.
        return [word in denials or (language == "zh" and word[0] in denials) for word in found]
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
