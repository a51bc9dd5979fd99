"""Building a 300-dimension space, text in, beside scikit-learn and gensim."""

import re
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import data, targets
from benchmarks.gensim_space import GensimSpace
from benchmarks.markdown import table
from lsa_core import SemanticSpace
from lsa_core.arrays import Matrix
from lsa_core.space.weighting import unit_length

TITLE = "Speed of building a space"
DIMENSIONS = 300
PASSAGES = 60_000
ESSAY_COUNTS = (20, 200, 2000, 12000)
TIMES_ON_PASSAGES, TIMES_ON_ESSAYS = 4, 2

# A contender returns a way to get the matrix that it decomposed, and the vectors that it found.
Built = tuple[Callable[[], sparse.csr_array], Matrix]


def ours(passages: list[str], stem: bool = True) -> Built:
    space = SemanticSpace(DIMENSIONS, stem=stem).fit(passages)
    return lambda: unit_length(space.weigh(passages)), space.term_vectors_


def scikit_learn(passages: list[str]) -> Built:
    matrix = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(passages)
    svd = TruncatedSVD(min(DIMENSIONS, *matrix.shape), random_state=0).fit(matrix)
    return lambda: matrix, svd.components_.T


def gensim(passages: list[str]) -> Built:
    space = GensimSpace(passages, DIMENSIONS)
    return lambda: space.weigh(passages), space.term_vectors_


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    words: int
    share: float | None


def peak_megabytes() -> float:
    """From Linux's own record, since `getrusage` would start at the parent process's peak."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def run(contender: Callable[[list[str]], Built], every: int, check: bool) -> Run:
    # The rest stay alive, or the contender could reuse their memory unseen.
    paragraphs = data.wikipedia_paragraphs()
    memory, start = peak_megabytes(), time.perf_counter()
    get_matrix, vectors = contender(paragraphs[:PASSAGES:every])
    seconds, megabytes = time.perf_counter() - start, peak_megabytes() - memory
    share = None
    if check:
        matrix = get_matrix().astype(np.float64)
        exact = svds(
            matrix, DIMENSIONS, tol=1e-3, solver="propack", return_singular_vectors=False, rng=0
        )
        share = float(np.sum((matrix @ vectors) ** 2) / np.sum(exact**2))
    return Run(seconds, megabytes, len(vectors), share)


def alone(contender: Callable[[list[str]], Built], every: int = 1, check: bool = True) -> Run:
    """In a process of its own, so that the peak memory is its own."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(run, contender, every, check).result()


def classes() -> str:
    essays = [row["text"] for n in range(1, 9) for row in data.rows(f"asap/{n}_essays.csv")]
    rows = []
    for count in ESSAY_COUNTS:
        mine, peer = (
            min(
                timeit.repeat(
                    partial(build, essays[:count]), number=1, repeat=1 + 2 * (count < 5000)
                )
            )
            for build in (ours, scikit_learn)
        )
        rows.append(
            (f"{count:,}", mine, peer, targets.at_least(peer / mine, TIMES_ON_ESSAYS, ".1f"))
        )
    return table(["Essays", "Seconds", "scikit-learn's", "Speed-up"], rows)


def measure() -> str:
    own, tenth, peer = alone(ours), alone(ours, every=10, check=False), alone(scikit_learn)
    speed_up = targets.at_least(peer.seconds / own.seconds, TIMES_ON_PASSAGES, ".1f")
    runs = {
        "`SemanticSpace()`": own,
        "`SemanticSpace(stem=False)`": alone(partial(ours, stem=False), check=False),
        "scikit-learn: `TfidfVectorizer`, `TruncatedSVD`": peer,
        "gensim: `TfidfModel`, `LsiModel`": alone(gensim),
    }
    header = ["", "Seconds", "Times ours", "Added memory, MB", "Words", "Share of exact"]
    rows = [
        (name, f"{r.seconds:.1f}", f"{r.seconds / own.seconds:.1f}×", f"{r.megabytes:.0f}",
         f"{r.words:,}", "" if r.share is None else f"{r.share:.4f}")
        for name, r in runs.items()
    ]  # fmt: skip
    return f"""
{DIMENSIONS} dimensions from {PASSAGES:,} paragraphs of Wikipedia (its
contributors, CC BY-SA), from strings to a fitted space, each in a process of its own. The last
column is the squared length that the vectors capture of the contender's own matrix, over the sum of
the exact squared singular values, from PROPACK. The speed-up over scikit-learn is
{speed_up}.
The other goals are 5 times gensim's speed, no more memory than scikit-learn, and a share of 0.995.

{table(header, rows)}

Ten times the passages take {own.seconds / tenth.seconds:.1f} times the time and
{own.megabytes / tenth.megabytes:.1f} times the memory. On ASAP's essays (Hewlett Foundation, 2012):

{classes()}
"""
