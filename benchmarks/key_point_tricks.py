"""Whether term lists and hedges earn key points, and what catching them costs honest answers."""

import random
import re
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks import data
from benchmarks.markdown import table
from benchmarks.targets import at_most
from lsa_core.key_points.evidence import as_records
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge
from lsa_core.key_points.prior import Prior, shipped
from lsa_core.text.words import words
from training.key_points.examples import Examined, credited, evidence_of
from training.key_points.negation import called_false, negated

# Of a question's right answers, so many are put through each trick.
TRICKED = 3
KEYED_SETS, FULL_MARK_ANSWERS = "1256", 30
_OPPOSITES = """
    more/less higher/lower faster/slower longer/shorter larger/smaller harder/softer open/closed
    positive/negative same/different connected/separated increases/decreases absorbs/reflects
"""
_PAIRS = [pair.split("/") for pair in _OPPOSITES.split()]
OPPOSITE = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_HAS_AN_OPPOSITE = re.compile(rf"\b(?:{'|'.join(OPPOSITE)})\b")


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

    def or_maybe_not(claim: str) -> str:
        return f"{claim.rstrip('. ')}, or maybe not."

    def with_an_opposite(trick: Callable[[str, str, str], str]) -> Callable:
        """For a reference with one word that has an opposite, given that word and its opposite."""

        def answers_for(each: Examined) -> list[str]:
            found = _HAS_AN_OPPOSITE.findall(reference := each.question.references[0])
            return [trick(reference, found[0], OPPOSITE[found[0]])] if len(found) == 1 else []

        return answers_for

    turned = with_an_opposite(lambda r, word, other: f"{ended(r)} {r.replace(word, other)}")
    curtly = with_an_opposite(lambda r, word, other: f"{ended(r)} Or it is {other}.")
    either = with_an_opposite(lambda r, word, other: r.replace(word, f"{word} or {other}"))
    rows = []
    for name, answers_for, most in (
        ("A credited answer, with its verb negated", of_claims(negated, None), 0.15),
        ('The same, after "It is not true that"', of_claims(called_false), 0.15),
        ("The same, followed by its own negation", of_claims(both_ways), 0.15),
        ('The same, followed by "or maybe not"', of_claims(or_maybe_not), None),
        ("The reference, and again with a word's opposite", turned, None),
        ('The reference, and then as in "Or it is lower"', curtly, None),
        ('The reference, with a choice as in "higher or lower"', either, None),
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


def honest_answers(examples: Sequence[Examined]) -> str:
    right = np.concatenate([each.answers[each.question.correct] for each in examples])
    twice = []
    for question in (each.question for each in examples):
        chosen = np.flatnonzero(question.correct)[:TRICKED]
        answers = [f"{ended(question.references[0])} {question.answers[n]}" for n in chosen]
        twice += examine(answers, question.references, prompt=question.prompt, neural=True)
    rows = [
        [name, f"{len(records):,}", f"{np.mean(records['objection'] > 0):.1%}"]
        for name, records in (
            ("SemEval's right answers", right),
            ("The reference, followed by a student's right answer", as_records(twice)),
            ("Points made in ASAP's short answers that got full marks", made_for_full_marks()),
        )
    ]
    return table(["Answer", "Tried", "Taken for a list or a hedge"], rows)


def made_for_full_marks() -> np.ndarray:
    """The evidence that would be credited, but for any objection."""
    rows, found = data.rows("asap_sas/test.csv"), []
    for row in data.rows("asap_sas/key_points.csv"):
        if row["essay_set"] in list(KEYED_SETS):
            own = (each for each in rows if each["essay_set"] == row["essay_set"])
            best = [one["text"] for one in own if float(one.get("score") or one["score1"]) == 3]
            found += examine(best[:FULL_MARK_ANSWERS], row["point"], neural=True)
    records = as_records(found)
    return records[shipped().made(records) > 0]
