"""The encoder beside `transformers`, and a class proofread and scored from a cold start.

PEER_PYTHON names a Python that has torch and transformers, if this one has not.
"""

import json
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import data
from benchmarks.markdown import table
from benchmarks.targets import at_least, at_most
from lsa_core.neural.catalog import LANGUAGE_MODEL
from lsa_core.neural.encoder import LAYERS, WIDTH, encoder
from lsa_core.proofreading.reading import read
from lsa_core.proofreading.tokens import sentences_of
from lsa_core.space.cosine import unit_rows
from lsa_core.text.length import count_words
from lsa_core.threads import on_every_core

TITLE = "Speed of reading"
CLASS, GRADED, SIDE_BY_SIDE = 300, 30, 40


def measure() -> str:
    rows = [
        row for row in data.rows("ellipse/essays.csv") if 400 <= count_words(row["text"]) <= 500
    ]
    texts = [row["text"] for row in rows[:CLASS]]
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        grades = [float(row["overall"]) for row in rows[:GRADED]]
        seconds, megabytes = fresh.submit(_whole_class, texts, grades).result()
    ours, theirs, likeness = _beside_transformers(texts[:SIDE_BY_SIDE])
    figures = [
        ("The encoder, ms an essay", f"{ours:.0f}"),
        ("`transformers` on a padded batch of its sentences", f"{theirs['by_sentence']:.0f}"),
        ("`transformers` on the essay as one text", f"{theirs['as_one_text']:.0f}"),
        (
            "Times as fast as on the sentences, which is the same work",
            at_least(theirs["by_sentence"] / ours, 3, ".1f"),
        ),
        ("Times as fast as on one text", at_least(theirs["as_one_text"] / ours, 3, ".1f")),
        ("Least cosine of a sentence's vector with the peer's", likeness),
        (f"{CLASS} essays proofread and scored, s", at_most(seconds, 60, ".0f")),
        ("Peak memory for that, MB", at_most(megabytes, 1024, ".0f")),
    ]
    return f"""
ELLIPSE's essays (Crossley and others, 2023) of 400 to 500 words, which are full of errors. Both
contenders take {SIDE_BY_SIDE} of them from text to the fifth layer of DistilRoBERTa, on every
core; the peer is `transformers` on PyTorch. The class is read, proofread, learned from {GRADED}
grades by the neural method and assessed, in a new process.

{table(["", "Measured"], figures)}
"""


def _whole_class(texts: list[str], grades: list[float]) -> tuple[float, float]:
    from lsa_core import EssayScorer

    start = time.perf_counter()
    readings = dict(zip(texts, read(texts), strict=True))
    scorer = EssayScorer((1, 5), 0.5, "neural")
    scorer.fit(texts[:GRADED], grades, ungraded=texts[GRADED:], readings=readings)
    scorer.assess(texts[GRADED:], readings=readings)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _beside_transformers(texts: list[str]) -> tuple[float, dict[str, float], float]:
    def words_of(text: str) -> list[list[str]]:
        return [[token.for_encoder for token in each] for each in sentences_of(text)]

    def vectors_of(text: str) -> list[np.ndarray]:
        return [model.word_vectors(run) for run in model.pieces.runs(words_of(text))]

    model = encoder()
    vectors_of(texts[0])
    start = time.perf_counter()
    with threadpool_limits(1, "blas"):
        on_every_core(vectors_of, texts)
    ours = time.perf_counter() - start

    essays = [list(map("".join, words_of(text))) for text in texts]
    peer = subprocess.run(
        [
            os.environ.get("PEER_PYTHON", sys.executable),
            "-P",
            Path(__file__).with_name("transformers_peer.py"),
        ],
        input=json.dumps([LANGUAGE_MODEL.repository, LANGUAGE_MODEL.revision, LAYERS[-1], essays]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    answer = json.loads(peer.stdout)
    # The peer averages over pieces, so each word counts here as often as it has pieces.
    means = [
        np.average(
            model.word_vectors([words])[:, -WIDTH:], 0, [len(model.pieces.of(w)) for w in words]
        )
        for words in words_of(texts[0])
    ]
    cosines = (unit_rows(np.array(means)) * unit_rows(np.array(answer["vectors"]))).sum(axis=1)
    in_ms = {way: 1000 * seconds / len(texts) for way, seconds in answer["seconds"].items()}
    return 1000 * ours / len(texts), in_ms, float(cosines.min())
