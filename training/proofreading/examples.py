"""Sentences as the encoder reads them, with the edits that would be right for each word."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from benchmarks import realec
from lsa_core.arrays import Indices, Matrix, Vector, ranges
from lsa_core.neural.encoder import encoder
from lsa_core.proofreading.edits import EDITS, KEEP, SELDOM_MARKED
from lsa_core.proofreading.tokens import Token, sentences_of
from lsa_core.threads import on_every_core
from training.proofreading.damage import Word, damaged

# Vectors are kept in 8 bits, to fit in memory. That leaves room for four standard deviations.
STEPS_IN_A_DEVIATION = 32
ANY_ERROR = tuple(edit for edit in EDITS if edit != KEEP)


@dataclass(frozen=True)
class Standard:
    mean: Vector
    deviation: Vector

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Word]]) -> Self:
        vectors = np.vstack([encoder().word_vectors(run) for run in _runs(sentences)])
        return cls(vectors.mean(axis=0), vectors.std(axis=0))

    def in_8_bits(self, vectors: Matrix) -> np.ndarray:
        steps = (vectors - self.mean) / self.deviation * STEPS_IN_A_DEVIATION
        return np.rint(steps).clip(-127, 127).astype(np.int8)

    def folded_into(self, layer: Matrix) -> Matrix:
        """The layer that gives the same result from vectors that are not standardised."""
        weights = layer[:-1] / self.deviation[:, None]
        return np.vstack([weights, layer[-1] - self.mean @ weights])


@dataclass(frozen=True)
class Examples:
    """Sentences end to end."""

    vectors: np.ndarray
    # For each word, a bit for each edit.
    allowed: np.ndarray
    lengths: Indices

    @classmethod
    def read(cls, sentences: Sequence[Sequence[Word]], standard: Standard) -> Self:
        model = encoder()
        vectors = on_every_core(
            lambda run: standard.in_8_bits(model.word_vectors(run)), _runs(sentences)
        )
        allowed = [_bits(word.mended_by) for sentence in sentences for word in sentence]
        return cls(np.vstack(vectors), np.array(allowed), np.array(list(map(len, sentences))))

    @classmethod
    def joined(cls, *parts: "Examples") -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, sentences: Indices) -> "Examples":
        rows, _ = ranges(
            (np.cumsum(self.lengths) - self.lengths)[sentences], self.lengths[sentences]
        )
        return Examples(self.vectors[rows], self.allowed[rows], self.lengths[sentences])


def with_errors(correct: Sequence[Sequence[Token]], chance: random.Random) -> list[list[Word]]:
    following = [*correct[1:], correct[0]]
    return [
        damaged(first, second, chance) for first, second in zip(correct, following, strict=True)
    ]


def as_marked(learners: Sequence[realec.Sentence]) -> list[list[Word]]:
    """Learners' own sentences. Their wrong words are known, but not how to mend them."""

    def word(token: Token, sentence: realec.Sentence) -> Word:
        marks = zip(sentence.spans, sentence.wrong, strict=True)
        wrong = any(
            wrong and start < token.end and token.start < end for (start, end), wrong in marks
        )
        return Word(token.text, token.spaced, ANY_ERROR if wrong else (KEEP, *SELDOM_MARKED))

    return [
        [word(token, each) for token in part]
        for each in learners
        for part in sentences_of(each.text)
    ]


def _runs(sentences: Sequence[Sequence[Word]]) -> list[list[Sequence[str]]]:
    return list(encoder().pieces.runs([[word.for_encoder for word in each] for each in sentences]))


@cache
def _bits(edits: tuple[str, ...]) -> np.ndarray:
    return np.packbits([edit in edits for edit in EDITS])
