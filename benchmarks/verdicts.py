"""Whether the report's verdict can be trusted where essays are few, shuffled or picked."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks import asap
from benchmarks.markdown import table
from lsa_core import EssayScorer
from lsa_core.evaluation.agreement import qwk
from lsa_core.evaluation.cross_validation import evaluate
from lsa_core.evaluation.report import Verdict
from lsa_core.evaluation.verdict import USABLE_QWK
from lsa_core.scoring.picking import pick_essays

TITLE = "The report's verdict"
CLASS, GRADED, SEEDS = 150, 20, 4
SHUFFLED_SIZES = (10, 12, 15, 20, 50)


def classes(size: int) -> Iterator[tuple[EssayScorer, np.ndarray, np.ndarray]]:
    for number, seed in product(asap.PROMPTS, range(SEEDS)):
        prompt = asap.prompt(number)
        rows = np.random.default_rng([seed, size]).permutation(len(prompt.essays))[:size]
        essays = np.array(prompt.essays, dtype=object)[rows]
        yield EssayScorer(scale=prompt.scale), essays, prompt.grades[rows]


def shuffled(size: int) -> list[object]:
    rng = np.random.default_rng(size)
    reports = [
        evaluate(scorer.fit(list(essays), rng.permutation(grades)))
        for scorer, essays, grades in classes(size)
    ]
    verdicts = [report.verdict for report in reports]
    return [size, *map(verdicts.count, Verdict), max(r.agreement.qwk for r in reports)]


def foresight(picked: bool) -> list[object]:
    figures, counts = [], []
    for scorer, essays, grades in classes(CLASS):
        chosen = pick_essays(list(essays), GRADED) if picked else list(range(GRADED))
        rest = np.delete(np.arange(CLASS), chosen)
        scorer.fit(list(essays[chosen]), grades[chosen], ungraded=list(essays[rest]))
        report = evaluate(scorer, picked=[picked] * GRADED)
        found, true = report.agreement, qwk(grades[rest], scorer.predict(list(essays[rest])))
        ready = report.verdict is Verdict.READY
        figures.append([true, found.qwk, qwk(report.grades, report.predictions)])
        counts.append([found.low <= true <= found.high, ready, ready and true < USABLE_QWK])
    return ["Picked" if picked else "Random", *np.mean(figures, axis=0), *np.sum(counts, axis=0)]


def measure() -> str:
    runs = len(asap.PROMPTS) * SEEDS
    foreseen = table(
        [
            *("Graded essays", "QWK on the rest of the class", "Reported QWK", "Uncorrected"),
            *("Interval holds it", "Ready", f"Ready, but below {USABLE_QWK:.2f}"),
        ],
        map(foresight, (False, True)),
    )
    by_size = table(
        ["Essays", *(verdict.label for verdict in Verdict), "Highest QWK"],
        map(shuffled, SHUFFLED_SIZES),
    )
    return (
        f"Each row is {runs} classes drawn from the eight ASAP prompts (Hewlett Foundation, 2012). "
        f"First, {GRADED} of {CLASS} essays are graded, and the report is compared with how the "
        f"model then scores the others.\n\n{foreseen}\n\nThen the grades are shuffled.\n\n{by_size}"
    )
