"""How good the likely ranges of some assessments are."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.scoring.assessment import Assessment


def coverage(assessments: Sequence[Assessment], grades: Vector) -> float:
    pairs = zip(assessments, grades, strict=True)
    return float(np.mean([each.low <= grade <= each.high for each, grade in pairs]))


def width(assessments: Sequence[Assessment], all_grades: Vector) -> float:
    """The mean width, in standard deviations of the grades."""
    return float(np.mean([each.high - each.low for each in assessments]) / all_grades.std())
