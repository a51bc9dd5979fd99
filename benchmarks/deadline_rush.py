import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import requests

from benchmarks import markdown, site_under_load, targets

TITLE = "The deadline rush"
STUDENTS = 1000
SECONDS = 60
GRADED = 600
RUNS = 5
MOST_SECONDS_TO_SCORE = 3
PATIENCE_SECONDS = 300


def measure() -> str:
    header = [
        "Set-up",
        "Run",
        "Errors and losses",
        "Submit to receipt, s: median, 95%",
        "Submit to score, s: median",
        "Submit to score, s: 95%",
        "Trainings",
    ]
    rows = [row for set_up in site_under_load.SET_UPS for row in _runs(set_up)]
    return (
        f"{STUDENTS:,} signed-in students have the editor open. Each submits at a random moment of "
        f"{SECONDS} seconds, and polls as the page does until the score is shown. "
        f"Meanwhile the same assignment trains on {GRADED} graded essays again and again, and "
        "each new model rescores the class. `gradeserver serve`, the database and the students "
        f"share one machine. {site_under_load.CREDIT} Each of {RUNS} runs must meet the "
        "targets, so they stop at the first that misses. A last run has no training."
        f" The method is the full one, with no language model.\n\n{markdown.table(header, rows)}"
    )


def _runs(set_up: str) -> Iterator[list[object]]:
    for run in range(1, RUNS + 1):
        row, is_met = rush(set_up, seed=run)
        yield [set_up, run, *row]
        if not is_met:
            break
    yield [set_up, "No training", *rush(set_up, seed=1, training=False)[0]]


def rush(set_up: str, seed: int, *, training: bool = True) -> tuple[list[object], bool]:
    times, losses, trainings = times_of(set_up, seed, neural=False, training=training)
    pressed, received, scored = times
    tail = np.percentile(scored - pressed, 95)
    row = [
        targets.at_most(losses, 0, "d"),
        _median_and_tail(received - pressed),
        f"{np.median(scored - pressed):.2f}",
        targets.at_most(tail, MOST_SECONDS_TO_SCORE, ".2f"),
        trainings,
    ]
    return row, not losses and tail <= MOST_SECONDS_TO_SCORE


def times_of(
    set_up: str, seed: int, *, neural: bool, training: bool = True
) -> tuple[np.ndarray, int, int]:
    """When each essay was sent, received and scored; the essays lost; and the trainings."""
    texts = [essay["text"] for essay in site_under_load.essays()[:STUDENTS]]
    draw = random.Random(seed)
    with site_under_load.classroom(set_up, STUDENTS, GRADED, neural=neural) as (room, _):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(_sit_down, room.students))
        start = time.monotonic() + 1

        def take_part(student: Any, text: str, moment: float) -> list[float] | None:
            time.sleep(max(0, start + moment - time.monotonic()))
            try:
                pressed = time.monotonic()
                room.receipts.append(student.submit(text))
                received = time.monotonic()
                student.watch_for_the_result(PATIENCE_SECONDS)
            except requests.RequestException:
                return None
            return [pressed - start, received - start, time.monotonic() - start]

        with ThreadPoolExecutor(STUDENTS) as pool:
            moments = [draw.uniform(0, SECONDS) for _ in texts]
            outcomes = pool.map(take_part, room.students, texts, moments)
            while training and time.monotonic() < start + SECONDS:
                time.sleep(1)
                room.train()
            times = [outcome for outcome in outcomes if outcome]
        losses = STUDENTS - len(times) + len(room.losses())
        return np.array(times).T, losses, room.model().number - 1


def _sit_down(student: Any) -> None:
    student.open_editor()
    student.browser.close()  # Writing an essay outlasts a connection.


def _median_and_tail(seconds: np.ndarray) -> str:
    return ", ".join(f"{value:.2f}" for value in np.percentile(seconds, [50, 95]))
