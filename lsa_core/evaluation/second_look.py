"""Grades that are out of line with the same person's other grades, and so worth a second look."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from lsa_core.arrays import Indices, Matrix, Vector
from lsa_core.evaluation.folds import check_just_fitted, held_out_folds, make_folds, one_each
from lsa_core.regression.calibration import likely_range
from lsa_core.scale import Scale
from lsa_core.space.cosine import unit_rows

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer

# With fewer grades, a person has no line yet for one of them to be out of.
FEWEST_GRADES = 10
LIKE_ESSAYS = 3
# The share of essays that may be listed by chance, for their overall grade or any trait.
_FALSE_ALARMS = 0.02
# Accepted suggestions make a model seem never to miss. No error is taken to be less than this
# share of the grades' standard deviation, which is about what one grader's own is.
_LEAST_ERROR = 0.45
# Like essays are the closest in meaning among this many that the model rates most alike.
_RATED_ALIKE = 8


@dataclass(frozen=True)
class OutOfLine:
    """`index` and `like` are places among the graded essays given to `fit`."""

    index: int
    # None for the overall grade.
    trait: str | None
    grade: float
    # What the person's other grades suggest, and its likely range.
    score: float
    low: float
    high: float
    like: tuple[int, ...]
    # The distance from the grade to expect, in errors.
    surprise: float


def second_look(
    scorer: "EssayScorer", graders: Iterable[Hashable] | None = None
) -> list[OutOfLine]:
    """The grades to look at again, the most surprising first. `graders` says who gave each."""
    check_just_fitted(scorer)
    by_grader: dict[Hashable, list[int]] = {}
    for row, grader in enumerate(one_each(graders, len(scorer.grades_))):
        by_grader.setdefault(grader, []).append(row)
    found = [
        each
        for rows in by_grader.values()
        if len(set(scorer.families_[rows])) >= FEWEST_GRADES
        for each in _of_one_grader(scorer, np.array(rows))
    ]
    return sorted(found, key=lambda each: -each.surprise)


def _of_one_grader(scorer: "EssayScorer", rows: Indices) -> Iterator[OutOfLine]:
    graded: dict[str | None, tuple[Vector, Scale]] = {
        trait.name: (scorer.trait_grades_[trait.name][rows], trait.scale)
        for trait in scorer.traits
        if trait.name in scorer.trait_grades_
    }
    # A total is no judgement of its own, but its traits may all lean one way.
    graded[None] = scorer.grades_[rows], scorer.scale_
    bar = NormalDist().inv_cdf(1 - _FALSE_ALARMS / (2 * len(graded)))
    families = scorer.families_[rows]
    folds = [(rows[train], rows[test]) for train, test in make_folds(graded[None][0], families)]
    parts, order = held_out_folds(scorer, folds)
    directions = unit_rows(scorer.graded_positions_[rows])
    for name, (grades, scale) in graded.items():
        if np.count_nonzero(~np.isnan(grades)) < FEWEST_GRADES:
            continue
        of_folds = [
            (
                each.scores,
                *likely_range(each.estimates, each.scores, scale),
                each.estimates.expected,
                each.estimates.error,
            )
            for each in (part.chosen[name] for part in parts)
        ]
        scores, low, high, expected, error = np.hstack(of_folds)[:, order]
        least = max(_LEAST_ERROR * np.nanstd(grades), scale.step / 3)
        surprise = np.abs(grades - expected) / error.clip(min=least)
        for row in np.flatnonzero((surprise > bar) & ((grades < low) | (grades > high))):
            others = np.flatnonzero((families != families[row]) & ~np.isnan(grades))
            like = _like(int(row), others, expected, directions)
            # If the like essays were graded as this one was, it is the model that is out of line.
            if len(like) and (grades[row] - grades[like].mean()) / (grades - expected)[row] > 0.5:
                figures = (float(each[row]) for each in (grades, scores, low, high))
                grade, score, lowest, highest = figures
                alike = tuple(rows[like].tolist())
                yield OutOfLine(
                    int(rows[row]), name, grade, score, lowest, highest, alike, float(surprise[row])
                )


def _like(row: int, others: Indices, expected: Vector, directions: Matrix) -> Indices:
    """The essays most like this one in quality and meaning, chosen without their own grades."""
    alike = others[np.argsort(np.abs(expected[others] - expected[row]), stable=True)]
    alike = alike[: min(_RATED_ALIKE, max(len(others) // 3, LIKE_ESSAYS))]
    return alike[np.argsort(-directions[alike] @ directions[row], stable=True)[:LIKE_ESSAYS]]
