"""Which of several columns holds the grades, judged by their cells as well as their headers."""

import re
from collections.abc import Mapping, Sequence

from lsa_core.files.names import plain_words
from lsa_core.files.tables.cells import is_on
from lsa_core.files.tables.headers import FIRST_GRADER, GRADE_WORD, ColumnRole, header_key, meaning
from lsa_core.scale import Scale

# Fewer equal cells than this may be grades that happen to agree.
FEWEST_CONSTANT = 5
# Low, so that a column of grades with many slips is still found, and its slips are reported.
LEAST_SHARE_ON_SCALE = 0.25
SCHOOL_YEARS = {str(year) for year in range(6, 13)}
# What gives away a table that the site exported, or that `lsa score` wrote.
_OWN_TABLES = ({"givenby", "scorelow", "scorehigh"}, {"held", "low", "high", "classic"})


def machine_columns(header: Sequence[str]) -> set[int]:
    """The columns that may hold a model's scores, which must not teach the next model."""
    keys = list(map(header_key, header))
    if not any(signs <= set(keys) for signs in _OWN_TABLES):
        return set()
    return {index for index, key in enumerate(keys) if key == "mark" or "score" in key}


def contenders(
    header: Sequence[str],
    sample: Sequence[Sequence[str]],
    ranks: Mapping[int, int],
    taken: set[int],
) -> list[int]:
    """Of the columns headed as grades, with their ranks, those that could be meant; best first."""
    # Beside a grade, a "score" is more likely a machine's.
    ordered = sorted(ranks, key=lambda index: (ranks[index], "score" in header_key(header[index])))
    found = [index for index in ordered if ranks[index] < FIRST_GRADER] or ordered
    if _may_be_school_years(header[found[0]], sample[found[0]]):
        found += [
            index
            for index, cell in enumerate(header)
            if index not in (*found, *taken) and sample[index] and _mentions_a_grade(cell)
        ]
    columns = [sample[index] for index in found]
    return [index for at, index in enumerate(found) if sample[index] not in columns[:at]]


def plausible(
    columns: Sequence[int], sample: Sequence[Sequence[str]], scale: Scale | None
) -> list[int]:
    """Without those that are off the scale or never vary, unless that leaves none."""
    kept = list(columns)

    def on_scale(cells: Sequence[str]) -> bool:
        fitting = sum(is_on(scale, cell) for cell in cells) if scale else len(cells)
        return fitting >= LEAST_SHARE_ON_SCALE * len(cells)

    def varies(cells: Sequence[str]) -> bool:
        return len(cells) < FEWEST_CONSTANT or len(set(cells)) > 1

    for test in (on_scale, varies):
        kept = [index for index in kept if test(sample[index])] or kept
    return kept


def _may_be_school_years(header: str, cells: Sequence[str]) -> bool:
    return header_key(header) == "grade" and bool(cells) and set(cells) <= SCHOOL_YEARS


def _mentions_a_grade(header: str) -> bool:
    if known := meaning(header):
        return known[0] is ColumnRole.GRADE
    words = plain_words(header)
    named = any(re.fullmatch(GRADE_WORD, word) for word in words)
    return named and len(words) <= 4 and not {"maximum", "max", "possible", "level"} & set(words)
