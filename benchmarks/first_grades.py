"""How good the suggestions are after the first few picks of a small class."""

from collections.abc import Sequence

import numpy as np

from benchmarks import asap, neural_sets
from benchmarks.markdown import table
from benchmarks.neural_sets import GradedSet, shuffled
from benchmarks.ranges import coverage, width
from benchmarks.targets import at_least, at_most
from lsa_core.arrays import Matrix
from lsa_core.evaluation.agreement import qwk

TITLE = "The first few grades"
CLASS, SIZES, SEEDS = 30, (3, 5, 8), 20
PICKS, NEW = 5, 200
COLUMNS = ("QWK", "QWK, never picked", "Classic", "Range holds the grade", "Range's width", "Held")


def trial(graded: GradedSet, method: str, seed: int) -> list[list[float]]:
    """A row of COLUMNS for each size."""
    whole_class = shuffled(len(graded.essays), seed)[:CLASS]
    picks, figures = graded.picks(method, whole_class, max(SIZES)), []
    for size in SIZES:
        rest = np.delete(whole_class, picks[:size])
        scorer = graded.fit(method, whole_class[picks[:size]], graded.texts(rest))
        readings = graded.readings if method == "neural" else {}
        found, grades = scorer.assess(graded.texts(rest), readings=readings), graded.grades[rest]
        scores, never_picked = np.array([each.score for each in found]), ~np.isin(rest, picks)
        figures.append(
            [
                qwk(grades, scores),
                qwk(grades[never_picked], scores[never_picked]),
                qwk(grades, [each.classic for each in found]),
                coverage(found, grades),
                width(found, graded.grades),
                np.mean([each.held for each in found]),
            ]
        )
    return figures


def on_new_essays(graded: GradedSet, seed: int) -> float:
    """The QWK of essays from outside the class. That of its own 25 is rough."""
    whole_class, new = np.split(shuffled(len(graded.essays), seed)[: CLASS + NEW], [CLASS])
    picks = graded.picks("full", whole_class, PICKS)
    scorer = graded.fit("full", whole_class[picks], graded.texts(np.delete(whole_class, picks)))
    return qwk(graded.grades[new], scorer.predict(graded.texts(new)))


def mean_of(graded: GradedSet, method: str = "full", seeds: int = SEEDS) -> Matrix:
    return np.mean([trial(graded, method, seed) for seed in range(seeds)], axis=0)


def rows(name: str, figures: Sequence[Matrix]) -> list[list[object]]:
    means = np.mean(figures, axis=0).tolist()
    return [[name, size, *row] for size, row in zip(SIZES, means, strict=True)]


def measure() -> str:
    essays = {number: mean_of(neural_sets.asap_sample(number)) for number in asap.PROMPTS}
    answers = [
        mean_of(neural_sets.short_answers_tested(number), seeds=4) for number in range(1, 11)
    ]
    learners = neural_sets.ellipse_sample()
    found = [
        *rows("ASAP essays", list(essays.values())),
        *rows("Prompts 2, 5, 6 and 8", [essays[number] for number in neural_sets.UNTUNED_PROMPTS]),
        *rows("ASAP short answers", answers),
        *rows("ELLIPSE, full method", [mean_of(learners)]),
        *rows("ELLIPSE, neural method", [mean_of(learners, "neural")]),
    ]
    samples = map(neural_sets.asap_sample, asap.PROMPTS)
    new = np.mean([on_new_essays(each, seed) for each in samples for seed in range(SEEDS)])
    kappa, _, _, holds, *_ = np.mean(list(essays.values()), axis=0)[SIZES.index(PICKS)]
    return f"""
The picks of a class of {CLASS} are graded, and the figures are those of its other essays: means of
{SEEDS} classes of each prompt of ASAP (Hewlett Foundation, 2012) and of ELLIPSE
(Crossley and others, 2023), and 4 of each set of short answers. The priors were chosen on prompts
1, 3, 4 and 7, and on other short answers and ELLIPSE essays than these.
Short answers are picked for their promise, so more picks leave a duller class and a lower kappa.
"Never picked" compares the sizes on the same essays.
The range's width is in standard deviations of the grades. "Held" is the share held for a person.

From five picks, ASAP's QWK is {at_least(kappa, 0.69)} on the rest of the class, and
{at_least(new, 0.69)} on {NEW} new essays. The range holds the grade neither too
seldom, at {at_least(holds, 0.87, ".1%")}, nor too often, at {at_most(holds, 0.97, ".1%")}.

{table(["Essays", "Picks", *COLUMNS], found)}
"""
