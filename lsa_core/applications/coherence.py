"""How well each sentence and paragraph follows from what came before it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.space.cosine import unit_rows
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.space.terms import Terms
from lsa_core.space.weighting import unit_length
from lsa_core.text.frequency import content_weights
from lsa_core.text.language import detect_language
from lsa_core.text.sentences import Span, paragraph_spans, sentence_spans
from lsa_core.text.words import tokenize

# A sentence may pick up any of this many before it, or lead into as many after it.
REACH = 3
# Good prose has many weak links, so only a link that is next to nothing is a break.
WEAKEST_SENTENCE_LINK = 0.06
WEAKEST_PARAGRAPH_LINK = 0.05
# "That is why." has too little content to judge.
LEAST_SENTENCE_CONTENT = 4.0
LEAST_PARAGRAPH_CONTENT = 8.0
MOST_BREAKS = 3


@dataclass(frozen=True)
class Break:
    """A stretch of the text, by its offsets, that does not follow from what is before it."""

    start: int
    end: int
    kind: Literal["sentence", "paragraph"]


def coherence(space: SemanticSpace | None, text: str) -> float:
    """The mean link from each sentence to the next: near 0 for unrelated ones, and at most 1."""
    language = _language(space, text)
    links, _ = _links(space, text, sentence_spans(text, language), language)
    return float(links[1:, 0].mean()) if len(links) > 1 else 0.0


def breaks(space: SemanticSpace | None, text: str) -> list[Break]:
    """The few plainest jumps, in the order of the text. With no space, only words are compared."""
    language = _language(space, text)
    found = _paragraph_breaks(space, text, language)
    found += [
        sentence
        for sentence in _sentence_breaks(space, text, language)
        if not any(paragraph.start <= sentence.start < paragraph.end for paragraph in found)
    ]
    return sorted(found[:MOST_BREAKS], key=lambda jump: jump.start)


def _language(space: SemanticSpace | None, text: str) -> str:
    return space.language_ if space else detect_language(text)


def _paragraph_breaks(space: SemanticSpace | None, text: str, language: str) -> list[Break]:
    spans = paragraph_spans(text)
    links, content = _links(space, text, spans, language)
    can_judge = content >= LEAST_PARAGRAPH_CONTENT
    # A title or a greeting gives the next paragraph nothing to follow from.
    can_judge &= np.cumsum(content) - content >= LEAST_PARAGRAPH_CONTENT
    weakest = _weakest(links.max(axis=1), can_judge, WEAKEST_PARAGRAPH_LINK)
    return [Break(*spans[number], "paragraph") for number in weakest]


def _sentence_breaks(space: SemanticSpace | None, text: str, language: str) -> list[Break]:
    spans = sentence_spans(text, language)
    links, content = _links(space, text, spans, language)
    strongest = links.max(axis=1)
    # A sentence that the next ones build on opens a new point, which is no fault.
    for distance in range(1, REACH + 1):
        strongest[:-distance] = np.maximum(strongest[:-distance], links[distance:, distance - 1])
    can_judge = content >= LEAST_SENTENCE_CONTENT
    can_judge &= np.cumsum(content) - content >= LEAST_SENTENCE_CONTENT
    weakest = _weakest(strongest, can_judge, WEAKEST_SENTENCE_LINK)
    return [Break(*spans[number], "sentence") for number in weakest]


def _weakest(links: Vector, can_judge: np.ndarray, limit: float) -> list[int]:
    order = np.argsort(links, stable=True)
    return order[(can_judge & (links < limit))[order]].tolist()


def _links(
    space: SemanticSpace | None, text: str, spans: list[Span], language: str
) -> tuple[Matrix, Vector]:
    """Each span's link to the one before, the one before that and so on; and its content.

    A link is the mean of the cosine in the space and that of the words, which also sees those
    that the space has never met. Content is the summed weight of the span's distinct words.
    """
    tokens = tokenize([text[start:end] for start, end in spans])
    terms = Terms.found_in(tokens, language)
    weights = content_weights(terms.spellings(tokens), language)
    counts = terms.count(tokens)
    by_words = unit_length(replace(terms, weights=weights).weigh(counts))
    by_meaning = unit_rows(space.transform(tokens)) if space else None
    links = np.zeros((len(spans), REACH))
    for distance in range(1, min(REACH + 1, len(spans))):
        link = (by_words[distance:] * by_words[:-distance]).sum(axis=1)
        if by_meaning is not None:
            link = (link + (by_meaning[distance:] * by_meaning[:-distance]).sum(axis=1)) / 2
        links[distance:, distance - 1] = link
    return links, counts.sign() @ weights
