"""Stretches that are probably, but not certainly, no part of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.screening import overlap
from lsa_core.screening.flags import Reason
from lsa_core.screening.hashing import Hashes, distinct, find, seen_before
from lsa_core.screening.order import Order
from lsa_core.screening.stretches import by_piece, stretches, strongest
from lsa_core.screening.topic import Topic
from lsa_core.screening.vocabulary import Reading, Vocabulary
from lsa_core.screening.word_stream import WordStream

# One for each row of evidence; where stretches overlap, the earlier reason is given.
REASONS = (
    Reason.NOT_WORDS,
    Reason.DISORDERED,
    Reason.REPEATED,
    Reason.DISORDERED,
    Reason.OFF_TOPIC,
)
# The evidence, in nats, that a stretch needs at the least.
_LEAST_COSTS = np.array([10.0, 14.0, 25.0, 10.0, 12.0])
# It needs more where one essay in ten of this class comes near that.
_ORDINARY, _MARGIN = 0.9, 2.0
# How often each sign shows in mash (non-words), a list (content words) and a reworded repeat.
_SUSPECT_RATES = np.array([[0.7], [0.95], [0.8]])


@dataclass(frozen=True)
class Doubts:
    vocabulary: Vocabulary
    topic: Topic
    order: Order
    sentences: Hashes
    rates: Matrix
    costs: Vector

    @classmethod
    def fit(cls, essays: Sequence[str], given: Sequence[str], language: str) -> Self:
        """Learn from cleaned texts what this class's writing is like."""
        stream = WordStream(essays)
        # Each distinct sentence teaches once, so a paragraph pasted into ten essays is no topic.
        fresh = stream.by_word(~seen_before(stream.piece_hashes))
        vocabulary = Vocabulary.fit(stream, fresh, WordStream(given), language)
        reading = Reading(stream, vocabulary, np.ones(len(stream), bool))
        topic, order = Topic.fit(reading, vocabulary), Order.fit(reading, fresh)
        signs = _signs(reading)
        rates = (signs.sum(axis=1, where=fresh, keepdims=True) + 1) / (fresh.sum() + 2)
        evidence = _evidence(reading, signs, rates, order, topic) * fresh
        ordinary = np.quantile(strongest(stream, by_piece(stream, evidence)), _ORDINARY, axis=1)
        costs = np.maximum(_LEAST_COSTS, _MARGIN * ordinary)
        return cls(vocabulary, topic, order, distinct(stream.piece_hashes), rates, costs)

    def read(self, stream: WordStream) -> Reading:
        own = stream.by_word(find(self.sentences, stream.piece_hashes) >= 0)
        return Reading(stream, self.vocabulary, own)

    def evidence(self, reading: Reading) -> Matrix:
        """The log odds that each word gives for each of REASONS."""
        return _evidence(reading, _signs(reading), self.rates, self.order, self.topic)

    def doubtful(self, stream: WordStream, evidence: Matrix) -> Mask:
        """For each of REASONS, the words in stretches that it applies to."""
        chosen = stretches(stream, by_piece(stream, evidence), self.costs)
        return np.repeat(chosen, stream.piece_sizes, axis=1)


def _signs(reading: Reading) -> Mask:
    return np.stack(
        [
            reading.is_new & (reading.frequency == 0),
            ~reading.is_function_word,
            overlap.repeated(reading.stream, words=2),
        ]
    )


def _evidence(reading: Reading, signs: Mask, rates: Matrix, order: Order, topic: Topic) -> Matrix:
    suspect = np.maximum(_SUSPECT_RATES, rates)
    simple = np.where(signs, np.log(suspect / rates), np.log((1 - suspect) / (1 - rates)))
    simple[:2, reading.stream.is_number] = 0
    return np.vstack([simple, order.against(reading), topic.against(reading)])
