"""The neural method's agreement with people's grades, beside the full method's."""

from collections.abc import Iterable, Sequence

import numpy as np

from benchmarks import asap, data
from benchmarks import neural_sets as sets
from benchmarks.markdown import table
from benchmarks.neural_sets import METHODS, SAMPLE, GradedSet, shuffled
from benchmarks.targets import at_least
from benchmarks.tricks import GROUPINGS, LARGE_GROUP
from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.evaluation.agreement import qwk
from lsa_core.evaluation.folds import Fold

FOLDS = 5
# The number of graded essays, and how often they are drawn.
DRAWS = {20: 20, 100: 8}
CLASS = 320
ELLIPSE_TARGETS = {"20": 0.68, "100": 0.72, "all": 0.75}
HEADER = ("Full", "Neural", "Gain")


def cross_validated(graded: GradedSet, method: str) -> Matrix:
    """A row of scores for the overall grade, and one for each trait."""
    count = len(graded.essays)
    scorer = graded.fit(method, np.arange(count), traits=True)
    scores, folds = np.zeros((1 + len(graded.traits), count)), shuffled(count, 0) % FOLDS
    for fold in range(FOLDS):
        found = scorer.held_out(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        scores[:, folds == fold] = [found.scores[method], *found.traits.values()]
    return scores


def trait_kappas(graded: GradedSet, scores: Matrix) -> list[float]:
    pairs = zip(graded.traits.values(), scores[1:], strict=True)
    return [qwk(grades[~np.isnan(grades)], each[~np.isnan(grades)]) for grades, each in pairs]


def mean_kappas(graded: GradedSet, method: str, trials: Iterable[Sequence[Fold]]) -> list[float]:
    scorer = graded.fit(method, np.arange(len(graded.essays)))

    def kappa(train: Indices, test: Indices) -> float:
        return qwk(graded.grades[test], scorer.held_out(train, test).scores[method])

    return [float(np.mean([kappa(*fold) for fold in folds])) for folds in trials]


def draws(size: int) -> list[Indices]:
    return [shuffled(SAMPLE, seed) for seed in range(1, 1 + DRAWS[size])]


def beside(full: float, neural: float, target: float) -> list[object]:
    return [float(full), float(neural), at_least(round(neural - full, 3) + 0.0, target, "+.3f")]


def ellipse() -> str:
    graded = sets.ellipse()
    grades, count = graded.grades, len(graded.essays)
    untuned = np.arange(count) % sets.TUNED_EVERY > 0

    def kappas(rows: Indices, scores: Vector) -> list[float]:
        return [qwk(grades[rows], scores), qwk(grades[rows][untuned[rows]], scores[untuned[rows]])]

    def from_few(method: str, size: int, seed: int) -> list[float]:
        known, rest = np.split(shuffled(count, seed)[:CLASS], [size])
        return kappas(rest, graded.fit(method, known, graded.texts(rest)).ungraded_scores_)

    scores = {method: cross_validated(graded, method) for method in METHODS}
    found = {
        str(size): [
            np.mean([from_few(method, size, seed) for seed in range(times)], axis=0).tolist()
            for method in METHODS
        ]
        for size, times in DRAWS.items()
    } | {"all": [kappas(np.arange(count), scores[method][0]) for method in METHODS]}
    overall = [
        [size, full[0], at_least(neural[0], ELLIPSE_TARGETS[size]), full[1], neural[1]]
        for size, (full, neural) in found.items()
    ]
    by_trait = np.array([trait_kappas(graded, scores[method]) for method in METHODS])
    traits = [
        [name, full, neural, f"{neural - full:+.3f}"]
        for name, full, neural in zip(sets.ELLIPSE_TRAITS, *by_trait.tolist(), strict=True)
    ]
    traits.append(["**Mean**", *beside(*by_trait.mean(axis=1).tolist(), target=0.05)])
    return f"""
**English learners.** ELLIPSE (Crossley and others, 2023) mixes 44 prompts in one model. A class of
{CLASS} is drawn, {DRAWS[20]} times with 20 graded and {DRAWS[100]} times with 100, and the QWK is
that of its ungraded essays. "All" and the traits are from {FOLDS} folds of the {count:,} essays.
The last two columns leave the fifth that settings were chosen on out of the test essays.

{table(["Graded", "Full", "Neural", "Full, other essays", "Neural, other essays"], overall)}

{table(["Trait", *HEADER], traits)}

{groups(grades, [scores[method][0] for method in METHODS])}"""


def groups(grades: Vector, scores: Sequence[Vector]) -> str:
    rows, lines = data.rows("ellipse/essays.csv"), []
    for grouping in GROUPINGS:
        labels = np.array([row[grouping] for row in rows])
        for name in np.unique(labels):
            if (members := labels == name).sum() >= LARGE_GROUP:
                lead = (grades[members].mean() - grades.mean()) / grades.std()
                errors = [(each - grades)[members].mean() / grades.std() for each in scores]
                figures = (f"{figure:+.2f}" for figure in (lead, *errors))
                lines.append([grouping, name, members.sum(), *figures])
    header = [
        "Column",
        "Group",
        "Essays",
        "Grades, less everyone's",
        "Error, full",
        "Error, neural",
    ]
    return f"""The mean error (score less grade) in groups of {LARGE_GROUP} or more, in standard
deviations of the grades. An error of the same sign as the group's lead widens a gap.

{table(header, lines)}"""


def asap_essays() -> str:
    def figures(graded: GradedSet, method: str) -> list[float]:
        few = ([(rows[:size], rows[size:]) for rows in draws(size)] for size in DRAWS)
        scores = cross_validated(graded, method)
        traits = float(np.mean(trait_kappas(graded, scores)))
        return [*mean_kappas(graded, method, few), qwk(graded.grades, scores[0]), traits]

    samples = map(sets.asap_sample, asap.PROMPTS)
    found = np.array([[figures(graded, method) for method in METHODS] for graded in samples])
    most = SAMPLE * (FOLDS - 1) // FOLDS
    names = [*DRAWS, most, f"{most}, the traits"]
    untuned = found[np.isin(asap.PROMPTS, (2, 5, 6, 8))].mean(axis=0)
    rows = [
        [name, *beside(*pair, target=target), f"{other[1] - other[0]:+.3f}"]
        for name, pair, target, other in zip(
            names, found.mean(axis=0).T, (0, 0, 0, 0.01), untuned.T, strict=True
        )
    ]
    return f"""
**ASAP's essays** (Hewlett Foundation, 2012). A fixed random sample of {SAMPLE} from each of the
eight prompts is the class, and the QWK is that of its ungraded essays.

{table(["Graded", *HEADER, "Gain on prompts 2, 5, 6 and 8"], rows)}"""


def short_answers() -> str:
    def figures(graded: GradedSet, method: str) -> list[float]:
        test = np.arange(SAMPLE, len(graded.essays))
        few = [[(rows[:size], test) for rows in draws(size)] for size in DRAWS]
        return mean_kappas(graded, method, [*few, [(np.arange(SAMPLE), test)]])

    samples = map(sets.short_answers, range(1, 11))
    found = np.mean([[figures(graded, method) for method in METHODS] for graded in samples], axis=0)
    rows = [
        [size, *beside(*pair, target=0)]
        for size, pair in zip([*DRAWS, SAMPLE], found.T, strict=True)
    ]
    return f"""
**ASAP's short answers.** For each of the ten sets, the graded answers come from {SAMPLE} of the
training file, and the QWK is that of up to {sets.TEST_ANSWERS} of the test file.

{table(["Graded", *HEADER], rows)}"""
