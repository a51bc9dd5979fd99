"""How widely a class's grades vary, judged from however few of them are known."""

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.scale import Scale

# Graders' standard deviations are about a fifth of their scale. That counts for so many grades.
_USUAL_SHARE_OF_SCALE, _GRADES_WORTH = 0.2, 2.0
# Grades that are all alike do not rule out one that is a step away, or this share of a long scale.
_UNSEEN_DIFFERENCE = 0.1


def grade_deviation(grades: Vector, scale: Scale) -> float:
    """The grades' standard deviation, drawn towards the usual one. It is never zero."""
    span, freedom = scale.high - scale.low, len(grades) - 1
    unseen = max(scale.step, _UNSEEN_DIFFERENCE * span)
    observed = np.sqrt((len(grades) * grades.var() + unseen**2 / 2) / max(freedom, 1))
    # A mean of logarithms, so that someone who gives only 80 to 95 of 100 is soon believed.
    logs = np.log([observed, _USUAL_SHARE_OF_SCALE * span])
    return float(np.exp(np.average(logs, weights=[freedom, _GRADES_WORTH])))
