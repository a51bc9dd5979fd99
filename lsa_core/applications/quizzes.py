"""A space takes tests: synonyms, and multiple choice after reading the textbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lsa_core.applications.corpus import Corpus
from lsa_core.applications.index import Index, best
from lsa_core.arrays import Vector
from lsa_core.space.cosine import cosines
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.sentences import sentence_spans

# Only the closest passages are read sentence by sentence, as a whole book would be slow.
PASSAGES_CONSULTED = 20
# Choices often differ in one term that the space blurs, so the words themselves count for half.
WORD_MATCHING = 0.5
# "Not" barely moves a text in the space, so an English question that turns on it is read here.
_ASKS_FOR_THE_ODD_ONE = re.compile(r"\bexcept\b\W*$|^\W*which of\b.*\bnot\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """`answer` is the place of the right choice, from 0, if it is known."""

    text: str
    choices: Sequence[str]
    answer: int | None = None


def synonym_scores(space: SemanticSpace, test: Sequence[Question]) -> list[Vector]:
    """For each question, the cosine of each choice with the word."""
    placed = (space.place([question.text, *question.choices]) for question in test)
    return [cosines(vectors[1:], vectors[0]) for vectors in placed]


def exam_scores(book: Corpus, exam: Sequence[Question]) -> list[Vector]:
    """For each question, how well some sentence or two of the book ties each choice to it."""
    return [_support(book, question) for question in exam]


def top_choices(scores: Vector) -> list[int]:
    """The place of the best choice, or of several if the space cannot tell them apart."""
    return np.flatnonzero(np.isclose(scores, scores.max(), atol=1e-7)).tolist()


def accuracy(questions: Sequence[Question], scores: Sequence[Vector]) -> float:
    """The share right of the questions that have an answer. A tie earns what a guess would."""
    credits = [
        (question.answer in top) / len(top)
        for question, top in zip(questions, map(top_choices, scores), strict=True)
        if question.answer is not None
    ]
    return float(np.mean(credits))


def _support(book: Corpus, question: Question) -> Vector:
    texts = [question.text, *question.choices]
    evidence = Index.within(book.space, _evidence(book, question))
    matches = evidence.match(texts, WORD_MATCHING).clip(min=0)

    weights = book.space.weigh(texts).toarray()
    asked, offered = weights[0], weights[1:]
    # Only words that set a choice apart from the question and the other choices can decide.
    offered *= (asked == 0) * (len(offered) - (offered > 0).sum(axis=0))
    shares = weights / weights.sum(axis=1, keepdims=True).clip(min=1e-9)
    found = (evidence.rows.sign() @ shares.T).T

    on_the_question = matches[0] * found[0]
    on_the_choice = found[1:] + matches[1:] / 2
    support = (on_the_question * on_the_choice).max(axis=1, initial=0)
    return -support if _ASKS_FOR_THE_ODD_ONE.search(question.text) else support


def _evidence(book: Corpus, question: Question) -> list[str]:
    """Each sentence, and each pair of them, of the passages nearest to the question."""
    queries = [question.text, *(f"{question.text} {choice}" for choice in question.choices)]
    stretches = []
    for number in best(book.index.match(queries, WORD_MATCHING).max(axis=0), PASSAGES_CONSULTED):
        text = book.passages[number].text
        spans = sentence_spans(text, book.space.language_)
        spans += [(first[0], second[1]) for first, second in pairwise(spans)]
        stretches += [text[start:end] for start, end in spans]
    return stretches
