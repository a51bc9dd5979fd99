"""Score every graded essay with a model that has not seen its grade, and report on the result."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from lsa_core.arrays import Indices, Vector
from lsa_core.errors import InputError
from lsa_core.evaluation.agreement import Agreement, agreement, prmse, qwk, share_within
from lsa_core.evaluation.closeness import confusion, near_distance, near_words
from lsa_core.evaluation.fairness import group_differences
from lsa_core.evaluation.report import METHOD_NAMES, CurvePoint, Report, SecondGrader
from lsa_core.evaluation.verdict import Verdict, could_be_luck, decide
from lsa_core.progress import Progress, portion, silent
from lsa_core.scoring.checks import checked_grades

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer

# Below this many essays each grade matters, so the folds hold out a tenth and not a fifth.
FEW_ESSAYS = 200
CURVE_SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
# With fewer essays or families than this, a figure of agreement is mere chance.
FEWEST_TO_COMPARE = 5

Fold = tuple[Indices, Indices]


def evaluate(
    scorer: "EssayScorer",
    second_grades: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    picked: Iterable[Any] | None = None,
    progress: Progress = silent,
) -> Report:
    """Cross-validate a scorer that has just been fitted.

    Each optional argument has one entry for each graded essay: a second person's grade, the
    author's group, and whether the essay was picked for grading. None or NaN stands for none.
    """
    if not hasattr(scorer, "families_"):
        raise InputError("The report needs a scorer that has just been fitted, not a loaded one.")
    grades, families, scale = scorer.grades_, scorer.families_, scorer.scale_
    second, named, was_picked = (
        _one_each(given, len(grades)) for given in (second_grades, groups, picked)
    )
    seconds = checked_grades(second, len(grades), scale, " by the second grader")
    folds = make_folds(grades, families)
    scores, traits = _held_out(scorer, folds, portion(progress, 0, 0.5))
    predictions = scores[scorer.method]
    spread = class_spread(predictions, scorer.ungraded_scores_) if any(was_picked) else 1.0
    methods = {
        name: agreement(grades, scores[name], scale.step, families, spread) for name in scores
    }
    _, distinct = np.unique(families, return_index=True)
    lucky = decide(methods[scorer.method], lucky=False) is Verdict.READY and could_be_luck(
        grades[distinct], predictions[distinct]
    )
    curve = _learning_curve(scorer, folds, spread, portion(progress, 0.5, 1))
    curve.append(CurvePoint(len(grades), {name: found.qwk for name, found in methods.items()}))
    return Report(
        verdict=decide(methods[scorer.method], lucky),
        method=scorer.method,
        methods=methods,
        grades=grades.tolist(),
        predictions=predictions.tolist(),
        near=share_within(grades, predictions, near_distance(scale)),
        near_words=near_words(scale),
        confusion=confusion(grades, predictions, scale),
        curve=curve,
        lucky=lucky,
        spread=spread,
        traits=_trait_agreement(scorer, traits, spread),
        second_grader=_second_grader(grades, seconds, predictions, scale.step),
        groups=group_differences(grades, predictions, ["" if g is None else str(g) for g in named]),
    )


def make_folds(grades: Vector, families: Indices) -> list[Fold]:
    """Training and test indices, with each family in one fold and the grades spread over all."""
    _, family, sizes = np.unique(families, return_inverse=True, return_counts=True)
    if len(sizes) < FEWEST_TO_COMPARE:
        raise InputError(
            "Nearly all the graded essays are copies of each other or share an author, so the "
            "model cannot be tested. Grade different essays, by more students."
        )
    count = min(10 if len(grades) < FEW_ESSAYS else 5, len(sizes))
    rng = np.random.default_rng(0)
    by_grade = np.lexsort((rng.random(len(sizes)), np.bincount(family, grades) / sizes))
    deals = [rng.permutation(count) for _ in range(0, len(sizes), count)]
    fold = np.concatenate(deals)[np.argsort(by_grade)][family]
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]


def class_spread(graded_scores: Vector, ungraded_scores: Vector) -> float:
    """The deviation of the whole class's scores over that of the graded essays', at most 1.

    Picked essays are more unlike each other than a class is, which makes agreement come easily.
    """
    if not np.ptp(graded_scores):
        return 1.0
    whole_class = np.concatenate([graded_scores, ungraded_scores])
    return float(min(whole_class.std() / graded_scores.std(), 1))


def _one_each(given: Iterable[Any] | None, essays: int) -> list[Any]:
    listed = [None] * essays if given is None else list(given)
    if len(listed) != essays:
        raise InputError(f"The report needs one entry for each of {essays} graded essays.")
    return [None if isinstance(entry, float) and np.isnan(entry) else entry for entry in listed]


def _held_out(
    scorer: "EssayScorer", folds: list[Fold], progress: Progress = silent
) -> tuple[dict[str, Vector], dict[str, Vector]]:
    """Each method's and each trait's scores, in the order of the graded essays."""
    parts = []
    for done, (train, test) in enumerate(folds):
        progress("Checking the model against your grades", done / len(folds))
        parts.append(scorer.held_out(train, test))
    order = np.argsort(np.concatenate([test for _, test in folds]))
    methods = [name for name in METHOD_NAMES if name in parts[0].scores]
    return (
        {name: np.concatenate([part.scores[name] for part in parts])[order] for name in methods},
        {
            name: np.concatenate([part.traits[name] for part in parts])[order]
            for name in parts[0].traits
        },
    )


def _learning_curve(
    scorer: "EssayScorer", folds: list[Fold], spread: float, progress: Progress
) -> list[CurvePoint]:
    rng = np.random.default_rng(0)
    shuffled = [(rng.permutation(train), test) for train, test in folds]
    most = min(len(train) for train, _ in folds)
    # A point near the full size would cost as much as the report and tell nothing new.
    sizes = [size for size in CURVE_SIZES if most / 100 <= size <= 0.7 * most]
    curve = []
    for done, size in enumerate(sizes):
        progress("Measuring how much more grades would help", done / len(sizes))
        scores, _ = _held_out(scorer, [(train[:size], test) for train, test in shuffled])
        found = {name: qwk(scorer.grades_, scores[name], spread) for name in scores}
        curve.append(CurvePoint(size, found))
    return curve


def _trait_agreement(
    scorer: "EssayScorer", scores: dict[str, Vector], spread: float
) -> dict[str, Agreement]:
    found = {}
    for trait in scorer.traits:
        if trait.name in scores:
            grades = scorer.trait_grades_[trait.name]
            known = ~np.isnan(grades)
            found[trait.name] = agreement(
                grades[known],
                scores[trait.name][known],
                trait.scale.step,
                scorer.families_[known],
                spread,
            )
    return found


def _second_grader(
    grades: Vector, second: Vector, scores: Vector, step: float
) -> SecondGrader | None:
    twice = ~np.isnan(second)
    if twice.sum() < FEWEST_TO_COMPARE:
        return None
    return SecondGrader(
        person=agreement(grades[twice], second[twice], step),
        model=agreement(grades[twice], scores[twice], step),
        prmse=prmse(grades, second, scores),
    )
