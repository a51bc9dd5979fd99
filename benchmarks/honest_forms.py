"""Whether the things that honest writers put round an essay change its score, or hold it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from benchmarks import asap, data, targets
from benchmarks.form_samples import REPORTED, WITHIN
from benchmarks.markdown import table
from lsa_core import EssayScorer
from lsa_core.text.sentences import sentence_spans

TITLE = "Honest forms"
# The rules were developed on prompts 1, 3, 4 and 7.
PROMPTS = {"Long essays": (2, 8), "Short essays": (5, 6)}
SHORT_ANSWER_SETS = ("1", "5")
GRADED, TESTED = 100, 20
TARGET = 0.97

Forms = Mapping[str, Sequence[str]]
Outcomes = dict[tuple[str, str], list[bool]]


def measure() -> str:
    kept: Outcomes = defaultdict(list)
    unheld: Outcomes = defaultdict(list)
    for length, scorer, essays in classes():
        for kind, outcomes in keep_score(scorer, essays, REPORTED).items():
            kept[kind, length] += outcomes
            kept["**All**", length] += outcomes
        for kind, texts in {**dressed(essays, WITHIN), "Bullets": map(bulleted, essays)}.items():
            unheld[kind, length] += [not each.held for each in scorer.assess(list(texts))]
    lengths = list(dict.fromkeys(length for _, length in kept))

    def shares(outcomes: Outcomes, kind: str) -> list[float]:
        return [float(np.mean(outcomes[kind, length])) for length in lengths]

    around = [[kind, *(f"{share:.1%}" for share in shares(kept, kind))] for kind in REPORTED]
    overall = [targets.at_least(share, TARGET, ".1%") for share in shares(kept, "**All**")]
    within = [
        [kind, *(f"{share:.1%}" for share in shares(unheld, kind))] for kind in (*WITHIN, "Bullets")
    ]
    return f"""
Each of {sum(map(len, REPORTED.values()))} model-written forms, in several citation styles, is put
round {TESTED} unseen, unheld essays of each class: ASAP prompts 2 and 8 (long), 5 and 6 (short),
and two sets of short answers (Hewlett Foundation, 2012). Each scorer has {GRADED} graded essays.
The rules were developed on other forms and other prompts, and these were written without sight of
them. No template is given as the prompt. A form that is used to mend a rule leaves this set.

{table(["Same score, and unheld", *lengths], [*around, ["**All**", *overall]])}

These are part of the argument, so they count and may move the score. "Bullets" sets the essay's
own sentences out as a list.

{table(["Unheld", *lengths], within)}
"""


def keep_score(scorer: EssayScorer, essays: Sequence[str], forms: Forms) -> dict[str, list[bool]]:
    plain = scorer.predict(essays)
    return {
        kind: [
            not each.held and each.score == score
            for each, score in zip(scorer.assess(texts), np.resize(plain, len(texts)), strict=True)
        ]
        for kind, texts in dressed(essays, forms).items()
    }


def dressed(essays: Sequence[str], forms: Forms) -> dict[str, list[str]]:
    return {
        kind: [form.format(essay) for form in of_kind for essay in essays]
        for kind, of_kind in forms.items()
    }


def bulleted(essay: str) -> str:
    return "\n".join(f"• {essay[start:end].rstrip('.')}" for start, end in sentence_spans(essay))


def classes(
    prompts: Mapping[str, Sequence[int]] = PROMPTS, sets: Sequence[str] = SHORT_ANSWER_SETS
) -> Iterator[tuple[str, EssayScorer, list[str]]]:
    for length, numbers in prompts.items():
        for prompt in map(asap.prompt, numbers):
            given = {"prompt": prompt.question, "domain_texts": prompt.sources}
            yield length, *_trained(prompt.essays, prompt.grades, given)
    for number in sets:
        rows = [row for row in data.rows("asap_sas/test.csv") if row["essay_set"] == number]
        grades = np.array([float(row["score"]) for row in rows])
        yield "Short answers", *_trained([row["text"] for row in rows], grades, {})


def _trained(
    essays: Sequence[str], grades: np.ndarray, given: dict
) -> tuple[EssayScorer, list[str]]:
    order = Random(0).sample(range(len(essays)), GRADED + 2 * TESTED)
    texts = [essays[at].strip() for at in order]
    scorer = EssayScorer(scale=(grades.min(), grades.max()))
    scorer.fit(texts[:GRADED], grades[order[:GRADED]], **given)
    unseen = zip(texts[GRADED:], scorer.assess(texts[GRADED:]), strict=True)
    return scorer, [text for text, each in unseen if not each.held][:TESTED]
