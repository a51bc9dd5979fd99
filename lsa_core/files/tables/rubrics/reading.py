"""A pasted rubric as criteria, with a note of whatever had to be assumed or left out."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

from lsa_core.errors import InputError
from lsa_core.files.tables.rubrics import headings, outlines
from lsa_core.files.tables.rubrics.criteria import (
    MOST_CRITERIA,
    MOST_LEVELS,
    Cell,
    Criterion,
    is_weight,
    top_points,
)
from lsa_core.files.tables.rubrics.layout import RubricLayout, has_own_points, layout_of
from lsa_core.files.tables.rubrics.pasted import check_length, tables_in

_BARE_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_OUT_OF = re.compile(r"[_ ]*/? ?(\d{1,4}(?:[.,]\d{1,3})?) ?(?:pts?\.?|points?|marks?)?", re.I)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-/ ](?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)")


@dataclass(frozen=True)
class PastedRubric:
    """Each criterion has its best level first."""

    criteria: list[Criterion]
    notes: list[str]


def read_rubric(text: str) -> PastedRubric:
    """Of several tables, the largest is taken. A refusal names the cause."""
    check_length(text)
    notes: list[str] = []
    listed = outlines.criteria_in(text, notes)
    criteria = [_criterion(one.name, list(one.cells), one.weight) for one in listed]
    criteria = criteria or _in_a_table(text, notes)
    _check(criteria)
    return PastedRubric(criteria, list(dict.fromkeys(notes)))


def _in_a_table(text: str, notes: list[str]) -> list[Criterion]:
    tables = tables_in(text)
    if len(tables) > 1:
        notes.append("There were several tables, and only the largest was read.")
    layout = layout_of(max(tables, key=lambda rows: len(rows) * len(rows[0]), default=[]))
    rows = _criterion_rows(layout, notes)
    own = [_own_levels(row, layout, notes) for row in rows]
    shared = _shared_levels(layout, [] if all(own) else notes)
    criteria = []
    for row, cells, weight in zip(rows, own, _weights(rows, layout), strict=True):
        name, worth = headings.criterion_in(row[0])
        name, _, explanation = name.partition("\n")
        if explanation:
            notes.append("Only the first line of each criterion was kept, as its name.")
        if not cells and shared:
            cells = [replace(level, description=row[at]) for at, level in shared.items()]
        worth = weight or worth or ("" if cells and not shared else _points_column(row, layout))
        criteria.append(_criterion(name, cells, worth) if cells else _unlevelled(name, row, worth))
    return criteria


def _criterion_rows(layout: RubricLayout, notes: list[str]) -> list[list[str]]:
    """Among rows that have descriptions, one with none is a section's title."""
    described = [row for row in layout.rows if any(row[1:])]
    if described and (titles := [f"'{row[0][:60]}'" for row in layout.rows if not any(row[1:])]):
        notes.append(f"Left out, since nothing stands beside it: {', '.join(titles)}.")
    if not layout.rows:
        raise InputError("That has headings but no criteria. Copy the rows under them too.")
    return described or layout.rows


def _shared_levels(layout: RubricLayout, notes: list[str]) -> dict[int, Cell]:
    """By column."""
    if len(layout.levels) < 2:
        return {}
    if dates := [layout.header[at] for at in layout.levels if _DATE.fullmatch(layout.header[at])]:
        raise InputError(
            f"The heading '{dates[0]}' is a date, which is what a spreadsheet makes of points "
            "such as 9-10. Write it as '9 to 10', and paste it again."
        )
    levels = {at: headings.level_in(layout.header[at]) for at in layout.levels}
    lacking = [level.name for level in levels.values() if not level.points]
    if len(lacking) < len(levels):
        return _with_points(levels, notes)
    ranks = [rank for name in lacking if (rank := headings.rank(name)) is not None]
    best_first = len(ranks) < 2 or ranks[0] >= ranks[-1]
    if len(ranks) < 2 or ranks[0] == ranks[-1]:
        notes.append(
            f"The levels have no points, and their names do not say which is best. '{lacking[0]}' "
            f"was taken as the best. If it is '{lacking[-1]}', change the points."
        )
    else:
        notes.append(f"The levels had no points, so they were given {len(levels)} down to 1.")
    in_order = list(levels)[:: -1 if best_first else 1]
    return {at: replace(levels[at], points=str(n)) for n, at in enumerate(in_order, 1)}


def _with_points(levels: dict[int, Cell], notes: list[str]) -> dict[int, Cell]:
    """Among headings with points, one with none is no level, unless it is named like one."""
    kept = {}
    for at, level in levels.items():
        if not level.points and headings.rank(level.name) is None:
            notes.append(f"The column '{level.name[:60]}' has no points, so it was left out.")
            continue
        if not level.points:
            notes.append(f"The level '{level.name}' has no points. Give it some, or remove it.")
        kept[at] = level
    return kept


def _own_levels(row: list[str], layout: RubricLayout, notes: list[str]) -> list[Cell]:
    """Its levels, if its cells carry points."""
    headed = len(layout.levels) > 1
    columns = [at for at in (layout.levels if headed else range(1, len(row))) if row[at]]
    if not headed and len(columns) > 2 and _OUT_OF.fullmatch(row[columns[-1]]):
        # Canvas ends each row with its full marks, however many levels it has.
        others = filter(None, (headings.points_in(row[at]) for at in columns[:-1]))
        if top_points(headings.level_in(row[columns[-1]].strip("_/ "))) in map(top_points, others):
            columns.pop()
    if not has_own_points([row[at] for at in columns]):
        return []
    above = [headings.level_in(layout.header[at] if headed else "") for at in columns]
    counts = all(not re.search(r"[^\d\s.,–—-]", row[at]) for at in columns)
    if counts and all(level.points for level in above):
        notes.append(
            f"The numbers beside '{row[0][:60]}' were kept as descriptions, since the headings "
            "have points too. If they are its points, give that criterion its own levels."
        )
        return []
    cells = filter(None, (headings.points_in(row[at]) for at in columns))
    return [replace(c, name=c.name or level.name) for c, level in zip(cells, above, strict=True)]


def _weights(rows: list[list[str]], layout: RubricLayout) -> list[str]:
    """Bare numbers that add up to 100, or to 1, are shares of the total."""
    weights = ["" if layout.weights is None else row[layout.weights] for row in rows]
    if all(_BARE_NUMBER.fullmatch(weight) for weight in weights):
        numbers = [float(weight.replace(",", ".")) for weight in weights]
        for whole in (100, 1) if len(rows) > 1 else (100,):
            if math.isclose(sum(numbers), whole):
                return [f"{100 * number / whole:g}%" for number in numbers]
    return weights


def _points_column(row: list[str], layout: RubricLayout) -> str:
    cell = row[-1] if not any(layout.header) else row[layout.points] if layout.points else ""
    # Beside levels, a plain "Score" holds some student's marks, and not what the row is worth.
    is_earned = layout.points and layout.header[layout.points].casefold() in ("score", "mark")
    if is_earned and len(layout.levels) > 1 and "/" not in cell:
        return ""
    if found := _OUT_OF.fullmatch(cell):
        return f"{found[1]} pts"
    return cell if cell.endswith("%") and is_weight(cell) else ""


def _criterion(name: str, cells: list[Cell], worth: str) -> Criterion:
    if all(cell.points for cell in cells):
        cells = sorted(cells, key=top_points, reverse=True)
        if worth.endswith(("pts", "points", "marks")) and _amount(worth) == top_points(cells[0]):
            worth = ""
    return Criterion(name, tuple(cells), worth)


def _unlevelled(name: str, row: list[str], worth: str) -> Criterion:
    """A checklist's row, which has full marks and no levels, may be given any points up to them."""
    if not (full := _amount(worth)) or sum(bool(cell) and not is_weight(cell) for cell in row) > 3:
        raise InputError(
            f"No points or levels were found for '{name[:60]}'. Copy the row of headings too, "
            "such as 'Excellent (4)', or write the points in each cell, such as '4 pts'."
        )
    described = (cell for cell in row[1:] if not (is_weight(cell) or _OUT_OF.fullmatch(cell)))
    return Criterion(name, (Cell("", f"0–{full:g}", "\n".join(filter(None, described))),))


def _amount(worth: str) -> float:
    found = _BARE_NUMBER.match(worth)
    return float(found[0].replace(",", ".")) if found else 0


def _check(criteria: list[Criterion]) -> None:
    name, times = Counter(criterion.name.casefold() for criterion in criteria).most_common(1)[0]
    if times > 1:
        raise InputError(
            f"The criterion '{name[:60]}' has {times} rows. A rubric has one row for each "
            "criterion, with its levels side by side."
        )
    if len(criteria) > MOST_CRITERIA:
        raise InputError(f"That has {len(criteria)} criteria, and the limit is {MOST_CRITERIA}.")
    if (most := max(len(criterion.cells) for criterion in criteria)) > MOST_LEVELS:
        raise InputError(f"That has {most} levels, and the limit is {MOST_LEVELS}.")
