"""How well each sentence and paragraph follows from what came before it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy import sparse

from lsa_core.applications.familiarity import familiarity
from lsa_core.arrays import Indices, Matrix, Vector, ranges
from lsa_core.space.cosine import paired_cosines
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.terms import Terms
from lsa_core.space.weighting import log_weighted, unit_length
from lsa_core.text.frequency import content_weights
from lsa_core.text.language import detect_language
from lsa_core.text.sentences import Span, paragraph_spans, sentence_spans
from lsa_core.text.words import tokenize

# A sentence may pick up any of this many around it.
REACH = 8
# In the measure of a whole text, links count for less with distance, up to this one.
LONGEST_LINK = 20
# The space's share of a link. The rest is shared words, which include those it has never met.
MEANING = 0.25
# The space knows a text's subject better than the order of its sentences.
MEANING_IN_ORDER = 0.1
# Pronouns and "but" say little of the subject, but they do tie sentences together.
LEAST_WEIGHT = 0.6

# Good prose has many weak links, so only next to nothing is a break.
STRAY_LINK = 0.03
SHIFT_LINK = 0.05
# The share of sound texts in which some sentence may lack a link by mere chance.
CHANCE = 0.15
# Content is the summed weight of distinct words. "That is why." has too little to judge.
LEAST_CONTENT = 4.0
# A stretch is foreign to the space if its share of known words is this far below the text's.
FOREIGN = 0.55
MOST_BREAKS = 3


@dataclass(frozen=True)
class Break:
    """A stretch of the text, by its offsets, that does not follow from what is before it."""

    start: int
    end: int
    kind: Literal["sentence", "paragraph"]


@dataclass(frozen=True)
class _Sentences:
    spans: list[Span]
    counts: sparse.csr_array
    # With no space, the vectors have no columns and no word is familiar.
    vectors: Matrix
    familiar: Vector
    weights: Vector

    @classmethod
    def of(cls, space: SemanticSpace | None, text: str) -> Self:
        language = space.language_ if space else detect_language(text)
        spans = sentence_spans(text, language)
        tokens = tokenize([text[start:end] for start, end in spans])
        terms = Terms.found_in(tokens, language)
        return cls(
            spans=spans,
            counts=terms.count(tokens),
            vectors=space.transform(tokens) if space else np.zeros((len(spans), 0)),
            familiar=familiarity(space, tokens) if space else np.zeros(len(spans)),
            weights=content_weights(terms.spellings(tokens), language),
        )

    def runs(self, starts: Indices, ends: Indices) -> sparse.csr_array:
        """A matrix whose rows add up the sentences from each start to its end."""
        starts, ends = np.clip([starts, ends], 0, len(self.spans))
        columns, bounds = ranges(starts, ends - starts)
        ones = np.ones(len(columns), dtype=np.float32)
        return sparse.csr_array((ones, columns, bounds), shape=(len(starts), len(self.spans)))

    def content(self, runs: sparse.csr_array) -> Vector:
        return (runs @ self.counts).sign() @ self.weights

    @cached_property
    def own(self) -> sparse.csr_array:
        each = np.arange(len(self.spans))
        return self.runs(each, each + 1)

    @cached_property
    def around(self) -> sparse.csr_array:
        each = np.arange(len(self.spans))
        return self.runs(each - REACH, each + 1 + REACH) - self.own

    def trust(self, runs: sparse.csr_array) -> Vector:
        """The share of each run's words that the space knows."""
        return (runs @ self.familiar) / runs.sum(axis=1).clip(min=1)

    def telling_content(self, runs: sparse.csr_array) -> Vector:
        """How much each run must say before its having no link is more than chance.

        A writer who seldom repeats a word leaves more sentences unlinked, and is allowed for.
        Less is needed of a run whose words are foreign to the space, if the rest are not.
        """
        present = self.counts.sign()
        content = present @ self.weights
        repeated = (present * (self.around @ self.counts).sign()) @ self.weights
        is_foreign = self.trust(runs) < np.median(self.familiar) - FOREIGN
        expected = np.where(is_foreign, content @ self.familiar, 0)
        # The added 1 and 2 keep the share off 0 and 1 in a very short text.
        share = (np.maximum(repeated.sum(), expected) + 1) / (content.sum() + 2)
        return np.maximum(np.log(CHANCE / len(self.spans)) / np.log(1 - share), LEAST_CONTENT)

    def links(self, runs: sparse.csr_array, contexts: sparse.csr_array) -> Vector:
        own, around = (
            unit_length(log_weighted(part @ self.counts, self.weights)) for part in (runs, contexts)
        )
        by_meaning = paired_cosines(runs @ self.vectors, contexts @ self.vectors).clip(min=0)
        # The space places a sentence by the words that it knows, which may be very few.
        by_meaning *= self.trust(runs) ** 2
        return (1 - MEANING) * (own * around).sum(axis=1) + MEANING * by_meaning


def coherence(space: SemanticSpace | None, text: str) -> float:
    """From 0 to 1, how closely each sentence is linked to those just before it."""
    sentences = _Sentences.of(space, text)
    if len(sentences.spans) < 2:
        return 0.0
    counts, vectors = sentences.counts, sentences.vectors
    # A word that is in most sentences links them in any order.
    spread = counts.sign().sum(axis=0)
    rows = unit_length(log_weighted(counts, sentences.weights.clip(min=LEAST_WEIGHT) / spread))
    distances = np.arange(1, min(LONGEST_LINK + 1, len(vectors)))
    links = []
    for k in distances:
        # The root keeps one near-repeat from outweighing many ordinary links.
        by_words = np.sqrt((rows[k:] * rows[:-k]).sum(axis=1))
        by_meaning = paired_cosines(vectors[k:], vectors[:-k]).clip(min=0)
        links.append(np.mean((1 - MEANING_IN_ORDER) * by_words + MEANING_IN_ORDER * by_meaning))
    return float(np.average(links, weights=1 / distances))


def breaks(space: SemanticSpace | None, text: str) -> list[Break]:
    """The few plainest jumps, in the order of the text. With no space, only words are compared."""
    sentences = _Sentences.of(space, text)
    if not sentences.spans:
        return []
    found: list[Break] = []
    for jump in _new_subjects(sentences, paragraph_spans(text)) + _strays(sentences):
        if not any(other.start <= jump.start < other.end for other in found):
            found.append(jump)
        if len(found) == MOST_BREAKS:
            break
    return sorted(found, key=lambda jump: jump.start)


def _new_subjects(sentences: _Sentences, paragraphs: list[Span]) -> list[Break]:
    """Paragraphs, and then sentences within one, from which on the text is about something else."""
    offsets = [start for start, _ in sentences.spans]
    each = np.arange(len(offsets))
    firsts = np.searchsorted(offsets, [start for start, _ in paragraphs])
    starts = np.concatenate([firsts, each])
    ends = np.concatenate([np.append(firsts, len(each))[1:], each + REACH // 2])
    after, before = sentences.runs(starts, ends), sentences.runs(starts - REACH, starts)
    links = sentences.links(after, before)
    content = np.minimum(sentences.content(after), sentences.content(before))
    # Sound links are weaker in words new to the space, and those of a few sentences more so.
    known = max(float(np.median(sentences.familiar)), 0.5)
    weakest = SHIFT_LINK * np.repeat([known, known**2], [len(paragraphs), len(each)])
    shifts = np.flatnonzero((links < weakest) & (content >= 1.5 * sentences.telling_content(after)))

    candidates = [Break(*span, "paragraph") for span in paragraphs]
    candidates += [Break(*span, "sentence") for span in sentences.spans]
    found, is_taken = [], np.zeros(len(each), dtype=bool)
    for shift in sorted(shifts, key=lambda shift: (shift >= len(paragraphs), links[shift])):
        # One change of subject weakens the links on both sides of it.
        if not is_taken[starts[shift]]:
            found.append(candidates[shift])
            is_taken[max(starts[shift] - REACH // 2, 0) : ends[shift] + 1] = True
    return found


def _strays(sentences: _Sentences) -> list[Break]:
    """Sentences with no link to those before or after them, the plainest first."""
    links = sentences.links(sentences.own, sentences.around)
    content = np.minimum(sentences.content(sentences.own), sentences.content(sentences.around))
    is_stray = (links < STRAY_LINK) & (content >= sentences.telling_content(sentences.own))
    # The first sentence has nothing to follow from.
    is_stray[0] = False
    order = np.argsort(-content, stable=True)
    spans = (sentences.spans[number] for number in order[is_stray[order]].tolist())
    return [Break(start, end, "sentence") for start, end in spans]
