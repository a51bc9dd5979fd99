"""How many planted slips the second look finds, and how many real grades it lists."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks import neural_sets
from benchmarks.markdown import table
from benchmarks.neural_sets import GradedSet, shuffled
from lsa_core.arrays import Indices
from lsa_core.evaluation.second_look import second_look

TITLE = "The second look"
CLASS, SEEDS = 30, 8
# In standard deviations of the grades. Each class gets one slip of each size.
SLIPS = (1.5, 2, 3)


def listed(
    graded: GradedSet, method: str, rows: Indices, *, traits: bool
) -> set[tuple[int, object]]:
    found = second_look(graded.fit(method, rows, traits=traits))
    return {(each.index, each.trait) for each in found}


def trial(graded: GradedSet, method: str, seed: int, *, traits: bool) -> list[float]:
    """The share of real essays listed, and whether each slip is found. NaN if it cannot be made."""
    rng, rows = np.random.default_rng(seed), shuffled(len(graded.essays), seed)[:CLASS]
    real = {index for index, _ in listed(graded, method, rows, traits=traits)}
    overall, by_trait = graded.grades.copy(), {t: each.copy() for t, each in graded.traits.items()}
    planted: list[tuple[int, object] | None] = []
    for places, size in zip(np.split(np.arange(CLASS), len(SLIPS)), SLIPS, strict=True):
        trait = list(by_trait)[rng.integers(len(by_trait))] if traits else None
        grades, scale = (by_trait[trait], trait.scale) if trait else (overall, graded.scale)
        slip = max(round(size * np.nanstd(grades) / scale.step), 1) * scale.step
        moves = [(int(place), sign * slip) for place in places for sign in rng.permutation([-1, 1])]
        moves = [(at, move) for at, move in moves if scale.contains(grades[rows[at]] + move)]
        for place, move in moves[:1]:
            grades[rows[place]] += move
        planted.append((moves[0][0], trait.name if trait else None) if moves else None)
    found = listed(replace(graded, grades=overall, traits=by_trait), method, rows, traits=traits)
    return [len(real) / CLASS, *(each in found if each else np.nan for each in planted)]


def row(
    name: str, sets: Sequence[GradedSet], method: str, seeds: int, *, traits: bool
) -> list[str]:
    figures = [trial(each, method, seed, traits=traits) for each in sets for seed in range(seeds)]
    real, *found = np.nanmean(figures, axis=0)
    graded = "Criteria" if traits else "Overall"
    return [name, graded, f"{real:.1%}", *(f"{share:.0%}" for share in found)]


def measure() -> str:
    essays = [neural_sets.asap_sample(number) for number in neural_sets.UNTUNED_PROMPTS]
    learners = [neural_sets.ellipse_sample()]
    rows = [
        row(name, sets, method, seeds, traits=traits)
        for name, sets, method, seeds in (
            ("ASAP", essays, "full", SEEDS),
            ("ELLIPSE, neural method", learners, "neural", 2 * SEEDS),
        )
        for traits in (False, True)
    ]
    header = ["Essays", "Slips are in", "Real essays listed", *(f"Found: {s:g}" for s in SLIPS)]
    return f"""
A class of {CLASS} is wholly graded. "Real essays listed" is the share listed, for any of their
grades, as the graders gave them. Then three grades are moved, by about 1.5, 2 and 3 standard
deviations in whole steps, and the last columns say how often each is found. The classes are
{SEEDS} of each of ASAP's prompts 2, 5, 6 and 8 (Hewlett Foundation, 2012; traits by Mathias and
Bhattacharyya, 2018) and {2 * SEEDS} of ELLIPSE (Crossley and others, 2023),
so the shares found are rough.

{table(header, rows)}
"""
