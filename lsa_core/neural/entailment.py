"""The entailment model: whether one text says what another does, or contradicts it."""

from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.neural import runtime
from lsa_core.neural.catalog import ENTAILMENT_MODEL

WIDTH = 384
# The vectors after this many layers are given out.
LAYERS = (0, 2, 4, 6, 8, 10, 11)
# Of a pair of texts, which is about 100 words.
MOST_PIECES = 128
VERDICTS = ("contradiction", "entailment", "neutral")

_START, _SEPARATOR = 1, 2


@dataclass(frozen=True)
class Inference:
    # The log-probability of each of the VERDICTS.
    verdict: Vector
    # At each of the LAYERS: the vector of the whole pair, and those of each text's pieces.
    whole: Matrix
    premise: Matrix
    hypothesis: Matrix


class PairPieces:
    """Cuts texts into the model's own units, and lays a pair of them out as its input."""

    def __init__(self, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        # A cached method would make a cycle, and keep the tokenizer after the model is let go.
        self.of = lru_cache(1024)(partial(_pieces_of, Tokenizer.from_file(tokenizer).compile()))

    def pair(self, premise: str, hypothesis: str) -> Indices:
        """If they do not both fit, the longer is cut short."""
        first, second, room = self.of(premise), self.of(hypothesis), MOST_PIECES - 3
        second = second[: max(room // 2, room - len(first))]
        first = first[: room - len(second)]
        return np.array([[_START, *first, _SEPARATOR, *second, _SEPARATOR]], np.int64)


class Entailment:
    """Each pair has a run to itself, so no other text changes how it is rounded to 8 bits."""

    def __init__(self, folder: Path) -> None:
        self.pieces = PairPieces(folder / "tokenizer.json")
        self._session = runtime.session(folder / "entailment.onnx")

    def infer(self, premise: str, hypothesis: str) -> Inference:
        pieces = self.pieces.pair(premise, hypothesis)
        *layers, verdict = self._session.run(None, {"pieces": pieces})
        vectors, between = np.concatenate(layers), np.argmax(pieces[0] == _SEPARATOR)
        texts = vectors[:, 1:between], vectors[:, between + 1 : -1]
        return Inference(verdict[0], vectors[:, 0], *texts)


def _pieces_of(tokenizer: Any, text: str) -> tuple[int, ...]:
    valid = text.encode(errors="replace").decode()
    found = tokenizer.encode(valid, add_special_tokens=False, encode_special_tokens=True)
    # The vocabulary itself has "[SEP]", by which an answer could pass for two texts.
    return tuple(piece for piece in found.ids if piece > _SEPARATOR)


entailment = runtime.KeptWhileUsed(lambda: Entailment(ENTAILMENT_MODEL.checked_folder()))
