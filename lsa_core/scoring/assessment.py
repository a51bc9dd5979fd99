"""What a model makes of one essay."""

from dataclasses import dataclass

from lsa_core.screening.flags import Flag

# Like PARTS, these lie between an explanation's "baseline" and its "rounding".
CLASSIC_PARTS = ("neighbours", "length")


@dataclass(frozen=True)
class Neighbour:
    """A graded essay close in meaning. `index` is its place among the essays given to `fit`."""

    index: int
    cosine: float
    grade: float


@dataclass(frozen=True)
class TraitScore:
    score: float
    low: float
    high: float
    # The score before it was rounded to the scale.
    raw: float


@dataclass(frozen=True)
class PointEffect:
    """How much of an explanation's "content" is owed to one key point, beside an average answer."""

    point: str
    effect: float


@dataclass(frozen=True)
class Assessment:
    """A score with its evidence. If `held`, it must not be used until a person has looked."""

    score: float
    # The range that holds the instructor's grade for nine essays in ten.
    low: float
    high: float
    held: bool
    flags: tuple[Flag, ...]
    neighbours: tuple[Neighbour, ...]
    classic: float
    # The score before it was rounded to the scale.
    raw: float
    # The error to expect, as a share of the grades' standard deviation.
    doubt: float
    neighbour_score: float
    # The words that counted.
    word_count: int
    # "baseline", each of PARTS and "rounding", which add up to `score`.
    explanation: dict[str, float]
    # "baseline", each of CLASSIC_PARTS and "rounding", which add up to `classic`.
    classic_explanation: dict[str, float]
    traits: dict[str, TraitScore]
    # One for each point of the key, in its order.
    key_points: tuple[PointEffect, ...] = ()
