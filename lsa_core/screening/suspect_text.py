"""Stretches that are probably, but not certainly, no part of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.model_file import stored
from lsa_core.screening import overlap
from lsa_core.screening.flags import Reason
from lsa_core.screening.holds import Holds
from lsa_core.screening.order import Order
from lsa_core.screening.stretches import by_piece, stretches, strongest
from lsa_core.screening.topic import Topic
from lsa_core.screening.vocabulary import Reading, Vocabulary
from lsa_core.text.hashing import Hashes, distinct, find, seen_before
from lsa_core.text.word_stream import WordStream

# One for each row of evidence: non-words, no function words, reused phrases, unlikely neighbours
# and the topic. Where stretches overlap, the earlier reason is given.
REASONS = (
    Reason.NOT_WORDS,
    Reason.DISORDERED,
    Reason.REPEATED,
    Reason.DISORDERED,
    Reason.OFF_TOPIC,
)
# The evidence, in nats, that a stretch needs at the least.
_LEAST_COSTS = np.array([14.0, 14.0, 36.0, 8.0, 18.0])
# It needs more where one essay in five of this class comes near that.
_MARGINS = np.array([3.0, 3.0, 5.0, 3.0, 2.0])
# Honest writing seldom gives so many times the needed evidence...
_CLEAR = 2.0
# ...except a long essay with a subject of its own, which gives less than this for each word.
_CLEAR_FOR_A_WORD = np.array([0, 0, 0, 0, 0.35])
_AT_AN_END = 3.0
_USUAL_WORD, _LONGEST_WORD = 8, 64
# How often each sign shows in mash (non-words), a list (content words) and a reworded repeat.
_SUSPECT_RATES = np.array([[0.7], [0.95], [0.85]])


@dataclass(frozen=True)
class Doubts:
    vocabulary: Vocabulary = stored("vocabulary")
    topic: Topic = stored("topic")
    order: Order = stored("order")
    sentences: Hashes = stored("sentences")
    rates: Matrix = stored("rates")
    costs: Vector = stored("costs")
    holds: Holds = stored("holds")

    @classmethod
    def fit(
        cls, graded: Sequence[str], ungraded: Sequence[str], given: Sequence[str], language: str
    ) -> Self:
        """Learn from cleaned texts what this class's writing is like."""
        stream = WordStream([*graded, *ungraded])
        # Each distinct sentence teaches once, so a paragraph pasted into ten essays is no topic.
        fresh = stream.by_word(~seen_before(stream.piece_hashes))
        vocabulary = Vocabulary.fit(stream, fresh, WordStream(given), language)
        reading = Reading(stream, vocabulary, np.ones(len(stream), bool))
        topic, order = Topic.fit(reading, vocabulary), Order.fit(reading, fresh, vocabulary)
        signs = _signs(reading)
        rates = (signs.sum(axis=1, where=fresh, keepdims=True) + 1) / (fresh.sum() + 2)
        evidence = _evidence(reading, signs, rates, order, topic) * fresh
        costs = _costs(strongest(stream, by_piece(stream, evidence)), len(graded))
        sentences = distinct(stream.piece_hashes)
        return cls(vocabulary, topic, order, sentences, rates, costs, Holds.fit(reading, language))

    def read(self, stream: WordStream) -> Reading:
        own = stream.by_word(find(self.sentences, stream.piece_hashes) >= 0)
        return Reading(stream, self.vocabulary, own)

    def doubtful(self, reading: Reading, dropped: Mask) -> tuple[Mask, Mask]:
        """The words that each of REASONS applies to, and the texts whose evidence is clear."""
        stream = reading.stream
        evidence = _evidence(reading, _signs(reading), self.rates, self.order, self.topic)
        # Words already dropped are no evidence, but an exact repeat vouches for a reworded one.
        evidence[np.outer(np.array(REASONS) != Reason.REPEATED, dropped)] = 0
        pieces = by_piece(stream, evidence)
        strengths, costs = strongest(stream, pieces), self.costs[:, None]
        strong, clear = strengths > costs, np.zeros(len(stream.sizes), bool)
        if not strong.any():
            return np.zeros(evidence.shape, bool), clear
        chosen = stretches(stream, pieces, self.costs, among=strong)
        found = np.repeat(chosen, stream.piece_sizes, axis=1)
        for row in np.flatnonzero(chosen.any(axis=1)):
            dense = _CLEAR_FOR_A_WORD[row] * stream.sum_by_text(found[row])
            clear |= strengths[row] >= np.maximum(_CLEAR * costs[row], dense)
        return found, clear


def _costs(strengths: Matrix, graded: int) -> Vector:
    """The evidence that a stretch needs, given the strongest of each of this class's essays."""
    costs = np.maximum(_LEAST_COSTS, _MARGINS * np.quantile(strengths, 0.8, axis=1))
    # Mixed prompts give a long tail. So would a few cheats, so only essays that a person has read
    # may raise the bar, and not without limit.
    read = strengths[:, :graded]
    tail = np.maximum(
        1.5 * np.quantile(read, 0.95, axis=1), 1.2 * np.quantile(read, 0.98, axis=1, method="lower")
    )
    return np.clip(tail, costs, 3 * costs)


def _signs(reading: Reading) -> Mask:
    return np.stack(
        [
            reading.is_no_word,
            reading.function_word == 0,
            overlap.repeated(reading.stream, words=3),
        ]
    )


def _evidence(reading: Reading, signs: Mask, rates: Matrix, order: Order, topic: Topic) -> Matrix:
    suspect = np.maximum(_SUSPECT_RATES, rates)
    mash, listing, echo = np.where(
        signs, np.log(suspect / rates), np.log((1 - suspect) / (1 - rates))
    )
    stream = reading.stream
    # Figures are no misspellings, and an honest answer may list a good many.
    mash[stream.is_number] = 0
    listing[stream.is_number] /= 2
    # A very long run of letters is as much mash as the words that would fill its place.
    endless = stream.letters > _LONGEST_WORD
    mash[endless] = np.log(suspect[0] / rates[0]) * stream.letters[endless] / _USUAL_WORD
    # Honest digressions lie inside an essay, and padding is mostly put at an end.
    off_topic = topic.against(reading)
    worded = stream.sizes > 0
    off_topic[stream.bounds[:-1][worded]] += _AT_AN_END
    off_topic[stream.bounds[1:][worded] - 1] += _AT_AN_END
    return np.stack([mash, listing, echo, order.against(reading), off_topic])
