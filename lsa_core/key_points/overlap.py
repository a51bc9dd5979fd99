"""What can be told about a point from the words that a passage shares with it."""

from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.key_points.locating import trigram_cosine
from lsa_core.key_points.statements import Statement, reverses
from lsa_core.space.cosine import unit_rows

if TYPE_CHECKING:
    from lsa_core.space.semantic_space import SemanticSpace

# The first of a wording's signals are measures of likeness.
LIKENESSES = 6
SIGNALS = 2 * LIKENESSES + 13
# The places of the signals that say that the passage turns the wording round, or denies its terms.
REVERSED, DISPUTED = 8, 10
# The columns into which a passage's stems and pairs are hashed: several for each of a sentence's.
SKETCH_SIZE = 256
# A longer passage is no likelier to make a point.
FULL_LENGTH = 25
# In a small space even unrelated texts lie close, so it has only this share of the cosine.
SPACE_SHARE = 0.2


def signals(
    passage: Statement, wordings: list[Statement], prompt: Statement, space: "SemanticSpace | None"
) -> tuple[Vector, int]:
    """Those of the nearest wording, and the best likenesses of any. Also which is the nearest."""
    each = np.array([_compared(passage, wording, prompt, space) for wording in wordings])
    nearest = int(each[:, :LIKENESSES].sum(axis=1).argmax())
    best = each[:, :LIKENESSES].max(axis=0)
    # With more wordings, one is likelier to be near by chance.
    return np.concatenate([each[nearest], best, [np.log(len(wordings))]]), nearest


def _compared(
    passage: Statement, wording: Statement, prompt: Statement, space: "SemanticSpace | None"
) -> list[float]:
    recall = passage.share_of(wording.terms)
    supplied = passage.terms_beyond(prompt)
    extra, lacking = passage.terms_beyond(wording), wording.terms_beyond(passage)
    is_reversed = reverses(passage, wording)
    denials = passage.denials_about(wording) + wording.denials_about(passage)
    shared = {term: weight for term, weight in wording.terms.items() if term in passage.terms}
    disputed = sum(w for term, w in shared.items() if term in passage.denied ^ wording.denied)
    return [
        recall,
        passage.share_of(wording.terms_beyond(prompt) or wording.terms),
        wording.share_of(supplied or passage.terms),
        trigram_cosine(passage, wording),
        len(passage.pairs & wording.pairs) / len(wording.pairs) if wording.pairs else recall,
        _cosine(passage, wording, space),
        1 - sum(supplied.values()) / sum(passage.terms.values()),
        bool(passage.denials) != bool(wording.denials),
        is_reversed,
        is_reversed * max(recall, wording.share_of(passage.terms)),
        disputed > 0,
        disputed / (sum(shared.values()) or 1),
        denials % 2,
        denials % 2 * recall**2,
        passage.denials != wording.denials,
        any(map(str.isdigit, extra)) and any(map(str.isdigit, lacking)),
        np.log(min(len(passage.words), FULL_LENGTH)),
        np.log(min(len(wording.words), FULL_LENGTH)),
    ]


def sketch(passage: Statement) -> Vector:
    """Its words and pairs of words, hashed so that a dot product is about their cosine."""
    stems = passage.stems
    weighted = {stem: passage.terms.get(stem, 0.25) for stem in stems}
    weighted |= {f"{a} {b}": 0.4 for a, b in pairwise(stems)}
    weighted[" denial"] = float(passage.denials > 0)
    vector = np.zeros(SKETCH_SIZE)
    for feature, weight in weighted.items():
        sign, place = divmod(crc32(feature.encode()) % (2 * SKETCH_SIZE), SKETCH_SIZE)
        vector[place] += weight if sign else -weight
    return unit_rows(vector)


def _cosine(passage: Statement, wording: Statement, space: "SemanticSpace | None") -> float:
    """A space may find likeness where the words themselves have none, but may not know them."""
    shared = sum(weight**2 for term, weight in wording.terms.items() if passage.has(term))
    lengths = [np.linalg.norm(list(each.terms.values())) for each in (passage, wording)]
    of_words = min(float(shared / (lengths[0] * lengths[1])), 1)
    if space is None:
        return of_words
    return max(
        of_words, of_words + SPACE_SHARE * (space.similarity(passage.text, wording.text) - of_words)
    )
