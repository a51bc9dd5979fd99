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
LAYERS = (0, 4, 8, 10, 11)
# At the first few of those, the pieces of the two texts are matched with each other.
MATCHED_LAYERS = 3
# The worst matched fifth of a hypothesis shows what the premise leaves out.
WORST_SHARE = 0.2
# Of a pair of texts, which is about 100 words.
MOST_PIECES = 128
CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)

_START, _SEPARATOR, _UNKNOWN = 1, 2, 3


@dataclass(frozen=True)
class Inference:
    # The log-probabilities of CONTRADICTION, ENTAILMENT and NEUTRAL.
    verdict: Vector
    # How well the texts' pieces match: for the hypothesis, for the premise, and at the worst.
    matches: Vector
    # What the model made of the pair, shortly before it was narrowed down to the verdict.
    vector: Vector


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
        first, second = vectors[:, 1:between], vectors[:, between + 1 : -1]
        summary = vectors[-1, 0] + first[-2].mean(axis=0) + second[-2].mean(axis=0)
        return Inference(verdict[0], _matches(first, second), summary)


def _matches(premise: Matrix, hypothesis: Matrix) -> Vector:
    """From each piece's cosine with the nearest of the other text (Zhang and others, 2020)."""
    first, second = (
        each[:MATCHED_LAYERS] / np.linalg.norm(each[:MATCHED_LAYERS], axis=2, keepdims=True)
        for each in (premise, hypothesis)
    )
    cosines = first @ second.transpose(0, 2, 1)
    found, used = cosines.max(axis=1), cosines.max(axis=2)
    worst = np.quantile(found, WORST_SHARE, axis=1)
    return np.concatenate([found.mean(axis=1), used.mean(axis=1), worst])


def _pieces_of(tokenizer: Any, text: str) -> tuple[int, ...]:
    valid = text.encode(errors="replace").decode()
    found = tokenizer.encode(valid, add_special_tokens=False, encode_special_tokens=True)
    # The vocabulary itself has "[SEP]", by which an answer could pass for two texts.
    return tuple(piece for piece in found.ids if piece > _SEPARATOR) or (_UNKNOWN,)


entailment = runtime.KeptWhileUsed(lambda: Entailment(ENTAILMENT_MODEL.checked_folder()))
