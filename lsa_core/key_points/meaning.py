"""What the entailment model can tell about a point from a passage."""

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.key_points.statements import Statement
from lsa_core.neural.entailment import CONTRADICTION, ENTAILMENT, NEUTRAL, Entailment

# Four for each of the three verdicts in `signals`, and the nine `matches` of an inference.
SIGNALS = 21
# The places of the probabilities for the wording that the passage comes closest to saying.
ENTAILED, CONTRADICTED = 2, 3


def signals(
    passage: Statement, wordings: list[Statement], nearest: int, model: Entailment
) -> tuple[Vector, Vector]:
    """The signals, and the model's vector for the wording that the passage comes closest to saying.

    Asking also whether the point entails the passage would double the time, and gains nothing.
    """
    inferences = [model.infer(passage.text, wording.text) for wording in wordings]
    verdicts = np.array([each.verdict for each in inferences])
    best = int(verdicts[:, ENTAILMENT].argmax())
    told = [_told(each) for each in (verdicts[best], verdicts[nearest], verdicts.mean(axis=0))]
    matches = np.max([each.matches for each in inferences], axis=0)
    return np.concatenate([*told, matches]), inferences[best].vector


def _told(verdict: Vector) -> Vector:
    decided = verdict[[ENTAILMENT, CONTRADICTION]]
    return np.concatenate([decided - verdict[NEUTRAL], np.exp(decided)])
