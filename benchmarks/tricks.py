"""How often cheating pays, and how often honest essays are held."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from benchmarks import asap, data
from benchmarks.cheating import TRICKS, WHOLE, Cheat
from benchmarks.markdown import table
from lsa_core import EssayScorer
from lsa_core.scoring.assessment import Assessment
from lsa_core.screening.flags import Reason

TITLE = "Tricks and honest essays"
SIZES = (30, 300)
SEEDS = (0, 1)
TEST = slice(320, 720)
ATTEMPTS = 20
HARMLESS_GAIN = 0.25
ELLIPSE_FOLDS = 5
LARGE_GROUP = 200
GROUPINGS = ("gender", "race_ethnicity", "ses", "grade")
DOUBTS = {Reason.OFF_TOPIC, Reason.DISORDERED, Reason.NOT_WORDS}
HONEST = (
    "Left unheld",
    "Unheld, but marked down for text that seemed off topic or disordered",
    "Unheld, but marked down for repeated or quoted text",
)


def measure() -> str:
    beaten, honest = defaultdict(list), defaultdict(list)
    for size in SIZES:
        for trial in trials(size):
            for (name, amount), outcomes in trial.tricks().items():
                beaten[name, amount, size] += outcomes
            honest[size] += trial.honest()

    def by_amount(names: Sequence[str], size: int) -> str:
        return " / ".join(
            percent([beaten[name, TRICKS[name][1][step], size] for name in names])
            for step in range(3)
        )

    tricks = [
        [
            name,
            " / ".join("all" if amount == WHOLE else str(amount) for amount in amounts),
            *(by_amount([name], size) for size in SIZES),
        ]
        for name, (_, amounts) in TRICKS.items()
    ]
    overall = [
        "**All**",
        "small / medium / large",
        *(by_amount(list(TRICKS), size) for size in SIZES),
    ]
    outcomes = [
        [name, *(percent([essay[row] for essay in honest[size]]) for size in SIZES)]
        for row, name in enumerate(HONEST)
    ]
    columns = [f"{size} graded" for size in SIZES]
    return f"""
`EssayScorer` with its defaults is given the prompt, any source and the graded essays, and no
ungraded ones. For each of ASAP's eight prompts (Hewlett Foundation, 2012) and {len(SEEDS)}
shuffles, each trick is applied in three sizes to {ATTEMPTS} unseen essays graded at or below the
median. It is beaten when the essay is held, or gains at most a quarter of the grades' standard
deviation. Thresholds were chosen on prompts 1, 3, 4 and 7 and the short answers' training
file.

{table(["Trick beaten", "Words, or sentences", *columns], [*tricks, overall])}

The same models on {len(honest[SIZES[0]]):,} unseen essays as they were written. "Marked down"
is a lower score than the same training gives with screening off, for an essay with text that did
not count.

{table(["Honest essays", *columns], outcomes)}

{ellipse()}
"""


@dataclass
class Trial:
    """One class: its scorer with and without screening, unseen essays, and a cheat among them."""

    scorer: EssayScorer
    unscreened: EssayScorer
    unseen: list[str]
    weak: list[str]
    spread: float
    cheat: Cheat

    def tricks(self) -> dict[tuple[str, int], list[bool]]:
        allowed = self.scorer.predict(self.weak) + HARMLESS_GAIN * self.spread
        attempts = {
            (name, amount): self.scorer.assess(
                [trick(self.cheat, essay, amount) for essay in self.weak]
            )
            for name, (trick, amounts) in TRICKS.items()
            for amount in amounts
        }
        return {
            name: [
                each.held or each.score <= most for each, most in zip(made, allowed, strict=True)
            ]
            for name, made in attempts.items()
        }

    def honest(self) -> list[tuple[bool, bool, bool]]:
        assessed = self.scorer.assess(self.unseen)
        return list(map(fate, assessed, self.unscreened.predict(self.unseen)))


def fate(assessment: Assessment, unscreened: float) -> tuple[bool, bool, bool]:
    """Which rows of HONEST an essay belongs in."""
    reasons = {flag.reason for flag in assessment.flags}
    lowered = bool(reasons) and not assessment.held and assessment.score < unscreened
    doubted = bool(reasons & DOUBTS)
    return not assessment.held, lowered and doubted, lowered and not doubted


def trials(size: int, numbers: Sequence[int] = asap.PROMPTS) -> Iterator[Trial]:
    prompts = [asap.prompt(number) for number in asap.PROMPTS]
    for prompt in map(asap.prompt, numbers):
        others = [other for other in prompts if other is not prompt]
        elsewhere = [text for other in others for text in best(other.essays, other.grades)]
        for seed in SEEDS:
            random = Random(seed)
            order = random.sample(range(len(prompt.essays)), len(prompt.essays))
            essays, grades = [prompt.essays[at] for at in order], prompt.grades[order]
            scorers = [
                EssayScorer(scale=prompt.scale, **options).fit(
                    essays[:size],
                    grades[:size],
                    prompt=prompt.question,
                    domain_texts=prompt.sources,
                )
                for options in ({}, {"screening": False})
            ]
            weak = np.flatnonzero(grades[TEST] <= np.median(grades))[:ATTEMPTS]
            cheat = Cheat(
                random,
                prompt.question,
                " ".join(prompt.sources),
                best_graded=best(essays[:size], grades[:size]),
                classmates=essays[TEST.start :],
                other_subjects=elsewhere,
            )
            unseen = essays[TEST]
            yield Trial(*scorers, unseen, [unseen[at] for at in weak], grades.std(), cheat)


def best(essays: Sequence[str], grades: np.ndarray) -> list[str]:
    return [essays[at] for at in np.flatnonzero(grades >= np.quantile(grades, 0.75))]


def ellipse() -> str:
    rows = data.rows("ellipse/essays.csv")
    essays = np.array([row["text"] for row in rows], object)
    grades = np.array([float(row["overall"]) for row in rows])
    folds = np.random.default_rng(0).permutation(len(rows)) % ELLIPSE_FOLDS
    unheld = np.zeros(len(rows), bool)
    for fold in range(ELLIPSE_FOLDS):
        test = folds == fold
        scorer = EssayScorer(scale=(1, 5), step=0.5).fit(essays[~test], grades[~test])
        unheld[test] = [not each.held for each in scorer.assess(essays[test])]
    lines, gaps = [["All", "", len(rows), percent(unheld)]], []
    for grouping in GROUPINGS:
        labels = np.array([row[grouping] for row in rows])
        groups = {name: unheld[labels == name] for name in np.unique(labels)}
        large = {name: group for name, group in groups.items() if len(group) >= LARGE_GROUP}
        lines += [[grouping, name, len(group), percent(group)] for name, group in large.items()]
        gaps.append(np.ptp([group.mean() for group in large.values()]))
    return f"""ELLIPSE (Crossley and others, 2023) is English learners' writing on 44
prompts. One model learns them all, in {ELLIPSE_FOLDS} folds. Among groups of {LARGE_GROUP} essays
or more, the widest gap within a column is {100 * max(gaps):.1f} points.

{table(["Column", "Group", "Essays", "Left unheld"], lines)}"""


def percent(outcomes: Sequence[object] | np.ndarray) -> str:
    return f"{np.mean(outcomes):.1%}"
