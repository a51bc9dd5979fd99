"""Where in an answer to look for a point, so that an essay costs no more than a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from lsa_core.key_points.english import PRONOUNS
from lsa_core.key_points.statements import Statement, statement
from lsa_core.screening.boilerplate import body
from lsa_core.space.cosine import cosines
from lsa_core.text.length import WORD, count_words
from lsa_core.text.sentences import Span, sentence_spans

if TYPE_CHECKING:
    from lsa_core.space.semantic_space import SemanticSpace

# An answer of up to this many words is read whole, as it may put the point in words of its own,
# unless some of its sentences have this share of the point's.
SHORT_ANSWER_WORDS, FOUND = 30, 0.6
# Sentences are added to a passage up to this many words, and a longer sentence is cut.
PASSAGE_WORDS = 50
# A shorter text has no title page or references to leave out.
ESSAY_WORDS = 150
# A word of the question says less about a point than one that the student had to supply.
PROMPT_WORD_SHARE = 0.4
# What a neighbouring sentence must add of a point, to be read with the likeliest one.
WORTH_ADDING = 0.15
_PAUSE = re.compile(r"[,;:.，；]|\s(?=(?:and|but|then|so)\s)")


@dataclass(frozen=True)
class Answer:
    language: str
    spans: list[Span]
    sentences: list[Statement]

    def passage(self, first: int, last: int) -> Statement:
        # Line ends are all that parts the items of some lists.
        texts = [each.text for each in self.sentences[first : last + 1]]
        ended = [f"{text}." if text[-1].isalnum() else text for text in texts[:-1]]
        return statement(" ".join([*ended, texts[-1]]), self.language)


@dataclass(frozen=True)
class Location:
    """The numbers of the likeliest sentence, and of the first and last that are read with it."""

    likeliest: int
    first: int
    last: int


# Each point asks for the same answers in turn.
@lru_cache(512)
def in_sentences(text: str, language: str) -> Answer:
    argument = body(text)[0] if count_words(text) > ESSAY_WORDS else text
    whole = sentence_spans(argument, language)
    spans = [part for span in whole for part in _cut(argument, *span)]
    read = [(span, statement(argument[span[0] : span[1]], language)) for span in spans]
    read = [(span, sentence) for span, sentence in read if sentence.words]
    return Answer(language, [span for span, _ in read], [each for _, each in read])


def locate(
    answer: Answer, wordings: list[Statement], prompt: Statement, space: "SemanticSpace | None"
) -> Location:
    sentences = answer.sentences
    if len(sentences) == 1:
        return Location(0, 0, 0)
    sought = [
        {t: w * (PROMPT_WORD_SHARE if t in prompt.terms else 1) for t, w in each.terms.items()}
        for each in wordings
    ]
    likeness = np.array(
        [
            [
                sentence.share_of(terms) + trigram_cosine(sentence, wording) / 2
                for terms, wording in zip(sought, wordings, strict=True)
            ]
            for sentence in sentences
        ]
    )
    if space is not None:
        placed = (space.transform([each.text for each in some]) for some in (sentences, wordings))
        likeness += cosines(*placed) / 2
    likeliest, nearest = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
    place = _widened(answer, likeliest, sought[nearest])
    is_short = sum(len(each.words) for each in sentences) <= SHORT_ANSWER_WORDS
    if is_short and answer.passage(place.first, place.last).share_of(sought[nearest]) < FOUND:
        return Location(likeliest, 0, len(sentences) - 1)
    return place


def trigram_cosine(first: Statement, second: Statement) -> float:
    sizes = len(first.trigrams) * len(second.trigrams)
    return len(first.trigrams & second.trigrams) / (sizes or 1) ** 0.5


def _widened(answer: Answer, likeliest: int, terms: dict[str, float]) -> Location:
    """With the neighbours that add to the point, or that an opening "It" stands for."""
    first = last = likeliest
    while True:
        now, gains = answer.passage(first, last), {}
        for wider in ((first - 1, last), (first, last + 1)):
            if wider[0] < 0 or wider[1] == len(answer.sentences):
                continue
            passage = answer.passage(*wider)
            if len(passage.words) <= PASSAGE_WORDS:
                explains = wider[0] == likeliest - 1 < first and now.words[0] in PRONOUNS
                gains[wider] = passage.share_of(terms) - now.share_of(terms) + explains
        if max(gains.values(), default=0) < WORTH_ADDING:
            return Location(likeliest, first, last)
        first, last = max(gains, key=gains.__getitem__)


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    """A sentence that runs on is cut at its pauses, or failing those between words."""
    starts = [word.start() for word in WORD.finditer(text, start, end)]
    bounds, at = [start], 0
    while len(starts) - at > PASSAGE_WORDS:
        earliest, latest = at + PASSAGE_WORDS // 3, at + 2 * PASSAGE_WORDS // 3
        pause = _PAUSE.search(text, starts[earliest], starts[latest])
        at = int(np.searchsorted(starts, pause.end())) if pause else latest
        bounds.append(starts[at])
    for first, after in pairwise([*bounds, end]):
        yield first, first + len(text[first:after].rstrip())
