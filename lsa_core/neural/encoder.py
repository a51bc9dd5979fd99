"""The language model: a vector for each word in its sentence, and the words that fit a gap."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from lsa_core.arrays import Matrix, Vector
from lsa_core.neural import runtime
from lsa_core.neural.catalog import LANGUAGE_MODEL

# A sentence is its words and signs, each with the space before it if it has one.
Sentence = Sequence[str]

WIDTH = 768
# The layers whose vectors are given out, from 1. The sixth is specialised in filling gaps.
LAYERS = (3, 5)
# Stands for a word that the model is to guess. No word can be this, as a word has no inner space.
GAP = " < gap >"
# With these limits a sentence fits the model's places. Gaps put into it may share the last.
PLACES, MOST_WORDS, MOST_PIECES_OF_A_WORD = 512, 85, 6
# Short sentences share a run, of about this many pieces. Attention costs the square of it.
PIECES_IN_A_RUN = 128

_START, _END, _MASK = 0, 2, 50264


class Pieces:
    """Cuts words into the model's own units, and lays sentences out as its input."""

    def __init__(self, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        # A cached method would make a cycle, and keep the tokenizer after the encoder is let go.
        self.of = lru_cache(50_000)(partial(_pieces_of, Tokenizer.from_file(tokenizer).compile()))

    def runs(self, sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
        run: list[Sentence] = []
        size = 0
        for sentence in sentences:
            length = 2 + sum(len(self.of(word)) for word in sentence)
            if run and size + length > PIECES_IN_A_RUN:
                yield run
                run, size = [], 0
            run.append(sentence)
            size += length
        if run:
            yield run

    def inputs(self, run: Sequence[Sentence]) -> dict[str, np.ndarray]:
        """The sentences end to end, with no padding. Each attends only to itself."""
        ids = [[_START, *chain.from_iterable(map(self.of, sentence)), _END] for sentence in run]
        places = np.concatenate([np.arange(len(each), dtype=np.int64) for each in ids])
        return {
            "pieces": np.concatenate(ids, dtype=np.int64)[None],
            "places": places.clip(max=PLACES - 1)[None],
            "sentences": np.repeat(np.arange(len(ids), dtype=np.int64), list(map(len, ids))),
        }

    def averaging(self, run: Sequence[Sentence]) -> Matrix:
        """Times a vector for each piece of the input, this gives a vector for each word."""
        sizes = np.array([len(self.of(word)) for sentence in run for word in sentence])
        sentence_of_word = np.repeat(np.arange(len(run)), list(map(len, run)))
        word = np.repeat(np.arange(len(sizes)), sizes)
        matrix = np.zeros((len(sizes), len(word) + 2 * len(run)), np.float32)
        matrix[word, np.arange(len(word)) + 2 * sentence_of_word[word] + 1] = 1 / sizes[word]
        return matrix


class Encoder:
    """Give each call the sentences of one text only.

    A run's sentences are rounded to 8 bits on one scale, so they change each other very slightly.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.pieces = Pieces(folder / "tokenizer.json")
        self._words = runtime.session(folder / "words.onnx")

    def word_vectors(self, run: Sequence[Sentence]) -> Matrix:
        """For each word of a run of sentences: its vectors at the LAYERS, side by side."""
        layers = self._words.run(None, self.pieces.inputs(run))
        return self.pieces.averaging(run) @ np.hstack([layer[0] for layer in layers])

    def gap_fillers(self, run: Sequence[Sentence]) -> Matrix:
        """For each GAP of a run of sentences: the log-probability of every piece there."""
        inputs = self.pieces.inputs(run)
        vectors = self._words.run(None, inputs)[-1]
        gaps = np.flatnonzero(inputs["pieces"] == _MASK)
        feed = {"vectors": vectors, "sentences": inputs["sentences"], "gaps": gaps}
        return self._gaps.run(None, feed)[0][0]

    def fit_of(self, word: str, fillers: Vector) -> float:
        """How well a word fits a gap: the log-probability of its first piece."""
        return float(fillers[self.pieces.of(word)[0]])

    @cached_property
    def _gaps(self) -> "runtime.InferenceSession":
        return runtime.session(self._folder / "gaps.onnx")


def _pieces_of(tokenizer: Any, word: str) -> tuple[int, ...]:
    if word == GAP:
        return (_MASK,)
    valid = word.encode(errors="replace").decode()
    found = tokenizer.encode(valid, add_special_tokens=False, encode_special_tokens=True)
    return tuple(found.ids[:MOST_PIECES_OF_A_WORD])


encoder = runtime.KeptWhileUsed(lambda: Encoder(LANGUAGE_MODEL.checked_folder()))
