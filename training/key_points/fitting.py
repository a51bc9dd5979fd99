"""Fitting the prior's logistic regressions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from scipy.special import expit

from lsa_core.key_points.evidence import Records
from lsa_core.key_points.prior import Prior, class_inputs, name_of, own_inputs, signals
from lsa_core.neural.entailment import WIDTH
from training.key_points.examples import Examined

# The precision of the weights' Gaussian prior, for inputs of unit variance.
SIGNAL_PENALTY, CLASS_PENALTY, VECTOR_PENALTY = 15, 25, 1500
# To credit the opposite of the truth is a worse mistake than to credit a vague answer. The weight
# of right answers keeps that from making the whole regression stricter.
WEIGHTS = {"correct": 1.25, "contradictory": 2, "incorrect": 1}
# Of the made-up answers, beside a real one.
MADE_UP_WEIGHT = 0.15
# Words alone cannot tell a right answer in other words from a sentence on another point, and most
# of a long answer's sentences are on another point.
STRAY_WEIGHT = 1.5
# In a long answer, about so many sentences are on other points for each that is on this one.
STRAYS_TO_A_SENTENCE = 10
# Negations are easily told apart, so that regression needs less holding back.
DENIAL_EASE = 5
# There are fewer of them than of right answers.
NEGATED_WEIGHT = 1.5
STEPS = 8


@dataclass(frozen=True)
class _Batch:
    records: Records
    is_target: np.ndarray | bool
    weights: np.ndarray | float
    classmates: Records


def fit(examples: Sequence[Examined]) -> Prior:
    regressions = {
        "alone": _right_or_wrong,
        "in_class": _right_or_wrong,
        "undenied": _right_or_negated,
        "on_point": _right_or_stray,
        "contradicted": _contradictory_or_missing,
    }
    weights = {}
    for regression, batches_of in regressions.items():
        for neural in (False, True):
            batches = [b for each in examples for b in batches_of(each, neural) if len(b.records)]
            weights[name_of(regression, neural)] = _regression(regression, batches, neural)
    answers = np.concatenate([each.answers for each in examples])
    weights["spreads"] = signals(answers, neural=True).std(axis=0).clip(min=0.01)
    weights["vector_spread"] = np.linalg.norm(answers["vector"].astype(np.float32).std(axis=0))
    return Prior(weights)


def _right_or_wrong(each: Examined, neural: bool) -> Iterator[_Batch]:
    weights = np.array([WEIGHTS[label] for label in each.question.labels])
    yield _Batch(each.answers, each.question.correct, weights, each.answers)
    yield _Batch(each.key[:1], True, 2 * MADE_UP_WEIGHT, each.answers)
    yield _Batch(each.asides, True, MADE_UP_WEIGHT, each.answers)
    for wrong in (each.key[1:], each.denials):
        yield _Batch(wrong, False, MADE_UP_WEIGHT, each.answers)
    yield _Batch(each.strays, False, MADE_UP_WEIGHT if neural else STRAY_WEIGHT, each.answers)


def _right_or_negated(each: Examined, neural: bool) -> Iterator[_Batch]:
    for right in (each.answers[each.question.correct], each.key[:1], each.asides):
        yield _Batch(right, True, 1, each.answers)
    for negated in (each.denials, each.key[1:]):
        yield _Batch(negated, False, NEGATED_WEIGHT, each.answers)


def _right_or_stray(each: Examined, neural: bool) -> Iterator[_Batch]:
    if len(each.strays):
        for right in (each.answers[each.question.correct], each.key[:1]):
            yield _Batch(right, True, 1, each.answers)
        yield _Batch(each.strays, False, STRAYS_TO_A_SENTENCE, each.answers)


def _contradictory_or_missing(each: Examined, neural: bool) -> Iterator[_Batch]:
    wrong = ~each.question.correct
    yield _Batch(
        each.answers[wrong], each.question.labels[wrong] == "contradictory", 1, each.answers
    )
    yield _Batch(each.strays, False, 1, each.answers)
    for negated in (each.denials, each.key[1:]):
        yield _Batch(negated, True, 1, each.answers)


def _regression(regression: str, batches: list[_Batch], neural: bool) -> np.ndarray:
    def column(name: str) -> np.ndarray:
        return np.concatenate([np.broadcast_to(getattr(b, name), len(b.records)) for b in batches])

    table = own_inputs(np.concatenate([batch.records for batch in batches]), neural)
    penalties = np.full(table.shape[1], float(SIGNAL_PENALTY))
    if neural:
        penalties[-WIDTH:] = VECTOR_PENALTY
    if regression == "undenied":
        penalties /= DENIAL_EASE
    if regression == "in_class":
        shared = np.concatenate([class_inputs(b.records, b.classmates, neural) for b in batches])
        table = np.hstack([shared, table], dtype=np.float32)
        penalties = np.concatenate([np.full(shared.shape[1], CLASS_PENALTY), penalties])
    return _logistic(table, column("is_target"), column("weights").astype(np.float32), penalties)


def _logistic(
    table: np.ndarray, is_target: np.ndarray, weights: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """By Newton's method. scikit-learn's has one penalty for all the columns."""
    means, spreads = table.mean(axis=0), table.std(axis=0) + 1e-6
    design = np.hstack([(table - means) / spreads, np.ones((len(table), 1), np.float32)])
    penalties, found = np.append(penalties, 1e-3), np.zeros(design.shape[1], np.float32)
    for _ in range(STEPS):
        chances = expit(design @ found)
        scaled = design * np.sqrt(weights * chances * (1 - chances))[:, None]
        slope = design.T @ (weights * (is_target - chances)) - penalties * found
        found += solve(scaled.T @ scaled + np.diag(penalties), slope, assume_a="pos")
    raw = found[:-1] / spreads
    return np.append(raw, found[-1] - raw @ means)
