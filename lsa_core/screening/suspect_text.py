"""Stretches that are probably, but not certainly, no part of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.model_file import stored
from lsa_core.screening import overlap, word_lists
from lsa_core.screening.flags import Reason
from lsa_core.screening.holds import HoldThresholds
from lsa_core.screening.order import Order
from lsa_core.screening.stretches import by_piece, stretches, strongest
from lsa_core.screening.topic import ClassTopic
from lsa_core.screening.vocabulary import Vocabulary, WordStatistics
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
# The log odds that a stretch needs at the least, for each row. They leave about 98 in 100 honest
# essays unheld, and are highest for reused phrases, since honest writers repeat themselves.
_LEAST_THRESHOLDS = np.array([14.0, 14.0, 36.0, 8.0, 18.0])
# A class whose own writing comes near that needs so many times what four in five of its essays
# stay under. A few cheats cannot move that quantile.
_MARGINS, _ORDINARY = np.array([3.0, 3.0, 5.0, 3.0, 2.0]), 0.8
# Mixed prompts give a long tail, so a threshold also clears these quantiles of the graded essays,
# by these factors. So would a few cheats, so it rises no more than threefold.
_TAIL, _FAR_TAIL, _MOST_RISE = (0.95, 1.5), (0.98, 1.2), 3
# Honest writing seldom gives so many times the needed evidence...
_CLEAR = 2.0
# ...except a long essay with a subject of its own, which gives less than this for each word.
_CLEAR_FOR_A_WORD = np.array([0, 0, 0, 0, 0.35])
# Honest digressions lie inside an essay, and padding is mostly put at an end.
_AT_AN_END = 3.0
# In letters. No language has a word past the longer, so such a run stands for several of the usual.
_USUAL_WORD, _LONGEST_WORD = 8, 64
# How often each indicator shows in keyboard mash (a non-word), in a list (a content word) and in a
# reworded repeat (a phrase seen before).
_SUSPECT_RATES = np.array([[0.7], [0.95], [0.85]])


@dataclass(frozen=True)
class SuspectText:
    vocabulary: Vocabulary = stored("vocabulary")
    topic: ClassTopic = stored("topic")
    order: Order = stored("order")
    sentences: Hashes = stored("sentences")
    rates: Matrix = stored("rates")
    thresholds: Vector = stored("costs")
    holds: HoldThresholds = stored("holds")

    @classmethod
    def fit(
        cls, graded: Sequence[str], ungraded: Sequence[str], given: Sequence[str], language: str
    ) -> Self:
        """Learn from cleaned texts what this class's writing is like."""
        stream = WordStream([*graded, *ungraded])
        # Each distinct sentence teaches once, so a paragraph pasted into ten essays is no topic.
        first_seen = stream.by_word(~seen_before(stream.piece_hashes))
        vocabulary = Vocabulary.fit(stream, first_seen, WordStream(given), language)
        usage = WordStatistics(stream, vocabulary, np.ones(len(stream), bool))
        topic, order = ClassTopic.fit(usage, vocabulary), Order.fit(usage, first_seen, vocabulary)
        indicators = _indicators(usage)
        rates = (indicators.sum(axis=1, where=first_seen, keepdims=True) + 1) / (
            first_seen.sum() + 2
        )
        evidence = _evidence(usage, indicators, rates, order, topic) * first_seen
        thresholds = _thresholds(strongest(stream, by_piece(stream, evidence)), len(graded))
        sentences = distinct(stream.piece_hashes)
        return cls(
            vocabulary,
            topic,
            order,
            sentences,
            rates,
            thresholds,
            HoldThresholds.fit(usage, language),
        )

    def read(self, stream: WordStream) -> WordStatistics:
        own = stream.by_word(find(self.sentences, stream.piece_hashes) >= 0)
        return WordStatistics(stream, self.vocabulary, own)

    def suspect(self, usage: WordStatistics, dropped: Mask) -> tuple[Mask, Mask]:
        """The words that each of REASONS applies to, and the texts whose evidence is clear."""
        stream = usage.stream
        evidence = _evidence(usage, _indicators(usage), self.rates, self.order, self.topic)
        # Words already dropped are no evidence, but an exact repeat vouches for a reworded one.
        evidence[np.outer(np.array(REASONS) != Reason.REPEATED, dropped)] = 0
        pieces = by_piece(stream, evidence)
        strengths, thresholds = strongest(stream, pieces), self.thresholds[:, None]
        strong, clear = strengths > thresholds, np.zeros(len(stream.sizes), bool)
        chosen = stretches(stream, pieces, self.thresholds, among=strong)
        found = np.repeat(chosen, stream.piece_sizes, axis=1)
        for row in np.flatnonzero(chosen.any(axis=1)):
            dense = _CLEAR_FOR_A_WORD[row] * stream.sum_by_text(found[row])
            clear |= strengths[row] >= np.maximum(_CLEAR * thresholds[row], dense)
        listed = word_lists.rare_word_runs(usage, self.topic.essays) & ~dropped
        found[REASONS.index(Reason.DISORDERED)] |= listed
        return found, clear


def _thresholds(strengths: Matrix, graded: int) -> Vector:
    """The evidence that a stretch needs, given the strongest of each of this class's essays."""
    least = np.maximum(_LEAST_THRESHOLDS, _MARGINS * np.quantile(strengths, _ORDINARY, axis=1))
    # Only essays that a person has read may raise it further.
    read = strengths[:, :graded]
    tail = _TAIL[1] * np.quantile(read, _TAIL[0], axis=1)
    far_tail = _FAR_TAIL[1] * np.quantile(read, _FAR_TAIL[0], axis=1, method="lower")
    return np.clip(np.maximum(tail, far_tail), least, _MOST_RISE * least)


def _indicators(usage: WordStatistics) -> Mask:
    return np.stack(
        [
            usage.is_no_word,
            usage.function_word == 0,
            overlap.repeated(usage.stream, words=3),
        ]
    )


def _evidence(
    usage: WordStatistics, indicators: Mask, rates: Matrix, order: Order, topic: ClassTopic
) -> Matrix:
    suspect = np.maximum(_SUSPECT_RATES, rates)
    non_words, listing, rewording = np.where(
        indicators, np.log(suspect / rates), np.log((1 - suspect) / (1 - rates))
    )
    stream = usage.stream
    # Figures are no misspellings, and an honest answer may list a good many.
    non_words[stream.is_number] = 0
    listing[stream.is_number] /= 2
    listing += word_lists.log_odds_of_long_words(usage)
    # A very long run of letters is as much mash as the words that would fill its place.
    endless = stream.letters > _LONGEST_WORD
    non_words[endless] = np.log(suspect[0] / rates[0]) * stream.letters[endless] / _USUAL_WORD
    off_topic = topic.log_odds(usage)
    worded = stream.sizes > 0
    off_topic[stream.bounds[:-1][worded]] += _AT_AN_END
    off_topic[stream.bounds[1:][worded] - 1] += _AT_AN_END
    return np.stack([non_words, listing, rewording, order.log_odds(usage), off_topic])
