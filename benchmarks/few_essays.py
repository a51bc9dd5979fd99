"""How well the scorer does with few graded essays, chosen at random or picked for grading."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks import asap
from benchmarks.markdown import table
from benchmarks.ranges import coverage, width
from lsa_core import EssayScorer
from lsa_core.arrays import Indices
from lsa_core.evaluation.agreement import qwk
from lsa_core.scoring.picking import pick_essays

TITLE = "Few graded essays"
SIZES = (20, 50, 100)
SEEDS = 15
CLASS, SMALL_CLASS, TEST = 320, 30, 400
COLUMNS = (
    "QWK, new essays",
    "QWK, ungraded essays",
    "Classic",
    "Mean difference",
    "Spread",
    "Range holds the grade",
    "Range's width",
)

# The size of the class, how many of its essays are graded, and how they were chosen.
Setting = tuple[int, int, str]


def trial(prompt: asap.Prompt, graded: Indices, ungraded: Indices, test: Indices) -> list[float]:
    def essays(rows: Indices) -> list[str]:
        return [prompt.essays[row] for row in rows]

    scorer = EssayScorer(prompt.scale).fit(
        essays(graded),
        prompt.grades[graded],
        domain_texts=prompt.sources,
        prompt=prompt.question,
        ungraded=essays(ungraded),
    )
    assessments, grades = scorer.assess(essays(test)), prompt.grades[test]
    scores = np.array([each.score for each in assessments])
    return [
        qwk(grades, scores),
        qwk(prompt.grades[ungraded], scorer.ungraded_scores_),
        qwk(grades, np.array([each.classic for each in assessments])),
        (scores.mean() - grades.mean()) / grades.std(),
        scores.std() / grades.std(),
        coverage(assessments, grades),
        width(assessments, prompt.grades),
    ]


def trials(prompt: asap.Prompt, seed: int) -> Iterator[tuple[Setting, list[float]]]:
    shuffled = np.random.default_rng(seed).permutation(len(prompt.essays))
    whole_class, test = shuffled[:CLASS], shuffled[CLASS : CLASS + TEST]
    graded, ungraded = np.split(whole_class[:SMALL_CLASS], [SIZES[0]])
    yield (SMALL_CLASS, SIZES[0], "at random"), trial(prompt, graded, ungraded, test)
    picks = pick_essays([prompt.essays[row] for row in whole_class], max(SIZES))
    for size in SIZES:
        for choice, rows in {"at random": np.arange(size), "picked": picks[:size]}.items():
            yield (
                (CLASS, size, choice),
                trial(prompt, whole_class[rows], np.delete(whole_class, rows), test),
            )


def measure() -> str:
    results = defaultdict(list)
    for number in asap.PROMPTS:
        for seed in range(SEEDS):
            for key, figures in trials(asap.prompt(number), seed):
                results[key].append(figures)
    rows = [[*key, *np.mean(figures, axis=0).tolist()] for key, figures in results.items()]
    return f"""
Each ASAP prompt (Hewlett Foundation, 2012) is shuffled. The first {SMALL_CLASS} or {CLASS} essays
are the class, of which some are graded and the rest are given as ungraded; {TEST} others are new.
Figures are means of {SEEDS} shuffles of all eight prompts, by the full method with default
settings, and are for the new essays unless marked. The small class leaves so few ungraded that
their QWK is rough. "Classic" is the QWK of the classic score shown beside it. The mean
difference (score less grade) and the 90% range's width are in standard deviations of the grades,
and the spread is the scores' deviation over the grades'.

{table(["Class", "Graded", "Chosen", *COLUMNS], rows)}
"""
