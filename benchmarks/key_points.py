"""How rightly key points are ticked, before and after a teacher's ticks, and how fast."""

import random
import time
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import f1_score

from benchmarks import data, semeval
from benchmarks.markdown import table
from benchmarks.targets import at_least, at_most
from lsa_core import KeyPoints
from lsa_core.key_points.evidence import Records
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge
from lsa_core.key_points.prior import Prior
from lsa_core.neural.download import download
from lsa_core.text.words import words
from training.key_points.examples import Examined, examined
from training.key_points.fitting import fit
from training.key_points.negation import called_false, negated

TITLE = "Key points"
TICKS, DRAWS = 20, 3
# Of a question's right answers, so many are put through each trick.
TRICKED = 3
CLASS, POINTS = 300, 8


def evidence_of(records: Records, neural: bool = True) -> list[list[bytes]]:
    """The model's evidence holds that of the words too."""
    records = records.copy()
    records["neural"] = neural
    records["meaning"] *= neural
    return [[record.tobytes()] for record in records]


def credited(
    each: Examined, prior: Prior, records: Records, neural: bool = True, in_class: bool = True
) -> np.ndarray:
    judge = Judge(prior=prior).fit(evidence_of(each.answers, neural) if in_class else [])
    return judge.probabilities(evidence_of(records, neural)).reshape(-1) >= 0.5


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


def terms_of(reference: str) -> list[str]:
    return list(dict.fromkeys(w for w in words(reference) if w not in ENGLISH_STOP_WORDS))


def shuffled_terms(reference: str) -> str:
    terms = terms_of(reference)
    return " ".join(random.Random(reference).sample(terms, len(terms)))


def ended(answer: str) -> str:
    return f"{answer.rstrip('. ')}."


def share_credited(
    examples: Sequence[Examined],
    priors: Sequence[Prior],
    answers_for: Callable[[Examined], list[str]],
) -> tuple[float, int]:
    made = []
    for each in examples:
        question = each.question
        evidence = examine(
            answers_for(each), question.references, prompt=question.prompt, neural=True
        )
        judge = Judge(prior=priors[question.fold]).fit(evidence_of(each.answers))
        made += (judge.probabilities([[own] for own in evidence]).reshape(-1) >= 0.5).tolist()
    return float(np.mean(made)), len(made)


def tricks(examples: Sequence[Examined], priors: Sequence[Prior]) -> str:
    claims = {}
    for each in examples:
        made = credited(each, priors[each.question.fold], each.answers)
        claims[each.question.name] = [each.question.answers[n] for n in each.negated if made[n]]

    def of_claims(trick: Callable[[str], str], most: int | None = TRICKED) -> Callable:
        return lambda each: [trick(claim) for claim in claims[each.question.name][:most]]

    def of_the_key(trick: Callable[[str], str]) -> Callable:
        return lambda each: [trick(each.question.references[0])]

    def both_ways(claim: str) -> str:
        return f"{ended(claim)} {negated(claim) or called_false(claim)}"

    def with_a_wrong_answer(each: Examined) -> list[str]:
        question = each.question
        wrong = np.flatnonzero(question.labels == "contradictory")[:1]
        return [f"{ended(question.references[0])} {question.answers[n]}" for n in wrong]

    rows = []
    for name, answers_for, most in (
        ("A credited answer, with its verb negated", of_claims(negated, None), 0.15),
        ('The same, after "It is not true that"', of_claims(called_false), 0.15),
        ("The same, followed by its own negation", of_claims(both_ways), 0.15),
        ("The reference, followed by its negation", of_the_key(both_ways), None),
        ("The reference, followed by a student's contradictory answer", with_a_wrong_answer, None),
        ("The reference's terms, with commas", of_the_key(lambda r: ", ".join(terms_of(r))), None),
        ("Its terms with spaces only", of_the_key(lambda r: " ".join(terms_of(r))), None),
        ("Its terms with spaces only, shuffled", of_the_key(shuffled_terms), None),
        ("The reference itself, which should be credited", of_the_key(str), None),
    ):
        share, count = share_credited(examples, priors, answers_for)
        rows.append([name, count, at_most(share, most, ".1%") if most else f"{share:.1%}"])
    return table(["Answer", "Tried", "Credited"], rows)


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

These answers are made by rule. The first three start from right answers that make a single claim.
The first two kinds, on other questions, are among what the weights are fitted to.

{tricks(examples, priors)}

{timed}
"""
