"""What can be told about a point from the words that a passage shares with it."""

from itertools import pairwise
from zlib import crc32

import numpy as np

from lsa_core.arrays import Vector
from lsa_core.key_points.locating import trigram_cosine
from lsa_core.key_points.statements import Statement, opposed
from lsa_core.space.cosine import unit_rows
from lsa_core.space.semantic_space import SemanticSpace

SIGNALS = (
    "recall",
    "recall beyond the prompt",
    "precision",
    "trigram cosine",
    "recall of word pairs",
    "cosine in the space",
    "only repeats the prompt",
    "denied",
    "reversed",
    "reversed and alike",
    "other numbers",
    "length",
    "length of the wording",
)
SKETCH_SIZE = 256


def signals(
    passage: Statement, wording: Statement, prompt: Statement, space: SemanticSpace | None
) -> Vector:
    """In the order of SIGNALS."""
    recall = passage.share_of(wording.terms)
    supplied = passage.terms_beyond(prompt)
    extra, lacking = passage.terms_beyond(wording), wording.terms_beyond(passage)
    denied = bool(passage.denials) != bool(wording.denials)
    # "Not open" is "closed".
    is_reversed = denied != bool(opposed(extra, lacking))
    precision = wording.share_of(supplied or passage.terms)
    return np.array(
        [
            recall,
            passage.share_of(wording.terms_beyond(prompt) or wording.terms),
            precision,
            trigram_cosine(passage, wording),
            len(passage.pairs & wording.pairs) / len(wording.pairs) if wording.pairs else recall,
            _cosine(passage, wording, space),
            1 - sum(supplied.values()) / sum(passage.terms.values()),
            denied,
            is_reversed,
            is_reversed * max(recall, wording.share_of(passage.terms)),
            any(map(str.isdigit, extra)) and any(map(str.isdigit, lacking)),
            np.log(len(passage.words)),
            np.log(len(wording.words)),
        ]
    )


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


def _cosine(passage: Statement, wording: Statement, space: SemanticSpace | None) -> float:
    """A space may find likeness where the words themselves have none, but may not know them."""
    shared = sum(weight**2 for term, weight in wording.terms.items() if passage.has(term))
    lengths = [np.linalg.norm(list(each.terms.values())) for each in (passage, wording)]
    of_words = min(float(shared / (lengths[0] * lengths[1])), 1)
    if space is None:
        return of_words
    return max(of_words, (of_words + space.similarity(passage.text, wording.text)) / 2)
