"""How rightly key points are ticked, before and after a teacher's ticks, and how fast."""

import time
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import data, semeval
from benchmarks.key_point_tricks import honest_answers, tricks
from benchmarks.markdown import table
from benchmarks.targets import at_least, at_most
from lsa_core import KeyPoints
from lsa_core.key_points.judging import Judge
from lsa_core.key_points.prior import Prior
from lsa_core.neural.download import download
from training.key_points.examples import Examined, credited, evidence_of, examined
from training.key_points.fitting import fit

TITLE = "Key points"
TICKS, DRAWS = 20, 3
CLASS, POINTS = 300, 8


def with_no_ticks(
    examples: Sequence[Examined], priors: Sequence[Prior], **how: bool
) -> tuple[float, float, float]:
    """Macro-F1 on SciEntsBank and on Beetle, and the share of contradictory answers credited."""
    made = np.concatenate(
        [credited(e, priors[e.question.fold], e.answers, **how) for e in examples]
    )
    labels = np.concatenate([each.question.labels for each in examples])
    beetle = np.concatenate([[e.question.corpus == "beetle"] * len(e.answers) for e in examples])
    first, second = (
        f1_score(labels[these] == "correct", made[these], average="macro")
        for these in (~beetle, beetle)
    )
    return first, second, made[labels == "contradictory"].mean()


def after_ticks(examples: Sequence[Examined], priors: Sequence[Prior], unsure_first: bool) -> float:
    """The share of the other answers that are judged rightly."""
    right = []
    for each in (each for each in examples if len(each.answers) > TICKS):
        evidence, truth = evidence_of(each.answers), each.question.correct
        judge = Judge(prior=priors[each.question.fold])
        for draw in range(1 if unsure_first else DRAWS):
            ticked = np.zeros(len(truth), bool)
            if not unsure_first:
                ticked[np.random.default_rng(draw).permutation(len(truth))[:TICKS]] = True
            while True:
                ticks = [[bool(t)] if seen else None for t, seen in zip(truth, ticked, strict=True)]
                chances = judge.fit(evidence, ticks).probabilities(evidence)[:, 0]
                if ticked.sum() >= TICKS:
                    break
                ticked[np.argsort(np.abs(chances - 0.5) + ticked, stable=True)[:5]] = True
            right.append(((chances >= 0.5) == truth)[~ticked])
    return float(np.concatenate(right).mean())


def speed(class_size: int = CLASS) -> str:
    answers = [row["text"] for row in data.rows("asap_sas/train.csv") if row["essay_set"] == "5"]
    answers = answers[:class_size]
    key = [row["point"] for row in data.rows("asap_sas/key_points.csv") if row["essay_set"] == "5"]
    start = time.perf_counter()
    points = KeyPoints(key[:POINTS], neural=True)
    found = points.fit(ungraded=answers).check(answers)
    reading = time.perf_counter() - start
    ticks = [[finding.status == "made" for finding in findings] for findings in found]
    start = time.perf_counter()
    points.fit(answers, ticks).check(answers)
    learning = 1000 * (time.perf_counter() - start)
    return (
        f"Checking {len(answers)} of ASAP's short answers against {POINTS} points took, in "
        f"seconds, {at_most(reading, 20, '.1f')}. Learning from ticks on all of them, and judging "
        f"them again, took in milliseconds {at_most(learning, 300, '.0f')}."
    )


def measure() -> str:
    download()
    timed = speed()
    examples = examined(semeval.questions())
    folds = range(semeval.FOLDS)
    priors = [fit([each for each in examples if each.question.fold != fold]) for fold in folds]
    science, beetle, contradictory = with_no_ticks(examples, priors)
    rows = [
        [
            "With the entailment model",
            *(at_least(science, 0.72), at_least(beetle, 0.83)),
            at_most(contradictory, 0.12, ".1%"),
        ]
    ]
    for name, how in (("The same, with no class", "in_class"), ("On words alone", "neural")):
        *scores, share = with_no_ticks(examples, priors, **{how: False})
        rows.append([name, *scores, f"{share:.1%}"])
    apart = fit([each for each in examples if each.question.corpus != "beetle"])
    transfer = with_no_ticks(examples, [apart] * semeval.FOLDS)[1]
    header = ["With no ticks", "SciEntsBank, macro-F1", "Beetle", "Contradictory answers credited"]
    at_random, unsure_first = (after_ticks(examples, priors, each) for each in (False, True))
    return f"""
SemEval-2013 task 7 (Dzikovska, Nielsen and others) has 9,889 short science answers to 182
questions. A question's reference answers are the wordings of one point, and its answers are the
class. The questions are in five folds, and the weights are fitted anew to the other four. Signals
and constants were chosen with these same folds in view, so expect a little less elsewhere.

{table(header, rows)}

Fitted to SciEntsBank alone, Beetle's macro-F1 is {transfer:.3f}. That is the better guide to a
new subject.

After {TICKS} ticks on answers drawn at random, the share of the others that is judged rightly is
{at_least(at_random, 0.85, ".1%")}. If the ticks go to the least sure answers, five at a time, it
is {unsure_first:.1%}, though the answers that are left are then easier.

These answers are made by rule, and the rules that catch them were written with them in view. The
first four start from right answers that make a single claim. The first two kinds, on other
questions, are among what the weights are fitted to. Terms that are a sentence without its small
words, such as "food contains sugar", are taken for a hasty note and credited.

{tricks(examples, priors)}

What those rules cost honest answers:

{honest_answers(examples)}

{timed}
"""
