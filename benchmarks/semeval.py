"""SemEval-2013's short science answers, by question."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks import data

FOLDS = 5


@dataclass(frozen=True)
class Question:
    name: str
    corpus: str
    fold: int
    prompt: str
    references: list[str]
    answers: list[str]
    # "correct", "contradictory" or "incorrect", for each answer.
    labels: np.ndarray

    @property
    def correct(self) -> np.ndarray:
        return self.labels == "correct"


def questions() -> list[Question]:
    """They are dealt out to the folds in the order of their names."""
    references, answers = defaultdict(list), defaultdict(list)
    for row in data.rows("semeval/questions.csv"):
        references[row["question"]].append(row)
    for row in data.rows("semeval/answers.csv"):
        answers[row["question"]].append(row)
    return [
        Question(
            name,
            corpus=rows[0]["corpus"],
            fold=number % FOLDS,
            prompt=rows[0]["prompt"],
            references=[row["reference"] for row in rows],
            answers=[row["text"] for row in answers[name]],
            labels=np.array([row["label"] for row in answers[name]]),
        )
        for number, (name, rows) in enumerate(sorted(references.items()))
    ]
