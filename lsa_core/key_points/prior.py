"""How likely a point is made or contradicted before any tick, as learned from other questions.

Each is a logistic regression on the evidence. `python -m training.key_points` makes the weights.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lsa_core.arrays import Mask, Matrix, Vector
from lsa_core.key_points import meaning, overlap
from lsa_core.key_points.evidence import Records, has_words

WEIGHTS = Path(__file__).with_name("weights") / "prior.npz"
# With this many answers a class's mean is steady, and with fewer it counts in part.
WHOLE_CLASS = 20
# Answers may be read likeliest first, so their mean misleads until nearly all have been.
READ_SHARE = 0.9
# A class that all learned one wrong phrase is more alike than any that the weights have seen, so
# the class may move the log-odds no further than this.
MOST_MOVED = 0.75
# Added to the log-odds that a claim is not denied, so that only a likely denial withdraws credit.
BENEFIT_OF_THE_DOUBT = 0.3
# Below these log-odds a denial is plain. A milder bar also catches right answers with a "not" in
# them, and scores then agree less with graders.
PLAINLY_DENIED = -3


def signals(records: Records, neural: bool) -> Matrix:
    return np.hstack([records["overlap"], records["meaning"]]) if neural else records["overlap"]


def own_inputs(records: Records, neural: bool) -> Matrix:
    """The signals, some products of them, and last the model's vector."""
    likenesses = records["overlap"][:, : overlap.LIKENESSES]
    # Shared words count for a point only as far as they are used to agree with it.
    stances = [records["overlap"][:, [place]] for place in (overlap.REVERSED, overlap.DISPUTED)]
    if neural:
        stances += [records["meaning"][:, [at]] for at in (meaning.ENTAILED, meaning.CONTRADICTED)]
    products = [likenesses * factor for factor in (likenesses, *stances)]
    vector = [records["vector"]] if neural else []
    return np.hstack([signals(records, neural), *products, *vector], dtype=np.float32)


def class_inputs(records: Records, classmates: Records, neural: bool) -> Matrix:
    """How typical of the class each passage is, how alike the class's are, and its mean signals.

    Some points are worded as students write and some far from it, which shows in how near the
    class comes on average. Right answers are also more alike than wrong ones.
    """
    centre = classmates["sketch"].mean(axis=0, dtype=np.float32)
    shared = np.append(centre @ centre, signals(classmates, neural).mean(axis=0))
    typicality = records["sketch"].astype(np.float32) @ centre
    return np.column_stack([typicality, np.tile(shared, (len(records), 1))])


def name_of(regression: str, neural: bool) -> str:
    return f"{regression}.{'neural' if neural else 'words'}"


@dataclass(frozen=True)
class Prior:
    """Each regression's weights for its inputs, and then its intercept.

    "alone" and "in_class" tell right answers from wrong, "undenied" tells right answers from their
    negations, and "on_point" from right answers to other questions. "contradicted" tells the wrong
    ones that contradict from those that miss.
    The signals' "spreads" and the "vector_spread" put distances between answers on one scale.
    """

    weights: Mapping[str, Vector]

    def made(self, records: Records, classmates: Records | None = None) -> Vector:
        """The log-odds of each answer, given the evidence on the same point in its class."""
        log_odds = np.zeros(len(records))
        for neural, these in _kinds(records):
            log_odds[these] = self._made(records[these], classmates, neural)
        return log_odds

    def on_point(self, records: Records) -> Vector:
        """The log-odds that a passage is about this point, and not another on the same subject."""
        return self._of_each("on_point", records)

    def contradicted(self, records: Records) -> Vector:
        """The log-odds that an answer which does not make the point contradicts it."""
        return self._of_each("contradicted", records)

    def plainly_denied(self, records: Records) -> Mask:
        return self._of_each("undenied", records) < PLAINLY_DENIED

    def _of_each(self, regression: str, records: Records) -> Vector:
        log_odds = np.zeros(len(records))
        for neural, these in _kinds(records):
            log_odds[these] = self._apply(regression, neural, own_inputs(records[these], neural))
        return log_odds

    def _made(self, records: Records, classmates: Records | None, neural: bool) -> Vector:
        own = own_inputs(records, neural)
        log_odds = self._apply("alone", neural, own)
        if classmates is not None:
            written = classmates[has_words(classmates)]
            read = written[written["neural"]] if neural else written
            if len(read) >= max(READ_SHARE * len(written), 1):
                both = np.hstack([class_inputs(records, read, neural), own])
                share = min(len(read) / WHOLE_CLASS, 1)
                moved = self._apply("in_class", neural, both) - log_odds
                log_odds += share * moved.clip(-MOST_MOVED, MOST_MOVED)
        return np.minimum(log_odds, self._apply("undenied", neural, own) + BENEFIT_OF_THE_DOUBT)

    def _apply(self, regression: str, neural: bool, inputs: Matrix) -> Vector:
        weights = self.weights[name_of(regression, neural)]
        return inputs @ weights[:-1] + weights[-1]


def _kinds(records: Records) -> Iterator[tuple[bool, Mask]]:
    for neural in np.unique(records["neural"]).tolist():
        yield neural, records["neural"] == neural


@cache
def shipped() -> Prior:
    with np.load(WEIGHTS) as stored:
        return Prior(dict(stored))
