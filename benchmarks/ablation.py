"""What each term of the full method is worth: the same essays, scored with it and without."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks import asap, data
from benchmarks.markdown import table
from lsa_core import EssayScorer
from lsa_core.arrays import Vector
from lsa_core.features.feature_set import FeatureSet
from lsa_core.features.groups.index import QualityIndex
from lsa_core.regression import ridge
from lsa_core.scoring import full
from lsa_core.scoring.classic import Classic

TITLE = "What each term is worth"
CLASS, TEST = 900, 400
# How many samples are drawn of each number of graded essays.
SAMPLES = {20: 8, 100: 4, 500: 1}
# A prior of nothing would leave the regression nothing to update.
NEXT_TO_NONE = 1e-8


def classes() -> Iterator[tuple[str, list[str], Vector]]:
    for number in (1, 3, 4, 7):
        yield "Essays", asap.prompt(number).essays, asap.prompt(number).grades
    answers = data.rows("asap_sas/train.csv")
    for number in ("1", "2", "6", "9"):
        rows = [row for row in answers if row["essay_set"] == number]
        yield "Answers", [row["text"] for row in rows], np.array([int(r["score1"]) for r in rows])


def without(features: FeatureSet, name: str) -> FeatureSet:
    slopes = {**features.slope_factors, name: 0}
    return replace(features.with_priors({name: NEXT_TO_NONE}), slope_factors=slopes)


def variants(features: FeatureSet) -> Iterator[tuple[str, FeatureSet, AbstractContextManager]]:
    yield "nothing", features, nullcontext()
    for group in features.groups:
        yield group.name, without(features, group.name), nullcontext()
    groups = [
        replace(each, topic_direction=0 * each.topic_direction)
        if isinstance(each, QualityIndex)
        else each
        for each in features.groups
    ]
    yield "the index's topic direction", replace(features, groups=groups), nullcontext()
    yield "the second fit", features, patch.object(ridge, "_SECOND_FIT_ABOVE", np.inf)
    yield "the neighbour term", features, patch.object(full, "NEIGHBOURS_SHARE", 0)


def correlations(texts: list[str], grades: Vector) -> Iterator[tuple[str, int, float]]:
    """For each term left out and number of graded essays, the scores' correlation with grades."""
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(texts))[:CLASS]
    grades = grades[chosen].astype(float)
    scorer = EssayScorer((grades.min(), grades.max())).fit([texts[row] for row in chosen], grades)
    training, scale = scorer._training, scorer.scale_
    for size in (size for size, samples in SAMPLES.items() for _ in range(samples)):
        order = rng.permutation(CLASS)
        train, test = order[:size], order[-TEST:]
        graded, others = training.whole_class.take(train), training.whole_class.take(test)
        classic = Classic.fit(graded, grades[train], others.points, scale)
        nearest = classic.graded.nearest(others.points)
        for name, features, change in variants(training.vectorizer.features):
            with change:
                model = full.Full.fit(features, classic, graded, others, scale)
            scores = model.estimates(features, others, nearest, scale, explained=False).raw
            yield name, size, np.corrcoef(scores, grades[test])[0, 1]


def change(found: list[float] | None, whole: float) -> str:
    return f"{np.mean(found) - whole:+.3f}" if found else "not used"


def measure() -> str:
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for kind, texts, grades in classes():
        for name, size, correlation in correlations(texts, grades):
            found[name][f"{kind}, {size}"].append(correlation)
    whole = {column: np.mean(values) for column, values in found.pop("nothing").items()}
    rows = [
        [name, *(change(columns.get(column), whole[column]) for column in whole)]
        for name, columns in found.items()
    ]
    return (
        "The change in the correlation of unrounded scores with grades when one term is left out, "
        "by the number of grades. Essays are ASAP prompts 1, 3, 4 and 7, and answers are sets 1, "
        "2, 6 and 9 of its short answers' training file (Hewlett Foundation, 2012).\n\n"
        + table(["Without", *whole], [["nothing", *whole.values()], *rows])
    )
