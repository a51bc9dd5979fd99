"""The cases of `growth` for the library and `lsa`, and the texts of all its cases."""

import csv
import random
import subprocess
import sys
import tempfile
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from benchmarks import data, site_under_load
from benchmarks.stopwatch import Stopwatch
from lsa_core import KeyPoints, proofread
from lsa_core.text.changes import Changes
from lsa_core.text.sentences import sentence_spans

USUAL_ANSWERS, USUAL_POINTS = 40, 4
# The model reads only one answer in so many, to keep the benchmark short.
SHARE_FOR_THE_MODEL = 10
EDITED, MOVED = 0.1, 0.1


@cache
def _unused_answers() -> "cycle[str]":
    rows = data.rows("asap_sas/train.csv")
    texts = [row["text"] for row in rows if row["essay_set"] in "56" and row["text"].strip()]
    random.Random(0).shuffle(texts)
    return cycle(texts)


@cache
def _unused_essays() -> "cycle[str]":
    return cycle(row["text"] for row in site_under_load.essays())


def some_answers(count: int) -> list[str]:
    """Others at each call, so that no cache has seen them."""
    return list(islice(_unused_answers(), count))


def some_essays(count: int) -> list[str]:
    return list(islice(_unused_essays(), count))


def essay_of(words: int) -> str:
    return " ".join("\n\n".join(some_essays(words // 100 + 1)).split(" ")[:words])


def some_points(count: int) -> list[str]:
    written = list(dict.fromkeys(row["point"] for row in data.rows("asap_sas/key_points.csv")))
    return [f"{point} ({number})" for number, point in zip(range(count), cycle(written))]


def revised(text: str) -> str:
    draw = random.Random(0)
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    for _ in range(int(MOVED * len(sentences))):
        moved = sentences.pop(draw.randrange(len(sentences)))
        sentences.insert(draw.randrange(len(sentences)), moved)
    words = " ".join(sentences).split()
    return " ".join(draw.choice(words) if draw.random() < EDITED else word for word in words)


def points(watch: Stopwatch, count: int) -> None:
    _key(watch, some_points(count), USUAL_ANSWERS)


def answers(watch: Stopwatch, count: int) -> None:
    _key(watch, some_points(USUAL_POINTS), count)


def essays(watch: Stopwatch, count: int) -> None:
    _proofread(watch, [essay_of(400) for _ in range(count)])


def length(watch: Stopwatch, words: int) -> None:
    _proofread(watch, [essay_of(words)])


def spelling(watch: Stopwatch, count: int) -> None:
    watch.once("`proofread`", proofread, some_essays(count), language="en", grammar=False)


def drafts(watch: Stopwatch, words: int) -> None:
    before = essay_of(words)
    watch.best("`Changes`", Changes, before, revised(before))


def _key(watch: Stopwatch, key: list[str], count: int) -> None:
    def check(texts: list[str], neural: bool) -> None:
        graded = texts[: len(texts) // 2]
        grades = [float(len(text) % len(key)) for text in graded]
        checker = KeyPoints(key, neural=neural, language="en")
        checker.fit(graded, grades=grades, ungraded=texts[len(graded) :]).check(texts)

    texts, few = some_answers(count), some_answers(max(count // SHARE_FOR_THE_MODEL, 1))
    watch.once("`KeyPoints`, half of the answers graded", check, texts, neural=False)
    watch.once("`KeyPoints` with the model, on a tenth", check, few, neural=True)
    watch.once("`lsa points`", _lsa, ["points", "--words-only", "key.txt"], texts, key)


def _proofread(watch: Stopwatch, texts: list[str]) -> None:
    watch.once("`proofread`", proofread, texts, language="en")
    watch.once("`lsa proofread`", _lsa, ["proofread"], texts, [])


def _lsa(words: list[str], texts: list[str], key: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key.txt").write_text("\n".join(key), encoding="utf-8")
        with Path(folder, "texts.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "essay"), *enumerate(texts)])
        command = [sys.executable, "-m", "lsa_core.cli", *words, "texts.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
