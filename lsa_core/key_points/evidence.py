"""The evidence on one point in one answer: costly to gather, and kept as a few plain bytes.

It depends on the answer and on what `stamp` names, and never on ticks, worths or other answers.
"""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

from lsa_core.arrays import Mask
from lsa_core.errors import InputError
from lsa_core.key_points import meaning, overlap
from lsa_core.key_points.points import Objection, Point, wordings_of
from lsa_core.neural.catalog import ENTAILMENT_MODEL
from lsa_core.neural.entailment import WIDTH

# Raised whenever a record's layout or the meaning of a signal changes.
EVIDENCE_VERSION = 3
# A record has a fixed size, so it keeps only the weightiest terms of a longer wording.
MOST_TERMS = 16
OBJECTIONS = (None, Objection.LIST, Objection.BOTH_WAYS)

Evidence = bytes
# An array with the fields of RECORD, and an item for each answer.
Records = np.ndarray

RECORD = np.dtype(
    [
        ("version", "<u2"),
        # Whether the entailment model read it. If not, `meaning` and `vector` are zeros.
        ("neural", "?"),
        # Its place in OBJECTIONS.
        ("objection", "u1"),
        # The sentence to show. It is empty only if the answer has no words.
        ("start", "<i4"),
        ("end", "<i4"),
        # The nearest wording's terms as hashes, their weights, and whether the passage uses each.
        ("terms", "<u4", MOST_TERMS),
        ("weights", "<f2", MOST_TERMS),
        ("used", "?", MOST_TERMS),
        ("overlap", "<f4", overlap.SIGNALS),
        ("meaning", "<f4", meaning.SIGNALS),
        ("sketch", "<f2", overlap.SKETCH_SIZE),
        ("vector", "<f2", WIDTH),
    ]
)


def can_read_meaning(language: str) -> bool:
    """Whether the entailment model knows the language, and is on this computer."""
    return language == "en" and ENTAILMENT_MODEL.is_present()


def stamp(point: Point, prompt: str, language: str) -> str:
    """64 characters. Kept evidence is good for as long as its answer and this stay the same."""
    described = json.dumps([EVIDENCE_VERSION, wordings_of(point), prompt, language])
    return hashlib.sha256(described.encode()).hexdigest()


def has_words(records: Records) -> Mask:
    return records["end"] > records["start"]


def as_records(evidence: Sequence[Evidence]) -> Records:
    if all(len(each) == RECORD.itemsize for each in evidence):
        records = np.frombuffer(b"".join(evidence), RECORD)
        if (records["version"] == EVIDENCE_VERSION).all():
            return records
    raise InputError("This evidence is from another version. Examine the answers again.")
