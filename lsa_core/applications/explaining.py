"""The passage of the readings that explains a key point, for a student who missed it."""

from collections.abc import Sequence

import numpy as np

from lsa_core.applications.corpus import Corpus, Match
from lsa_core.key_points.points import Point, wordings_of
from lsa_core.key_points.statements import statement

# So many of the passages nearest in meaning are searched for the point's own terms.
CANDIDATES = 20
# A passage with less of the point's terms than this is only on the same subject.
LEAST_SHARE = 0.45


def explaining_passages(points: Sequence[Point], readings: Corpus) -> list[Match | None]:
    """One for each point, or None where the readings do not explain it."""
    return [_explaining(wordings_of(point), readings) for point in points]


def _explaining(wordings: Sequence[str], readings: Corpus) -> Match | None:
    language = readings.space.language_
    sought = [statement(wording, language).terms for wording in wordings]
    nearness = readings.index.match(wordings).max(axis=0)
    matches = []
    for number in np.argsort(-nearness, stable=True)[:CANDIDATES]:
        passage = readings.passages[number]
        share = max(map(statement(passage.with_heading, language).share_of, sought))
        if share >= LEAST_SHARE:
            matches.append(Match(passage, (share + float(nearness[number])) / 2))
    return max(matches, key=lambda match: match.score, default=None)
