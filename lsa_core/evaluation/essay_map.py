"""Essays as points on a page, where those close in meaning lie close together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lsa_core.space.cosine import unit_rows

if TYPE_CHECKING:
    from lsa_core.scoring.scorer import EssayScorer

# More points than this only hide each other.
MOST_ESSAYS = 300


def essay_map(scorer: "EssayScorer", texts: Sequence[str]) -> list[tuple[int, float, float]]:
    """The index and place, from 0 to 1 each way, of all the texts or an even sample of them."""
    shown = np.linspace(0, len(texts) - 1, min(len(texts), MOST_ESSAYS)).round().astype(int)
    # Nearness is the cosine, so a vector's length says nothing.
    directions = unit_rows(scorer.positions([texts[index] for index in shown])).astype(float)
    directions -= directions.mean(axis=0)
    left, sizes, _ = np.linalg.svd(np.pad(directions, ((0, 0), (0, 1))), full_matrices=False)
    places = (left * sizes)[:, :2]
    # One off-topic essay would otherwise squeeze the whole class into a corner.
    middle, reach = np.median(places, axis=0), 3 * places.std(axis=0)
    places = places.clip(middle - reach, middle + reach)
    places = (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)
    return [
        (index, x, y)
        for index, (x, y) in zip(shown.tolist(), places.round(3).tolist(), strict=True)
    ]
