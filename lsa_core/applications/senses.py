"""What a word means in one sentence, though the space has one place for all its senses."""

from collections.abc import Sequence

import numpy as np

from lsa_core.applications.similarity import ScoredWords, directions, words_near
from lsa_core.arrays import Vector
from lsa_core.space.semantic_space import SemanticSpace
from lsa_core.text.words import words


def sense_words(space: SemanticSpace, word: str, sentence: str, count: int = 10) -> ScoredWords:
    """Words that are near both the word and the rest of its sentence."""
    meaning = directions(space, [word, _context(space, word, sentence)]).sum(axis=0)
    return words_near(space, meaning, count, [word, sentence])


def sense_scores(space: SemanticSpace, word: str, sentence: str, senses: Sequence[str]) -> Vector:
    """How well each description of a sense fits the rest of the sentence."""
    vectors = directions(space, [_context(space, word, text) for text in (sentence, *senses)])
    return vectors[1:] @ vectors[0]


def _context(space: SemanticSpace, word: str, text: str) -> str:
    """The text without the word, which would make all its senses look alike."""
    around = words(text)
    is_word = np.isin(space.terms_.columns(around), space.terms_.columns(words(word)))
    return " ".join(other for other, same in zip(around, is_word, strict=True) if not same) or text
