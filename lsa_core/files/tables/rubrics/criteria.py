"""A rubric's rows as they are typed, and the traits that they stand for."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from lsa_core.errors import InputError
from lsa_core.scale import Scale, Trait
from lsa_core.scoring.levels import levels_of

MOST_CRITERIA = 30
MOST_LEVELS = 15
LONGEST_NAME = 100
LONGEST_DESCRIPTION = 3000
HEAVIEST_WEIGHT = 1e6

_NUMBER = r"\d{1,9}(?:[.,]\d{1,15})?|[.,]\d{1,12}"
_POINTS = re.compile(
    rf"(-?(?:{_NUMBER}))(?: ?(?:-|–|—|to) ?(-?(?:{_NUMBER}))(?: by ({_NUMBER}))?)?"
    r"(?: ?(?:pts?|points?|marks?))?",
    re.IGNORECASE,
)
_WEIGHT = re.compile(
    rf"[x×*]? ?((?:{_NUMBER})(?:e[+-]\d{{2,3}})?) ?(?:[x×]|(%|pts?\.?|points?|marks?))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cell:
    """One level of one criterion. `points` is "8", a band such as "9–10", a letter, or empty."""

    name: str = ""
    points: str = ""
    description: str = ""

    def __bool__(self) -> bool:
        return bool(self.name or self.points or self.description)


@dataclass(frozen=True)
class Criterion:
    """`weight` multiplies its points, as "2" does, or says what it is worth, as "20%" does."""

    name: str
    cells: tuple[Cell, ...]
    weight: str = ""


@dataclass(frozen=True)
class _Band:
    low: Fraction
    high: Fraction
    step: Fraction | None
    cell: Cell


def criteria_of(traits: Sequence[Trait]) -> list[Criterion]:
    """Weights are shown as percentages where they make a total of 100."""
    worths = [trait.weight * trait.scale.high for trait in traits]
    in_percent = math.isclose(sum(worths), 100) and any(trait.weight != 1 for trait in traits)

    def weight(trait: Trait, worth: float) -> str:
        if in_percent and trait.scale.high > 0:
            return f"{worth:.6g}%"
        if round(trait.weight, 3) != trait.weight and round(worth, 6) == round(worth) > 0:
            return f"{round(worth)} pts"
        return f"{trait.weight:.10g}"

    return [
        Criterion(trait.name, _cells_of(trait), weight(trait, worth))
        for trait, worth in zip(traits, worths, strict=True)
    ]


def trait_of(criterion: Criterion, before: Trait | None = None) -> Trait:
    """With the points that it had `before`, it keeps that scale, and so its grades' meaning."""
    cells = tuple(filter(None, criterion.cells))
    if not criterion.name:
        raise InputError("Give this criterion a name.")
    if max(map(len, [criterion.name, *(cell.name for cell in cells)])) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters. Shorten it.")
    if not cells:
        raise InputError("Give it some levels, each with its points.")
    earlier = _cells_of(before) if before else ()
    if before and cells == earlier:
        trait = replace(before, name=criterion.name)
    elif any(len(cell.description) > LONGEST_DESCRIPTION for cell in cells):
        raise InputError(f"A description has at most {LONGEST_DESCRIPTION:,} characters.")
    elif any(character.isdigit() for cell in cells for character in cell.points):
        same_points = [cell.points for cell in cells] == [cell.points for cell in earlier]
        kept = before.scale if before and same_points and not before.scale.labels else None
        trait = _in_points(criterion.name, cells, kept)
    else:
        trait = _in_words(criterion.name, cells)
    return replace(trait, weight=_weight(criterion.weight, trait.scale))


def top_points(cell: Cell) -> float:
    return float(_band(cell).high)


def is_weight(text: str) -> bool:
    return _WEIGHT.fullmatch(text) is not None


def _cells_of(trait: Trait) -> tuple[Cell, ...]:
    step = "" if trait.scale.step == 1 else f" by {trait.scale.step:.10g}"
    return tuple(
        Cell(level.name, level.points + step * (level.low < level.high), level.description)
        for level in levels_of(trait)
    )


def _in_words(name: str, cells: Sequence[Cell]) -> Trait:
    labels = [cell.points or cell.name for cell in cells]
    if len(cells) < 2 or not all(labels):
        raise InputError("Give each level its points, such as 4, or a band, such as 9–10.")
    try:
        scale = Scale.labelled(reversed(labels))
    except InputError:
        raise InputError(
            "Levels with no points go from the best to the worst, each with a name of its own."
        ) from None
    by_label = dict(zip(labels, cells, strict=True))
    return Trait(
        name,
        scale,
        levels={label: cell.description for label, cell in by_label.items() if cell.description},
        level_names={label: cell.name for label, cell in by_label.items() if cell.points},
    )


def _in_points(name: str, cells: Sequence[Cell], scale: Scale | None) -> Trait:
    bands = sorted(map(_band, cells), key=lambda band: (band.high, band.low))
    for lower, upper in pairwise(bands):
        if lower.high > upper.low or lower.low == upper.low:
            raise InputError(
                f"Two levels have the same points ({upper.cell.points} and {lower.cell.points}). "
                "Give each its own."
            )
    scale = scale or _scale_of(bands)
    points = scale.points
    # Bands such as 6–8 and 8–10 share an end, which goes to the better one.
    by_label = {
        scale.label(point): band.cell
        for band in bands
        for point in points[(points >= float(band.low)) & (points <= float(band.high))]
    }
    plain = len(by_label) == len(points) and not any(cell.name for cell in cells)
    return Trait(
        name,
        scale,
        levels={label: cell.description for label, cell in by_label.items() if cell.description},
        level_names={} if plain else {label: cell.name for label, cell in by_label.items()},
    )


def _scale_of(bands: Sequence[_Band]) -> Scale:
    """The one with the longest step that still has every level on it."""
    low, high = bands[0].low, bands[-1].high
    if low == high:
        raise InputError(f"One level gives no choice. Add another, or write 0–{float(high):g}.")
    gaps = [end - low for band in bands for end in (band.low, band.high)]
    step = _common_step([*gaps, *(band.step for band in bands if band.step)])
    try:
        return Scale(float(low), float(high), float(step))
    except InputError:
        raise InputError(
            f"Its points go from {float(low):g} to {float(high):g} in steps of {float(step):g}, "
            "which is too many. Round them."
        ) from None


def _common_step(lengths: Iterable[Fraction]) -> Fraction:
    numerators, denominators = zip(*(each.as_integer_ratio() for each in lengths), strict=True)
    return Fraction(math.gcd(*numerators), math.lcm(*denominators))


def _band(cell: Cell) -> _Band:
    if not (typed := _POINTS.fullmatch(cell.points)):
        problem = f"'{cell.points}' is not points" if cell.points else "A level has no points"
        raise InputError(f"{problem}. Write a number, such as 4, or a band, such as 9–10.")
    low, high = sorted((_exact(typed[1]), _exact(typed[2] or typed[1])))
    return _Band(low, high, _exact(typed[3] or "1") if low < high else None, cell)


def _weight(text: str, scale: Scale) -> float:
    if not (typed := _WEIGHT.fullmatch(text or "1")):
        raise InputError(f"'{text}' is not a weight. Write 2 to count it double, or 20%.")
    weight = float(typed[1].replace(",", "."))
    if typed[2]:
        if scale.high <= 0:
            raise InputError(f"It cannot be worth {text}, since its best level earns nothing.")
        weight /= scale.high
    if weight > HEAVIEST_WEIGHT:
        raise InputError(f"A weight is at most {HEAVIEST_WEIGHT:,.0f}.")
    return weight


def _exact(number: str) -> Fraction:
    return Fraction(number.replace(",", "."))
