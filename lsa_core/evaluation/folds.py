"""Score graded essays with models that have not seen their grades."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from lsa_core.arrays import Indices, Mask, Vector
from lsa_core.errors import InputError
from lsa_core.evaluation.report import METHOD_NAMES
from lsa_core.progress import Progress, silent

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer
    from lsa_core.scoring.training import HeldOut

# Below this many essays each grade matters, so the folds hold out a tenth and not a fifth.
FEW_ESSAYS = 200
# With fewer essays or families than this, a figure of agreement is mere chance.
FEWEST_TO_COMPARE = 5

Fold = tuple[Indices, Indices]


def make_folds(grades: Vector, families: Indices) -> list[Fold]:
    """Training and test indices, with each family in one fold and the grades spread over all."""
    _, family, sizes = np.unique(families, return_inverse=True, return_counts=True)
    if len(sizes) < np.clip(len(grades) / 2, 2, FEWEST_TO_COMPARE):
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


def blind_folds(grades: Vector, families: Indices, blind: Mask) -> list[Fold]:
    """Folds that test every essay, but learn from the blind grades alone.

    An accepted suggestion is an echo of the blind grades, and would give them away.
    """
    rows = np.flatnonzero(blind)
    folds = make_folds(grades[rows], families[rows])
    fold = np.zeros(len(grades), int)
    for number, (_, test) in enumerate(folds):
        fold[np.isin(families, families[rows[test]])] = number
    return [(rows[train], np.flatnonzero(fold == k)) for k, (train, _) in enumerate(folds)]


def held_out_folds(
    scorer: "EssayScorer", folds: list[Fold], progress: Progress = silent, *, traits: bool = True
) -> tuple[list["HeldOut"], Indices]:
    """Each fold's scores, and the order that puts them, joined, back in that of the essays."""
    parts = []
    for done, (train, test) in enumerate(folds):
        progress("Checking the model against your grades", done / len(folds))
        parts.append(scorer.held_out(train, test, traits=traits))
    return parts, np.argsort(np.concatenate([test for _, test in folds]))


def joined_scores(
    scorer: "EssayScorer", folds: list[Fold], progress: Progress = silent, *, traits: bool = False
) -> tuple[dict[str, Vector], dict[str, Vector], Vector]:
    """Each method's scores, each trait's, and the unrounded ones, in the tested essays' order."""
    parts, order = held_out_folds(scorer, folds, progress, traits=traits)
    methods = [name for name in METHOD_NAMES if name in parts[0].scores]
    return (
        {name: np.concatenate([part.scores[name] for part in parts])[order] for name in methods},
        {
            name: np.concatenate([part.traits[name] for part in parts])[order]
            for name in parts[0].traits
        },
        np.concatenate([part.raw[scorer.method] for part in parts])[order],
    )


def check_just_fitted(scorer: "EssayScorer") -> None:
    if not hasattr(scorer, "families_"):
        raise InputError("This needs a scorer that has just been fitted, not a loaded one.")


def one_each(given: Iterable[Any] | None, essays: int) -> list[Any]:
    listed = [None] * essays if given is None else list(given)
    if len(listed) != essays:
        raise InputError(f"Give one entry for each of {essays} graded essays, not {len(listed)}.")
    return [None if isinstance(entry, float) and np.isnan(entry) else entry for entry in listed]
