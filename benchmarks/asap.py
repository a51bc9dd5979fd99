"""The eight prompts of the ASAP essay set (Hewlett Foundation, 2012)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from benchmarks import data
from lsa_core.arrays import Vector

SCALES = {1: (2, 12), 2: (1, 6), 3: (0, 3), 4: (0, 3), 5: (0, 4), 6: (0, 4), 7: (0, 30), 8: (0, 60)}
PROMPTS = tuple(SCALES)
WITH_SOURCE = (3, 4, 5, 6)


@dataclass(frozen=True)
class Prompt:
    scale: tuple[int, int]
    question: str
    sources: list[str]
    essays: list[str]
    grades: Vector
    rows: list[dict[str, str]]


@cache
def prompt(number: int) -> Prompt:
    rows = data.rows(f"asap/{number}_essays.csv")
    return Prompt(
        scale=SCALES[number],
        question=data.text(f"asap/{number}_prompt.txt"),
        sources=[data.text(f"asap/{number}_source.txt")] if number in WITH_SOURCE else [],
        essays=[row["text"] for row in rows],
        grades=np.array([float(row["score"]) for row in rows]),
        rows=rows,
    )
