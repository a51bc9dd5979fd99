"""The scorer's speed beside a plain scikit-learn pipeline's, and how its cost grows."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from benchmarks import asap, targets
from benchmarks.markdown import table
from lsa_core import EssayScorer
from lsa_core.arrays import Vector
from lsa_core.evaluation.agreement import qwk
from lsa_core.text.sentences import sentence_spans

TITLE = "Scoring speed"
GRADED = 1200
ROUNDS = 5
SINGLES = 100
IMPORT_PEER = "import sklearn.decomposition, sklearn.feature_extraction.text, sklearn.neighbors"


def fastest(tasks: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Each task's best time. They take turns, so that a busy moment hinders all alike."""
    best = dict.fromkeys(tasks, np.inf)
    for _ in range(ROUNDS):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def compared(work: str, seconds: dict[str, float], each: int = 1) -> list[str]:
    peer = seconds["peer"]
    ours = [seconds[method] for method in ("classic", "full")]
    cells = [f"{1000 * taken / each:.1f} ms ({taken / peer:.2f})" for taken in ours]
    return [work, f"{1000 * peer / each:.1f} ms", *cells]


def library(folder: Path) -> tuple[list[Sequence[object]], list[list[str]]]:
    """The times, and the ratios that have targets."""
    prompt = asap.prompt(1)
    known = prompt.essays[:GRADED], prompt.grades[:GRADED]
    unseen, truth = prompt.essays[GRADED:], prompt.grades[GRADED:]
    models = {
        "peer": make_pipeline(
            TfidfVectorizer(min_df=2, sublinear_tf=True),
            TruncatedSVD(300, random_state=0),
            KNeighborsRegressor(10, metric="cosine"),
        ),
        "classic": EssayScorer(prompt.scale, method="classic"),
        "full": EssayScorer(prompt.scale),
    }
    fit = fastest({name: lambda m=model: m.fit(*known) for name, model in models.items()})
    for method in ("classic", "full"):
        models[method].save(folder / f"{method}.npz")
        models[method] = EssayScorer.load(folder / f"{method}.npz")
    batch = fastest({name: lambda m=model: m.predict(unseen) for name, model in models.items()})

    def one_by_one(score: Callable[[list[str]], object]) -> Callable[[], object]:
        return lambda: [score([essay]) for essay in unseen[:SINGLES]]

    single = fastest({name: one_by_one(model.predict) for name, model in models.items()})
    explained = fastest(
        {
            name: one_by_one(getattr(model, "assess", model.predict))
            for name, model in models.items()
        }
    )
    times: list[Sequence[object]] = [
        compared(f"`fit` on {GRADED:,} essays", fit),
        compared(f"`predict` on {len(unseen)} others", batch),
        compared("`predict` on one essay", single, SINGLES),
        compared("`assess` on one essay, beside the peer's `predict`", explained, SINGLES),
        ["QWK", *(qwk(truth, model.predict(unseen).round()) for model in models.values())],
    ]
    goals = [
        ["Classic `predict`, times as fast as the peer", _faster(batch, "classic", 3)],
        ["Full `fit`, as a multiple of the peer's time", _slower(fit, "full", 2)],
        ["Full `predict`, as a multiple of the peer's time", _slower(batch, "full", 2.5)],
    ]
    return times, goals


def _faster(seconds: dict[str, float], method: str, target: float) -> str:
    return targets.at_least(seconds["peer"] / seconds[method], target, ".2f")


def _slower(seconds: dict[str, float], method: str, target: float) -> str:
    return targets.at_most(seconds[method] / seconds["peer"], target, ".2f")


def commands(folder: Path) -> list[Sequence[object]]:
    essay = folder / "essay.txt"
    essay.write_text(asap.prompt(1).essays[-1], encoding="utf-8")
    lsa = shutil.which("lsa", path=Path(sys.executable).parent) or "lsa"

    def run(*command: str | Path) -> Callable[[], object]:
        return lambda: subprocess.run(command, check=True, capture_output=True)

    seconds = fastest(
        {
            "Importing the peer": run(sys.executable, "-c", IMPORT_PEER),
            "`lsa --help`": run(lsa, "--help"),
            "`lsa score` on one essay, full method": run(lsa, "score", folder / "full.npz", essay),
        }
    )
    peer = seconds["Importing the peer"]
    return [
        [name, f"{1000 * taken:.0f} ms", f"{taken / peer:.2f}"] for name, taken in seconds.items()
    ]


def made_up_class(count: int, length: int) -> tuple[list[str], Vector]:
    """Essays `length` times as long as ASAP's, of sentences drawn from essays of one grade."""
    prompt, rng = asap.prompt(1), np.random.default_rng(0)
    sentences = [[text[a:b] for a, b in sentence_spans(text)] for text in prompt.essays]
    pools: dict[float, list[str]] = {}
    for grade, own in zip(prompt.grades, sentences, strict=True):
        pools.setdefault(min(max(grade, 6), 11), []).extend(own)
    essays, rows = [], rng.integers(len(sentences), size=count)
    for row in rows:
        pool = pools[min(max(prompt.grades[row], 6), 11)]
        drawn = rng.integers(len(pool), size=length * len(sentences[row]))
        essays.append(" ".join(pool[place] for place in drawn))
    return essays, prompt.grades[rows]


def cost(method: str, count: int, length: int) -> tuple[float, float]:
    """The seconds to fit, and the peak megabytes of the whole process."""
    import resource

    essays, grades = made_up_class(count, length)
    scorer = EssayScorer(asap.SCALES[1], method=method)
    # The first fit loads the language's word list.
    scorer.fit(essays[:20], grades[:20])
    start = time.perf_counter()
    scorer.fit(essays, grades)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def growth(method: str, change: str, *sizes: tuple[int, int]) -> list[str]:
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        small, large = (pool.submit(cost, method, *size).result() for size in sizes)
    return [
        change,
        method,
        f"{small[0]:.2f} s to {large[0]:.2f} s ({large[0] / small[0]:.1f})",
        f"{small[1]:.0f} MB to {large[1]:.0f} MB ({large[1] / small[1]:.1f})",
    ]


def measure() -> str:
    with tempfile.TemporaryDirectory() as folder:
        (in_python, goals), started = library(Path(folder)), commands(Path(folder))
    changes = {
        "2,000 to 20,000 graded essays": ((2000, 1), (20_000, 1)),
        "300 essays, made ten times as long": ((300, 1), (300, 10)),
    }
    grown = [
        growth(method, change, *sizes)
        for change, sizes in changes.items()
        for method in ("classic", "full")
    ]
    return f"""
The peer is scikit-learn's `TfidfVectorizer(min_df=2, sublinear_tf=True)`, `TruncatedSVD(300)` and
`KNeighborsRegressor(10, metric="cosine")`, in the same process with the same cores. The essays are
those of ASAP prompt 1 (Hewlett Foundation, 2012), of about 360 words. Each time is the best of
{ROUNDS}, with its ratio to the peer's in brackets. The full method includes screening.

{table(["Work", "Peer", "Classic", "Full"], in_python)}

{table(["", "Measured"], goals)}

{table(["From a cold start", "Time", "Ratio"], started)}

Ten times the work, on essays made of that prompt's sentences. Memory is the whole process's peak.

{table(["Change", "Method", "Time to `fit`", "Memory"], grown)}
"""
