"""Refuse what cannot be learned from or scored, naming the place and the cause."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lsa_core import limits
from lsa_core.arrays import Vector
from lsa_core.errors import InputError
from lsa_core.scale import TOLERANCE, Scale, Trait
from lsa_core.text.size import check_essay_length, check_readings
from lsa_core.text.words import as_texts


def checked_essays(texts: Iterable[str], noun: str = "Essay") -> list[str]:
    essays = as_texts(texts)
    for number, text in enumerate(essays, 1):
        check_essay_length(text, f"{noun} {number}")
    return essays


def checked_prompt(prompt: str | None) -> str:
    if not isinstance(prompt := prompt or "", str):
        raise InputError(f"The prompt is one string, not a {type(prompt).__name__}.")
    check_essay_length(prompt, "The prompt")
    return prompt


def checked_domain_texts(texts: Iterable[str] | None) -> list[str]:
    readings = as_texts(() if texts is None else texts)
    check_readings(readings, "The set of domain texts")
    return readings


def checked_graded(texts: Iterable[str]) -> list[str]:
    essays = checked_essays(texts, "Graded essay")
    if len(essays) > limits.GRADED_ESSAYS:
        raise InputError(
            f"There are {len(essays):,} graded essays, and the limit is "
            f"{limits.GRADED_ESSAYS:,}. Train on a sample of them."
        )
    return essays


def check_enough(graded: Sequence[str], ungraded: Sequence[str]) -> None:
    written, others = (
        sum(any(map(str.isalnum, text)) for text in texts) for texts in (graded, ungraded)
    )
    if wanted := limits.grades_wanted(written, others):
        blank = f", not counting {len(graded) - written} blank" if written < len(graded) else ""
        advice = f"Grade {wanted} more."
        if written + wanted > limits.FEWEST_GRADES:
            advice = (
                f"Grade {wanted} more, or give the rest of the class as ungraded: "
                f"{limits.FEWEST_GRADES} grades are enough among "
                f"{limits.FEWEST_GRADED_ESSAYS} essays."
            )
        raise InputError(
            f"Training needs at least {written + wanted} graded essays, and has {written}{blank}. "
            + advice
        )
    if len(set(graded)) == 1:
        raise InputError(
            "Every graded essay has the same text. Check that the right text was read."
        )


def checked_authors(authors: Iterable[Hashable] | None, essays: int) -> list[Hashable]:
    listed = [None] * essays if authors is None else list(authors)
    if len(listed) != essays:
        raise InputError(f"There are {essays} essays but {len(listed)} authors. Give one for each.")
    # A table's empty cell arrives as NaN, which is not equal to itself.
    return [author if author == author else None for author in listed]


def checked_grades(given: Iterable[Any] | None, essays: int, scale: Scale, of: str = "") -> Vector:
    """Numbers, or texts as people write them, as points of the scale. A missing one is NaN."""
    listed = [] if given is None else list(given)
    if len(listed) != essays:
        raise InputError(
            f"There are {essays} essays but {len(listed)} grades{of}. Give one for each."
        )
    grades = np.empty(essays)
    for row, grade in enumerate(listed):
        try:
            grades[row] = _number(grade, scale)
        except InputError as error:
            raise InputError(f"Essay {row + 1}{of}: {error}") from error
    for row in np.flatnonzero(np.abs(scale.snap(grades) - grades) > TOLERANCE * scale.step)[:1]:
        raise InputError(f"Essay {row + 1}{of}: {scale.refusal(f'{grades[row]:.10g}')}")
    return scale.snap(grades)


def check_learnable(grades: Vector, scale: Scale) -> None:
    for row in np.flatnonzero(np.isnan(grades))[:1]:
        raise InputError(f"Essay {row + 1} has no grade. Grade it, or give it as ungraded.")
    # A few grades may well be alike by chance.
    if len(grades) >= limits.FEWEST_GRADED_ESSAYS and not np.ptp(grades):
        raise InputError(
            f"Every graded essay has the same grade, {scale.label(grades[0])}, so there is no "
            "difference to learn. Grade some stronger and some weaker essays."
        )


def checked_trait_grades(
    given: Mapping[str, Iterable[Any]] | None, traits: Sequence[Trait], essays: int, *, total: bool
) -> dict[str, Vector]:
    """The grades of each trait that has enough to learn from. A total needs all the traits."""
    names, given = [trait.name for trait in traits], {} if given is None else given
    if len(set(names)) < len(names):
        raise InputError("Two traits have the same name. Give each a name of its own.")
    for name in given:
        if name not in names:
            raise InputError(f"There are grades for '{name}', which is not one of the traits.")
    learnable = {}
    for trait in traits:
        listed = given.get(trait.name, [None] * essays)
        grades = checked_grades(listed, essays, trait.scale, f" for '{trait.name}'")
        known = np.count_nonzero(~np.isnan(grades))
        if known >= limits.FEWEST_GRADES:
            learnable[trait.name] = grades
        elif total:
            raise InputError(
                f"The total needs at least {limits.FEWEST_GRADES} grades for "
                f"'{trait.name}', and has {known}. Grade that trait on more essays."
            )
    return learnable


def _number(grade: Any, scale: Scale) -> float:
    if grade is None or isinstance(grade, str):
        return scale.parse(grade) if grade and grade.strip() else np.nan
    try:
        return float(grade)
    except (TypeError, ValueError) as error:
        raise scale.refusal(str(grade)) from error
