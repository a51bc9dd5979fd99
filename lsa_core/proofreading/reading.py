"""All that the language model makes of one English text, in a form that can be kept.

This is the model's reading of an essay. What pages call "readings" are `domain_texts` in the code.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from io import BytesIO
from itertools import chain
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.neural.encoder import WIDTH, Encoder, encoder
from lsa_core.progress import Progress, silent
from lsa_core.proofreading import edits, grammar
from lsa_core.proofreading.correction import Correction, Kind
from lsa_core.proofreading.tagger import Tagger, tagger
from lsa_core.proofreading.tokens import Token, sentences_of
from lsa_core.screening.boilerplate import body
from lsa_core.threads import on_every_core

# Progress is told after this many texts.
_TEXTS_AT_ONCE = 16
# Its errors make the proofreader load each of its parts.
WARM_UP_TEXT = "She dont leran nothing, and he have a oppurtunity to go at school."


@dataclass(frozen=True)
class Reading:
    """It depends on the text alone. Front and back matter is not read."""

    # The start and end of each sentence, and the mean of its words' vectors.
    sentences: Indices
    vectors: Matrix
    # The start and end of each word and sign, and the tagger's probability that it is wrong.
    tokens: Indices
    doubts: Vector
    # Before `proofreader.shown` has taken out those on the words of a prompt or domain text.
    corrections: tuple[Correction, ...]

    def to_bytes(self) -> bytes:
        listed = json.dumps([astuple(each) for each in self.corrections]).encode()
        arrays = {
            name: getattr(self, name) for name in ("sentences", "vectors", "tokens", "doubts")
        }
        np.savez(file := BytesIO(), corrections=np.frombuffer(listed, np.uint8), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(BytesIO(data)) as stored:
            arrays = dict(stored)
        corrections = tuple(
            Correction(start, end, Kind(kind), message, tuple(suggestions))
            for start, end, kind, message, suggestions in json.loads(
                arrays.pop("corrections").data.tobytes()
            )
        )
        return cls(corrections=corrections, **arrays)


def read(
    texts: Sequence[str], progress: Progress = silent, *, correct: bool = True
) -> list[Reading]:
    """Without `correct` there are no corrections, which saves a third of the time."""
    readings: list[Reading] = []
    # Each text has a core to itself, so NumPy's own threads would only be in the way.
    with threadpool_limits(1, "blas"):
        # Or else each thread would load its own copy of the word lists and the gap model.
        if correct and len(texts) > 1:
            _read(WARM_UP_TEXT, encoder(), correct)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Reading the language", start / len(texts))
            some = texts[start : start + _TEXTS_AT_ONCE]
            readings += on_every_core(lambda text: _read(text, encoder(), correct), some)
    return readings


def tagged(
    sentences: Sequence[Sequence[Token]], model: Encoder, head: Tagger
) -> tuple[Matrix, Matrix]:
    """Each sentence's mean vector, and each token's probability of each edit."""
    means, probabilities = [np.zeros((0, WIDTH))], [np.zeros((0, len(edits.EDITS)), np.float32)]
    for run in model.pieces.runs([[token.for_encoder for token in each] for each in sentences]):
        vectors, lengths = model.word_vectors(run), np.array(list(map(len, run)))
        sums = np.add.reduceat(vectors[:, -WIDTH:], np.cumsum(lengths) - lengths)
        means.append(sums / lengths[:, None])
        probabilities.append(head.probabilities(vectors, lengths.tolist()))
    return np.concatenate(means), np.concatenate(probabilities)


def _read(text: str, model: Encoder, correct: bool) -> Reading:
    argument, _ = body(text)
    sentences = sentences_of(argument)
    vectors, probabilities = tagged(sentences, model, tagger())
    corrections = grammar.corrections(argument, sentences, probabilities, model) if correct else []
    return Reading(
        sentences=_spans((each[0].start, each[-1].end) for each in sentences),
        vectors=vectors.astype(np.float16),
        tokens=_spans((token.start, token.end) for token in chain.from_iterable(sentences)),
        doubts=(1 - probabilities[:, edits.EDITS.index(edits.KEEP)]).astype(np.float16),
        corrections=tuple(corrections),
    )


def _spans(pairs: Iterable[tuple[int, int]]) -> Indices:
    return np.array(list(pairs), np.int32).reshape(-1, 2)
