"""The evidence in SemEval's answers, and in made-up answers of kinds that it has too few of."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.semeval import Question
from lsa_core.key_points.evidence import Records, as_records
from lsa_core.key_points.examining import examine
from lsa_core.key_points.judging import Judge
from lsa_core.key_points.prior import Prior
from training.key_points.negation import called_false, is_one_claim, negated

DENIALS_OF_A_QUESTION, STRAYS_OF_A_QUESTION = 8, 12


@dataclass(frozen=True)
class Examined:
    question: Question
    answers: Records
    # Some of its right answers, by their numbers, and what they become when negated.
    negated: list[int]
    denials: Records
    # Right answers to other questions of the same unit: on the subject, but not on the point.
    strays: Records
    # Right answers that go on to deny something else.
    asides: Records
    # Its first reference as an answer, and that negated, if it can be.
    key: Records


def examined(questions: Sequence[Question], neural: bool = True) -> list[Examined]:
    return [_examined(question, questions, neural) for question in questions]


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


def _examined(question: Question, everything: Sequence[Question], neural: bool) -> Examined:
    def evidence(answers: Sequence[str]) -> Records:
        found = examine(answers, question.references, prompt=question.prompt, neural=neural)
        return as_records(found)

    chance = random.Random(question.name)
    deniable = [
        number
        for number, answer in enumerate(question.answers)
        if question.correct[number] and is_one_claim(answer) and negated(answer)
    ]
    chosen = chance.sample(deniable, min(len(deniable), DENIALS_OF_A_QUESTION))
    claims = [question.answers[number] for number in chosen]
    strays = [
        answer
        for other in everything
        if _is_a_neighbour(question, other)
        for answer, is_right in zip(other.answers, other.correct, strict=True)
        if is_right
    ]
    strays = chance.sample(strays, min(len(strays), STRAYS_OF_A_QUESTION))
    denials = [each for each in map(negated, strays) if each and " not " in each]
    asides = [
        _joined(claim, denial, chance) for claim, denial in zip(claims, denials, strict=False)
    ]
    key = question.references[0]
    return Examined(
        question,
        evidence(question.answers),
        chosen,
        evidence([*map(negated, claims), *map(called_false, claims[-2:])]),
        evidence(strays),
        evidence(asides),
        evidence([key, *filter(None, [negated(key)])]),
    )


def _joined(answer: str, aside: str, chance: random.Random) -> str:
    first, second = chance.sample([answer, aside], 2)
    if joint := chance.choice(["", " and", ", but"]):
        return f"{first.rstrip('.')}{joint} {second[0].lower()}{second[1:]}"
    return f"{first} {second}"


def _is_a_neighbour(question: Question, other: Question) -> bool:
    """Beetle's questions share their right answers. No fold may see another's answers."""
    is_of_the_unit = question.name.split("_")[0] == other.name.split("_")[0]
    is_apart = other is not question and question.corpus != "beetle"
    return is_of_the_unit and is_apart and question.fold == other.fold
