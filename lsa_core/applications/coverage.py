"""Which sections of a reading an essay speaks of, each with the sentence that shows it.

The sections of one reading share a subject, so closeness in meaning alone would credit an essay
with most of them. A sentence must also use words that belong to one section more than to any other.
Covered means mentioned, never that it is correct.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lsa_core.applications.corpus import Corpus
from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.screening import boilerplate
from lsa_core.space.terms import Terms
from lsa_core.text.frequency import content_weights, rarities
from lsa_core.text.length import WORD
from lsa_core.text.sentences import sentence_spans
from lsa_core.text.words import Tokens, tokenize

# The strength from which a section is covered: that of a sentence which just meets all three bars.
COVERED = 0.5
# The bars were chosen for nine right ticks in ten, on the odd chapters of the benchmark's textbook
# and on the sample essays. A section leads the next by a third of a word that is all its own...
LEAST_LEAD = 0.3
# ...such words, from one passage, make up this much of what the sentence says...
LEAST_SHARE = 0.16
# ...and in the space it is this many times as close as any other section.
LEAST_CLOSENESS_RATIO = 1.3
# A sentence is taken to say this many words' worth, so that one word alone covers nothing.
LEAST_CONTENT = 5.0

# Sections share a subject, so matching the words themselves tells them apart better than the space.
WORD_MATCHING = 0.7
# Added to a word's count in the whole reading: a word used once may be in its section by chance.
SMOOTHING = 1.5
# A heading names its section's subject, so its words count as if used this many times as often.
HEADING_WEIGHT = 3
# By -log10 of its frequency, a word says nothing at that of "time", and all it can from "ocean" on.
COMMON, RARE = 3.0, 4.5
# A run-on sentence is read in overlapping parts, each short enough to show.
LONGEST_SENTENCE, PART = 45, 30
SENTENCES_AT_ONCE = 200


@dataclass(frozen=True)
class KeyWords:
    """From 0 to 1, how much each term of the reading points to each section (row)."""

    corpus: Corpus
    sections: Indices
    terms: Terms
    by_section: sparse.csr_array
    # The same for each passage, with only the terms that it has.
    by_passage: sparse.csr_array

    @classmethod
    def of(cls, corpus: Corpus, sections: Indices) -> Self:
        language = corpus.space.language_
        tokens = tokenize([passage.with_heading for passage in corpus.passages])
        terms = Terms.found_in(tokens, language)
        in_passages = terms.count(tokens)
        members = sparse.csr_array((np.ones(len(sections)), (sections, np.arange(len(sections)))))
        counts = members @ in_passages
        # A long section must not own every word.
        lengths = counts.sum(axis=1).clip(min=1)
        counts = counts * (lengths.mean() / lengths)[:, np.newaxis]
        headings = tokenize([passage.section for passage in corpus.passages])
        in_heading = (members @ terms.count(headings)).sign()
        counts = counts + (HEADING_WEIGHT - 1) * counts * in_heading
        shares = counts * (1 / (counts.sum(axis=0) + SMOOTHING))

        spellings = terms.spellings(tokens)
        rarity = np.nan_to_num(rarities(spellings, language), nan=RARE)
        weights = ((rarity - COMMON) / (RARE - COMMON)).clip(0, 1)
        by_section = (shares * weights).tocsr()
        return cls(corpus, sections, terms, by_section, in_passages.sign() * by_section[sections])

    def evidence(self, essay: str) -> tuple[Vector, list[str]]:
        """How plainly the essay speaks of each passage, from 0 to 1, and in which sentence.

        Short of COVERED there is no sentence, and the strength only says how close the essay comes.
        """
        strengths, shown = np.zeros(len(self.sections)), [""] * len(self.sections)
        sentences = list(_sentences(essay, self.corpus.space.language_))
        for first in range(0, len(sentences), SENTENCES_AT_ONCE):
            some = sentences[first : first + SENTENCES_AT_ONCE]
            tokens = tokenize(some)
            closeness = self.corpus.index.match(tokens, WORD_MATCHING).clip(0, 0.99)
            strengths = np.maximum(strengths, COVERED * closeness.max(axis=0))
            best = self._best_passages(tokens, closeness)
            for sentence, passage, strength in zip(some, *best, strict=True):
                if strength >= max(strengths[passage], COVERED):
                    strengths[passage], shown[passage] = strength, sentence
        return strengths, shown

    def _best_passages(self, sentences: Tokens, closeness: Matrix) -> tuple[Indices, Vector]:
        """The one passage that each sentence speaks of most, and the strength of the evidence."""
        used = self.terms.count(sentences).sign()
        by_words = (used @ self.by_section.T).toarray()
        section = by_words.argmax(axis=1)
        own, rival = _chosen_and_next(by_words, section)

        in_passage = (used @ self.by_passage.T).toarray()
        in_passage *= self.sections == section[:, np.newaxis]
        content = content_weights(sentences.words, self.corpus.space.language_)
        share = in_passage.max(axis=1) / (sentences.counts().sign() @ content).clip(
            min=LEAST_CONTENT
        )

        firsts = self.sections.searchsorted(range(by_words.shape[1]))
        closest, next_closest = _chosen_and_next(
            np.maximum.reduceat(closeness, firsts, axis=1), section
        )
        ratio = closest / next_closest.clip(min=1e-6)

        bars = [(own - rival) / LEAST_LEAD, share / LEAST_SHARE, ratio / LEAST_CLOSENESS_RATIO]
        weakest = np.min(bars, axis=0)
        return in_passage.argmax(axis=1), weakest / (1 + weakest)


def _chosen_and_next(scores: Matrix, chosen: Indices) -> tuple[Vector, Vector]:
    """Each row's score in its chosen column, and its best in any other."""
    is_chosen = np.arange(scores.shape[1]) == chosen[:, np.newaxis]
    return scores[is_chosen], np.where(is_chosen, 0, scores).max(axis=1)


def _sentences(essay: str, language: str) -> Iterator[str]:
    """The argument's sentences: a title in a list of references covers nothing."""
    argument = boilerplate.body(essay)[0].replace(boilerplate.ERASED, "")
    for start, end in sentence_spans(argument, language):
        words = list(WORD.finditer(argument, start, end))
        if len(words) <= LONGEST_SENTENCE:
            yield " ".join(argument[start:end].split())
            continue
        for first in range(0, len(words) - PART // 2, PART // 2):
            part = words[first : first + PART]
            yield " ".join(argument[part[0].start() : part[-1].end()].split())
