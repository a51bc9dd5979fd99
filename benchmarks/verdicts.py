"""Whether the verdict clears good models soon and weak ones seldom, asked after every grade."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks import neural_sets
from benchmarks.markdown import table
from benchmarks.neural_sets import GradedSet, shuffled
from benchmarks.targets import at_least, at_most
from lsa_core import EssayScorer
from lsa_core.arrays import Indices, Vector
from lsa_core.evaluation.agreement import qwk
from lsa_core.evaluation.folds import joined_scores, make_folds
from lsa_core.evaluation.verdict import (
    FEWEST_BLIND,
    LATEST_CHECKS,
    READY_QWK,
    USABLE_QWK,
    BlindGrade,
    Verdict,
    decide,
)
from lsa_core.scoring.models import Scores

TITLE = "The verdict"
CLASS, PICKS, MOST_GRADES = 150, 5, 30
# One class in so many is run again with its grades shuffled.
SHUFFLE_EVERY = 4
CHECKS_OF_A_CLASS = 25
VERY_GOOD_QWK = 0.82


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    graded: int
    # Of the essays still ungraded, by the model that was cleared or else by that of MOST_GRADES.
    grades: Vector
    scores: Vector

    @property
    def true_qwk(self) -> float:
        return qwk(self.grades, self.scores)


def sets() -> Iterator[tuple[str, GradedSet, str, int]]:
    """Each set's name and essays, the method, and how many classes are drawn."""
    for number in neural_sets.UNTUNED_PROMPTS:
        yield "ASAP essays", neural_sets.asap_sample(number), "full", 14
    for number in range(1, 11):
        yield "ASAP short answers", neural_sets.short_answers_tested(number), "full", 4
    yield "ELLIPSE, full method", neural_sets.ellipse_sample(), "full", 10
    yield "ELLIPSE, neural method", neural_sets.ellipse_sample(), "neural", 14


def grade_until_settled(scorer: EssayScorer, order: Indices) -> Outcome:
    """`scorer` has read the whole class. Each model here learns from the grades so far alone."""
    grades, families, method = scorer.grades_, scorer.families_, scorer.method

    def scores_after(count: int) -> Scores:
        return scorer.held_out(order[:count], np.arange(CLASS)).chosen[None]

    of_class, then = scores_after(PICKS), {}
    for count in range(PICKS + 1, MOST_GRADES + 1):
        rows = order[:count]
        then[rows[-1]] = of_class.scores[rows[-1]]
        of_class, held_out, unrounded = scores_after(count), {}, {}
        # Before this, only the checks can settle anything.
        if count >= FEWEST_BLIND:
            folds = [(rows[a], rows[b]) for a, b in make_folds(grades[rows], families[rows])]
            scores, _, raw = joined_scores(scorer, folds)
            held_out = dict(zip(np.sort(rows), scores[method], strict=True))
            unrounded = dict(zip(np.sort(rows), raw, strict=True))
        blind = [
            BlindGrade(
                grades[row], held_out.get(row), then.get(row), families[row], unrounded.get(row)
            )
            for row in rows
        ]
        decision = decide(blind, of_class.scores, scorer.scale_, of_class.estimates.raw.var())
        if not decision.more:
            break
    last = count if decision.verdict is Verdict.READY else MOST_GRADES
    rest = order[last:]
    return Outcome(decision.verdict, count, grades[rest], scores_after(last).scores[rest])


def barred_by_checks(outcome: Outcome, graded: GradedSet, *, unrelated: bool) -> float:
    """The share of random sets of checks that bar the model, with their own or others' grades."""
    rng, failed = np.random.default_rng(0), []
    for _ in range(CHECKS_OF_A_CLASS):
        rows, others = rng.choice(len(outcome.grades), (2, LATEST_CHECKS), replace=False)
        pairs = zip(
            outcome.grades[others if unrelated else rows], outcome.scores[rows], strict=True
        )
        checks = [BlindGrade(grade, score_then=score) for grade, score in pairs]
        failed.append(decide(checks, outcome.scores, graded.scale).check_failed)
    return float(np.mean(failed))


def share(outcomes: Sequence[Outcome], verdict: Verdict) -> float:
    return float(np.mean([each.verdict is verdict for each in outcomes]))


def band(outcome: Outcome) -> int:
    return int(outcome.true_qwk < READY_QWK) + int(outcome.true_qwk < USABLE_QWK)


def cleared_of(outcomes: Sequence[Outcome]) -> str:
    return f"{sum(each.verdict is Verdict.READY for each in outcomes)} of {len(outcomes)}"


def measure() -> str:
    by_set, by_chance, checks = defaultdict(list), [], defaultdict(list)
    for name, graded, method, classes in sets():
        for seed in range(classes):
            whole_class = shuffled(len(graded.essays), seed)[:CLASS]
            picks = graded.picks(method, whole_class, PICKS)
            # The class is in random order already.
            order = np.r_[picks, np.delete(np.arange(CLASS), picks)]
            outcome = grade_until_settled(graded.fit(method, whole_class), order)
            by_set[name].append(outcome)
            if not band(outcome):
                own, others = (
                    barred_by_checks(outcome, graded, unrelated=u) for u in (False, True)
                )
                checks[outcome.true_qwk >= VERY_GOOD_QWK].append([own, others])
            if seed % SHUFFLE_EVERY == 0:
                mixed = replace(
                    graded, grades=graded.grades[shuffled(len(graded.grades), CLASS + seed)]
                )
                by_chance.append(grade_until_settled(mixed.fit("full", whole_class), order))
    return _described(by_set, by_chance, checks)


def _described(
    by_set: dict[str, list[Outcome]],
    by_chance: list[Outcome],
    checks: dict[bool, list[list[float]]],
) -> str:
    def in_bands(outcomes: Sequence[Outcome]) -> list[list[Outcome]]:
        return [[each for each in outcomes if band(each) == number] for number in range(3)]

    good, middling, weak = in_bands([each for found in by_set.values() for each in found])
    bands = [f"{READY_QWK:.2f} or more", "In between", f"Under {USABLE_QWK:.2f}"]
    cleared = [
        at_least(share(good, Verdict.READY), 0.7, ".0%"),
        f"{share(middling, Verdict.READY):.0%}",
        at_most(share(weak, Verdict.READY), 0.1, ".0%"),
        at_most(share(by_chance, Verdict.READY), 0, ".0%"),
    ]
    rows = [
        [
            *(name, len(found), ready, f"{share(found, Verdict.NOT_USABLE):.0%}"),
            f"{np.mean([each.graded for each in found]):.0f}",
        ]
        for name, found, ready in zip(
            [*bands, "Shuffled grades"], (good, middling, weak, by_chance), cleared, strict=True
        )
    ]
    of_sets = ([name, *map(cleared_of, in_bands(found))] for name, found in by_set.items())
    of_checks = (
        [name, *(f"{each:.1%}" for each in np.mean(checks[very_good], axis=0))]
        for very_good, name in (
            (True, f"{VERY_GOOD_QWK:.2f} or more"),
            (False, f"{READY_QWK:.2f} to {VERY_GOOD_QWK:.2f}"),
        )
    )
    return f"""
In a class of {CLASS}, {PICKS} picks are graded blind, and then random essays for as long as the
verdict asks for more, up to {MOST_GRADES} in all. The model learns, and the verdict is asked, after
each grade. The true QWK is that of the essays still ungraded: by the model that was cleared, or
else by that of {MOST_GRADES} grades.

No constant was chosen on these essays: prompts 2, 5, 6 and 8 of ASAP and the test
file of its short answers (Hewlett Foundation, 2012), and
{neural_sets.ELLIPSE_SAMPLE} of ELLIPSE (Crossley and others, 2023). Classes of one set overlap.

{table(["True QWK", "Classes", "Cleared", "Not usable", "Mean blind grades"], rows)}

{table(["Cleared, by true QWK", *bands], of_sets)}

How often {LATEST_CHECKS} random checks bar a good model by themselves:

{table(["True QWK", "With their own grades", "With other essays' grades"], of_checks)}
"""
