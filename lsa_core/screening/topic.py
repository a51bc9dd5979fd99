"""Evidence that a word comes from a text on some other subject.

Words fall into a few kinds by how much more this class uses them than the language does. The
evidence is the log ratio of a kind's share of the language to its share of the class's essays.
Those shares are measured with each essay left out, so they are right for ten essays or thousands,
and the evidence fades by itself when the essays answer many prompts.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lsa_core.arrays import Indices, Vector
from lsa_core.model_file import stored
from lsa_core.screening.vocabulary import FUNCTION_WORD, Reading, Vocabulary
from lsa_core.text.frequency import RAREST

_FREQUENCY_EDGES = np.array([3e-6, 3e-5, 2e-4])
_KEYNESS_EDGES = np.array([0.5, 1.2, 3, 8, 25])
_NO_TOPIC = 0
_FIRST_NEW = 1
_FIRST_SEEN = _FIRST_NEW + len(_FREQUENCY_EDGES) + 1
_KINDS = _FIRST_SEEN + 2 * (len(_KEYNESS_EDGES) + 1)
# Another essay by a student sounds more like this class than the language at large does.
_LIKE_THE_CLASS = 0.15
# Text with no sign either way is suspect too, by this share of the evidence in favour of the
# class's least typical essays.
_DRIFT = 0.4
# A function word says less of the topic than other words do.
_VOICE = 0.7
_BY_CHANCE = 3
# Being in the readings says less than being in the essays.
_GIVEN = 0.25
_WORDS_A_PASSAGE = 300


@dataclass(frozen=True)
class Topic:
    evidence: Vector = stored("evidence")
    function_words: Indices = stored("function_words")
    essays: int = stored("essays")
    words: int = stored("words")
    given_words: int = stored("given_words")
    drift: float = stored("drift")

    @classmethod
    def fit(cls, reading: Reading, vocabulary: Vocabulary) -> Self:
        sizes = len(reading.stream.sizes), len(reading.stream), int(vocabulary.given.sum())
        ranks = int(vocabulary.function_word.max()) + 1
        function_words = np.bincount(reading.function_word, minlength=ranks)
        blank = cls(np.zeros(_KINDS), function_words, *sizes, drift=0.0)
        in_class = np.bincount(blank._kinds_in(reading), minlength=_KINDS) + 1.0
        kinds = blank._kinds(vocabulary.frequency, vocabulary.essays, vocabulary.given)
        in_language = np.bincount(kinds, vocabulary.frequency, _KINDS) + RAREST
        in_class, in_language = (share / share[1:].sum() for share in (in_class, in_language))
        evidence = _log_odds(in_language / in_class)
        evidence[_NO_TOPIC] = 0
        topic = replace(blank, evidence=evidence)
        reassurance = -reading.stream.share_by_text(topic.against(reading))
        return replace(topic, drift=_DRIFT * max(float(np.quantile(reassurance, 0.1)), 0.0))

    def against(self, reading: Reading) -> Vector:
        stream = reading.stream
        # A story says "I was" where an argument says "they can".
        used = self.function_words[reading.function_word] - reading.own
        voice = _log_odds((self.words * reading.frequency + _BY_CHANCE) / (used + _BY_CHANCE))
        subject = self.evidence[self._kinds_in(reading)]
        evidence = np.where(reading.function_word, _VOICE * voice, subject)
        # The two characters of one Chinese word are one piece of evidence.
        return evidence / (1 + stream.is_character) + self.drift

    def _kinds_in(self, reading: Reading) -> Indices:
        kinds = self._kinds(reading.frequency, reading.essays, reading.given)
        return np.where(reading.stream.is_number, _NO_TOPIC, kinds)

    def _kinds(self, frequency: Vector, essays: Indices, given: Indices) -> Indices:
        rate = np.maximum(frequency, RAREST)
        expected = -self.essays * np.expm1(-rate * (self.words / max(self.essays, 1)))
        in_given = given / (rate * max(self.given_words, _WORDS_A_PASSAGE))
        keyness = np.maximum(essays / np.maximum(expected, RAREST), in_given * _GIVEN)
        # A word that one other writer used may be chance, however rare it is.
        witnesses = essays + np.minimum(given, 2)
        seen = _FIRST_SEEN + 2 * _KEYNESS_EDGES.searchsorted(keyness) + (witnesses > 2)
        kinds = np.where(witnesses > 0, seen, _FIRST_NEW + _FREQUENCY_EDGES.searchsorted(frequency))
        # A word that nobody has seen is most likely a misspelling, and says nothing of the topic.
        silent = (frequency >= FUNCTION_WORD) | ((frequency == 0) & (witnesses == 0))
        return np.where(silent, _NO_TOPIC, kinds)


def _log_odds(language_over_class: Vector) -> Vector:
    return np.log(_LIKE_THE_CLASS + (1 - _LIKE_THE_CLASS) * language_over_class)
