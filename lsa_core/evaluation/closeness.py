"""Scores against grades in the scale's own terms, for scales of two points or two hundred."""

import math

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.evaluation.report import Confusion
from lsa_core.scale import Scale

MOST_BANDS = 13


def near_distance(scale: Scale) -> float:
    """What a teacher would call close: one step, or about a twentieth of a long scale.

    On two or three points, nearly any guess is within a step, so only the same grade is close.
    """
    steps = len(scale.points) - 1
    return 0 if steps < 3 else scale.step * max(1, round(steps / 20))


def near_words(scale: Scale) -> str:
    distance = near_distance(scale)
    if not distance:
        return "The same as your grade"
    unit, amount = ("step", distance / scale.step) if scale.labels else ("point", distance)
    return f"Within {f'one {unit}' if amount == 1 else f'{amount:g} {unit}s'} of your grade"


def confusion(grades: Vector, scores: Vector, scale: Scale) -> Confusion:
    """Count essays by grade and score, over the stretch of the scale that either uses."""
    points = scale.points
    rows, columns = (np.searchsorted(points, scale.snap(side)) for side in (grades, scores))
    first, last = min(rows.min(), columns.min()), max(rows.max(), columns.max())
    width = math.ceil((last - first + 1) / MOST_BANDS)
    starts = range(first, last + 1, width)
    counts = np.zeros((len(starts), len(starts)), dtype=int)
    np.add.at(counts, ((rows - first) // width, (columns - first) // width), 1)
    ends = [(points[start], points[min(start + width - 1, last)]) for start in starts]
    labels = ["–".join(dict.fromkeys(map(scale.label, pair))) for pair in ends]
    return Confusion(labels, counts.tolist())
