"""Score every graded essay with a model that has not seen its grade, and report on the result."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from lsa_core.arrays import Mask, Vector
from lsa_core.evaluation.agreement import (
    Agreement,
    agreement,
    class_spread,
    prmse,
    qwk,
    share_within,
)
from lsa_core.evaluation.closeness import confusion, near_distance, near_words
from lsa_core.evaluation.fairness import group_differences
from lsa_core.evaluation.folds import (
    FEWEST_TO_COMPARE,
    Fold,
    blind_folds,
    check_just_fitted,
    joined_scores,
    one_each,
)
from lsa_core.evaluation.report import CurvePoint, Report, SecondGrader
from lsa_core.evaluation.verdict import BlindGrade, decide
from lsa_core.limits import FEWEST_GRADES
from lsa_core.progress import Progress, portion, silent
from lsa_core.scoring.checks import checked_grades

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer

CURVE_SIZES = (5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)


def evaluate(
    scorer: "EssayScorer",
    second_grades: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    picked: Iterable[Any] | None = None,
    progress: Progress = silent,
    *,
    blind: Iterable[Any] | None = None,
) -> Report:
    """Cross-validate a scorer that has just been fitted.

    Each optional argument has one entry for each graded essay: a second person's grade, the
    author's group, whether the essay was picked for grading, and whether it was graded with no
    score in view, as all are taken to be by default. None or NaN stands for none.
    """
    check_just_fitted(scorer)
    count, scale = len(scorer.grades_), scorer.scale_
    second, named, was_picked = (one_each(each, count) for each in (second_grades, groups, picked))
    seconds = checked_grades(second, count, scale, " by the second grader")
    evidence = _evidence(scorer, blind)
    shown = evidence | (not evidence.any())
    folds = blind_folds(scorer.grades_, scorer.families_, shown)
    scores, traits, unrounded = joined_scores(scorer, folds, portion(progress, 0, 0.5), traits=True)
    predictions = scores[scorer.method]
    grades, families, held_out = scorer.grades_[shown], scorer.families_[shown], predictions[shown]
    # Essays that were not picked stand for their class by themselves.
    of_class = np.r_[predictions, scorer.ungraded_scores_] if any(was_picked) else held_out
    spread = class_spread(held_out, of_class)
    methods = {
        name: agreement(grades, scores[name][shown], scale.step, families, spread)
        for name in scores
    }
    blind_grades = [
        BlindGrade(
            scorer.grades_[row],
            predictions[row],
            family=scorer.families_[row],
            unrounded=unrounded[row],
        )
        for row in np.flatnonzero(evidence)
    ]
    unrounded_variance = float(np.r_[unrounded, scorer.ungraded_unrounded_].var())
    decision = decide(blind_grades, of_class, scale, unrounded_variance)
    curve = _learning_curve(scorer, folds, shown, spread, portion(progress, 0.5, 1))
    curve.append(CurvePoint(len(grades), {name: found.qwk for name, found in methods.items()}))
    names = ["" if named[row] is None else str(named[row]) for row in np.flatnonzero(shown)]
    return Report(
        verdict=decision.verdict,
        more=decision.more,
        method=scorer.method,
        methods=methods,
        grades=scorer.grades_.tolist(),
        predictions=predictions.tolist(),
        blind=evidence.tolist(),
        families=scorer.families_.tolist(),
        near=share_within(grades, held_out, near_distance(scale)),
        near_words=near_words(scale),
        confusion=confusion(grades, held_out, scale),
        curve=curve,
        spread=spread,
        unrounded=unrounded.tolist(),
        unrounded_variance=unrounded_variance,
        traits=_trait_agreement(scorer, traits, shown, spread),
        second_grader=_second_grader(grades, seconds[shown], held_out, scale.step),
        groups=group_differences(grades, held_out, names),
    )


def held_out_scores(scorer: "EssayScorer", blind: Iterable[Any] | None = None) -> Vector:
    """The report's scores of the blind essays at a fraction of its cost, and NaN for the rest."""
    check_just_fitted(scorer)
    evidence = _evidence(scorer, blind)
    if not evidence.any():
        return np.full(len(evidence), np.nan)
    scores, _, _ = joined_scores(scorer, blind_folds(scorer.grades_, scorer.families_, evidence))
    return np.where(evidence, scores[scorer.method], np.nan)


def _evidence(scorer: "EssayScorer", blind: Iterable[Any] | None) -> Mask:
    """The essays that were graded blind, or none if they are too few to score each other."""
    count = len(scorer.grades_)
    if blind is None:
        return np.ones(count, bool)
    marked = np.array([bool(each) for each in one_each(blind, count)])
    return marked & (len(set(scorer.families_[marked])) >= FEWEST_GRADES)


def _learning_curve(
    scorer: "EssayScorer", folds: list[Fold], shown: Mask, spread: float, progress: Progress
) -> list[CurvePoint]:
    rng = np.random.default_rng(0)
    shuffled = [(rng.permutation(train), test) for train, test in folds]
    most = min(len(train) for train, _ in folds)
    # A point near the full size would cost as much as the report and tell nothing new.
    sizes = [size for size in CURVE_SIZES if most / 100 <= size <= 0.7 * most]
    curve = []
    for done, size in enumerate(sizes):
        progress("Measuring how much more grades would help", done / len(sizes))
        scores, _, _ = joined_scores(scorer, [(train[:size], test) for train, test in shuffled])
        found = {name: qwk(scorer.grades_[shown], scores[name][shown], spread) for name in scores}
        curve.append(CurvePoint(size, found))
    return curve


def _trait_agreement(
    scorer: "EssayScorer", scores: dict[str, Vector], shown: Mask, spread: float
) -> dict[str, Agreement]:
    found = {}
    for trait in scorer.traits:
        if trait.name in scores:
            grades = scorer.trait_grades_[trait.name]
            if (known := shown & ~np.isnan(grades)).any():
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
