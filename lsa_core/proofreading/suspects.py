"""Words that may be wrong, with their possible fixes and the evidence for each."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from math import exp

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.proofreading import edits, spelling
from lsa_core.proofreading.dictionary import is_english, relatives
from lsa_core.proofreading.edits import DELETE, EDITS, INFLECT, INSERT, MISSPELT, REPLACE
from lsa_core.proofreading.tagger import softmax
from lsa_core.proofreading.tokens import Token
from lsa_core.proofreading.word_forms import inflected, tags_of
from lsa_core.text.frequency import zipf

# A word that the tagger doubts less than this is hardly ever marked in the end.
LEAST_DOUBT = 0.25
# More than thirty times in a million words.
EVERYDAY_ZIPF = 4.5
# Only words such as "the" and "they" are commoner, and no name is.
FUNCTION_WORD_ZIPF = 5.5
# The tagger's likeliest for each word.
EDITS_CONSIDERED = 6
# How far the gap model's log-probability counts in choosing a fix, beside its own log-odds.
CONTEXT_WEIGHT = 0.6
# In log-probability: the fix fits its place 400 times as well as what was written.
CLEAR_GAIN = 6


@dataclass
class Fix:
    edit: str
    # The word that is written in, if any.
    word: str
    # Before the gap model is asked: the tagger's log-probability, or the speller's log-odds.
    odds: float
    # The gap model's log-probability of the word in this place.
    fit: float = 0

    @property
    def score(self) -> float:
        return self.odds + CONTEXT_WEIGHT * self.fit


@dataclass
class Suspect:
    sentence: Sequence[Token]
    # Its index in the sentence.
    at: int
    # The tagger's probability that something is wrong here, and its mean for the other words.
    doubt: float
    doubt_around: float
    # It is in no dictionary.
    is_unknown: bool
    # The best comes first. All of them insert a word, or none does.
    fixes: list[Fix] = field(default_factory=list)
    # How well the word as written fits its place.
    fit: float = 0

    @property
    def token(self) -> Token:
        return self.sentence[self.at]

    @property
    def best(self) -> Fix:
        return self.fixes[0]

    @property
    def inserts(self) -> bool:
        return self.best.edit.startswith(INSERT)

    @property
    def looks_like_a_name(self) -> bool:
        """By the word alone. `exemptions.names` goes by where in the text it has a capital."""
        word = self.token.text.lower()
        return self.token.text[0].isupper() and not (
            tags_of(word) or zipf(word, "en") > FUNCTION_WORD_ZIPF
        )

    @property
    def fix_reads_clearly_better(self) -> bool:
        return self.best.fit - self.fit > CLEAR_GAIN

    @property
    def share_of_edit(self) -> float:
        """How much of the tagger's doubt is put down to the best fix."""
        return 1 if self.best.edit == MISSPELT else min(exp(self.best.odds) / self.doubt, 1)

    @property
    def shares(self) -> Vector:
        """The probability of each fix, given that one of them is right."""
        scores = np.array([fix.score for fix in self.fixes])
        return softmax(scores[None])[0]


def suspects_in(
    sentences: Sequence[Sequence[Token]], probabilities: Matrix, names: Container[Token]
) -> list[Suspect]:
    """`probabilities` has a row for each token, and a column for each edit."""
    found, start = [], 0
    for sentence in sentences:
        rows = probabilities[start : start + len(sentence)]
        start += len(sentence)
        doubts = 1 - rows[:, EDITS.index(edits.KEEP)]
        for at, (token, doubt) in enumerate(zip(sentence, doubts.tolist(), strict=True)):
            is_name = token in names
            is_unknown = not is_name and _is_unknown(token.text)
            if is_unknown or doubt >= LEAST_DOUBT:
                around = (float(doubts.sum()) - doubt) / len(sentence)
                suspect = Suspect(sentence, at, doubt, around, is_unknown)
                suspect.fixes = [Fix(MISSPELT, "", 0)] if is_unknown else _fixes(suspect, rows[at])
                if suspect.fixes and (not is_name or _leaves_a_name_alone(suspect)):
                    found.append(suspect)
    misspelt = [suspect for suspect in found if suspect.best.edit == MISSPELT]
    spellings = spelling.candidates([suspect.token.text.lower() for suspect in misspelt])
    for suspect, odds in zip(misspelt, spellings, strict=True):
        suspect.fixes = [Fix(MISSPELT, *each) for each in odds.items()] or suspect.fixes
    return found


def _leaves_a_name_alone(suspect: Suspect) -> bool:
    """A word may be missing before a name, and an everyday word with a capital may be no name."""
    is_everyday = zipf(suspect.token.text.lower(), "en") > EVERYDAY_ZIPF
    return suspect.inserts or (
        is_everyday and (not suspect.at or suspect.best.edit == edits.SMALL_LETTER)
    )


def _fixes(suspect: Suspect, probabilities: Vector) -> list[Fix]:
    """The likeliest edit that can be made to the word, with those that compete for its place."""
    by_result: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    for index in np.argsort(-probabilities)[:EDITS_CONSIDERED]:
        edit = EDITS[index]
        words = _words_written(edit, suspect)
        for word in words:
            action = INSERT if edit.startswith(INSERT) else REPLACE if word else edit
            by_result[action, word].append((probabilities[index] / len(words), edit))
    ranked = sorted(by_result.items(), key=lambda item: -sum(share for share, _ in item[1]))
    return [
        Fix(max(ways)[1], word, float(np.log(sum(share for share, _ in ways) + 1e-9)))
        for (action, word), ways in ranked
        if action == ranked[0][0][0]
    ]


def _words_written(edit: str, suspect: Suspect) -> list[str]:
    """What the edit could write in: "" if it writes no word, and nothing if it cannot be made."""
    text, following = suspect.token.text, suspect.sentence[suspect.at + 1 : suspect.at + 2]
    word, argument = text.lower(), edit.rpartition(" ")[2]
    if edit.startswith(INSERT):
        return [argument] if text[0].isalnum() and (suspect.at or argument.isalpha()) else []
    if edit.startswith(REPLACE):
        return [argument] if edits.may_replace(word, argument) else []
    if edit.startswith(INFLECT):
        return [form] if (form := inflected(word, argument)) else []
    if edit == DELETE:
        return [""] if _is_word(text) or text == "," else []
    if not _is_word(text):
        return []
    if edit == edits.RELATIVE:
        return relatives(word)[:8]
    if edit == edits.POSSESSIVE:
        return [] if "'" in word else [f"{inflected(word, 'NN') or word}'s"]
    if edit == edits.NOT_POSSESSIVE:
        return [form] if word.endswith("'s") and (form := inflected(word[:-2], "NNS")) else []
    after = following[0].text if following else ""
    possible = {
        MISSPELT: len(word) > 1,
        edits.CAPITAL: text[0].islower(),
        edits.SMALL_LETTER: text.istitle() and suspect.at > 0 and word.split("'")[0] != "i",
        edits.JOIN: after.isalpha() and is_english(word + after),
        edits.SWAP: after.isalpha(),
        edits.FRAGMENT: suspect.at == 0 and suspect.sentence[-1].text == ".",
        edits.ODD_WORD: True,
    }
    return [""] if possible.get(edit) else []


def _is_unknown(text: str) -> bool:
    # A letter or two by themselves are a symbol, or part of an abbreviation.
    return (
        _is_word(text) and (len(text) > 2 or text.lower() == "im") and not is_english(text.lower())
    )


def _is_word(text: str) -> bool:
    return text.isascii() and text.replace("'", "").isalpha()
