"""How likely each point of a key is made before any tick. Ticks and scores both start here."""

from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.key_points.distinction import borrowed_credit
from lsa_core.key_points.evidence import Records
from lsa_core.key_points.prior import Prior

# It is never surer than these log-odds, so that ticks can overturn it.
SUREST = 6
# The log-odds of an answer that meets an objection.
OBJECTED = -4
# A sentence that starts later than this is one of many.
SHORT_ANSWER_CHARACTERS = 200
# Added to the log-odds of being on the point, so that only a likely stray loses its credit.
ON_POINT_LENIENCE = 1.75


def telling_classes(columns: Sequence[Records], worths: Sequence[float]) -> list[Records | None]:
    """Few hold a misconception, so the class says nothing of how one is usually worded."""
    return [each if worth >= 0 else None for each, worth in zip(columns, worths, strict=True)]


def log_odds(
    prior: Prior, columns: Sequence[Records], classes: Sequence[Records | None]
) -> list[Vector]:
    """For each point, given the evidence on it in some answers and in their class."""
    found = []
    for records, classmates, borrowed in zip(
        columns, classes, borrowed_credit(columns), strict=True
    ):
        # The prior was fitted to short answers with one point. With several points, or in a long
        # answer, the passage that was found may be about something else.
        may_stray = (len(columns) > 1) | (records["start"] > SHORT_ANSWER_CHARACTERS)
        ceiling = np.where(may_stray, prior.on_point(records) + ON_POINT_LENIENCE, np.inf)
        own = np.minimum(prior.made(records, classmates), ceiling) - borrowed
        found.append(np.where(records["objection"] > 0, OBJECTED, own.clip(-SUREST, SUREST)))
    return found
