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
from lsa_core.screening.vocabulary import FUNCTION_WORD, Vocabulary, WordStatistics
from lsa_core.text.frequency import RAREST

# Bands of about a power of ten, for words that the class has not used.
_FREQUENCY_EDGES = np.array([3e-6, 3e-5, 2e-4])
# Keyness is how many times more often the class uses a word than the language does. The bands
# are few, so that ten essays give each a share that can be measured.
_KEYNESS_EDGES = np.array([0.5, 1.2, 3, 8, 25])
_NO_TOPIC = 0
_FIRST_NEW = 1
_FIRST_SEEN = _FIRST_NEW + len(_FREQUENCY_EDGES) + 1
_KINDS = _FIRST_SEEN + 2 * (len(_KEYNESS_EDGES) + 1)
# Another essay by a student sounds more like this class than the language at large does.
_LIKE_THE_CLASS = 0.15
# Text with no sign either way is suspect too, by this share of the evidence in favour of the
# class's least typical essays.
_BIAS = 0.4
# A function word says less of the topic than other words do.
_REGISTER = 0.7
# Added to both counts of a function word, so that a small class's few uses prove little.
_BY_CHANCE = 3
# Being in the readings says less than being in the essays.
_GIVEN = 0.25
# A shorter prompt is taken to be this long, or its every word would seem to be the topic.
_WORDS_A_PASSAGE = 300


@dataclass(frozen=True)
class ClassTopic:
    evidence: Vector = stored("evidence")
    function_words: Indices = stored("function_words")
    essays: int = stored("essays")
    words: int = stored("words")
    given_words: int = stored("given_words")
    bias: float = stored("drift")

    @classmethod
    def fit(cls, usage: WordStatistics, vocabulary: Vocabulary) -> Self:
        sizes = len(usage.stream.sizes), len(usage.stream), int(vocabulary.given.sum())
        ranks = int(vocabulary.function_word.max()) + 1
        function_words = np.bincount(usage.function_word, minlength=ranks)
        blank = cls(np.zeros(_KINDS), function_words, *sizes, bias=0.0)
        in_class = np.bincount(blank._kinds_in(usage), minlength=_KINDS) + 1.0
        kinds = blank._kinds(vocabulary.frequency, vocabulary.essays, vocabulary.given)
        in_language = np.bincount(kinds, vocabulary.frequency, _KINDS) + RAREST
        in_class, in_language = (share / share[1:].sum() for share in (in_class, in_language))
        evidence = _log_odds(in_language / in_class)
        evidence[_NO_TOPIC] = 0
        topic = replace(blank, evidence=evidence)
        on_topic = -usage.stream.share_by_text(topic.log_odds(usage))
        return replace(topic, bias=_BIAS * max(float(np.quantile(on_topic, 0.1)), 0.0))

    def log_odds(self, usage: WordStatistics) -> Vector:
        stream = usage.stream
        # A story says "I was" where an argument says "they can".
        used = self.function_words[usage.function_word] - usage.in_training
        register = _log_odds((self.words * usage.frequency + _BY_CHANCE) / (used + _BY_CHANCE))
        subject = self.evidence[self._kinds_in(usage)]
        evidence = np.where(usage.function_word, _REGISTER * register, subject)
        # The two characters of one Chinese word are one piece of evidence.
        return evidence / (1 + stream.is_character) + self.bias

    def _kinds_in(self, usage: WordStatistics) -> Indices:
        kinds = self._kinds(usage.frequency, usage.essays, usage.given)
        return np.where(usage.stream.is_number, _NO_TOPIC, kinds)

    def _kinds(self, frequency: Vector, essays: Indices, given: Indices) -> Indices:
        rate = np.maximum(frequency, RAREST)
        expected = -self.essays * np.expm1(-rate * (self.words / max(self.essays, 1)))
        in_given = given / (rate * max(self.given_words, _WORDS_A_PASSAGE))
        keyness = np.maximum(essays / np.maximum(expected, RAREST), in_given * _GIVEN)
        # A word that one other writer used may be chance, however rare it is.
        users = essays + np.minimum(given, 2)
        seen = _FIRST_SEEN + 2 * _bands(keyness, _KEYNESS_EDGES) + (users > 2)
        kinds = np.where(users > 0, seen, _FIRST_NEW + _bands(frequency, _FREQUENCY_EDGES))
        # A word that nobody has seen is most likely a misspelling, and says nothing of the topic.
        silent = (frequency >= FUNCTION_WORD) | ((frequency == 0) & (users == 0))
        return np.where(silent, _NO_TOPIC, kinds)


def _bands(values: Vector, edges: Vector) -> Indices:
    """How many edges lie below each value. With so few, comparing is quicker than searching."""
    return (values > edges[:, None]).sum(axis=0, dtype=np.int8)


def _log_odds(language_over_class: Vector) -> Vector:
    return np.log(_LIKE_THE_CLASS + (1 - _LIKE_THE_CLASS) * language_over_class)
