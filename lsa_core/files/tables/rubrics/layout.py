"""Which way round a pasted rubric is, and which of its rows and columns are the rubric."""

import re
from dataclasses import dataclass
from statistics import fmean

from lsa_core.errors import InputError
from lsa_core.files.tables.rubrics import headings
from lsa_core.files.tables.rubrics.pasted import Rows, rectangle

ROWS_ABOVE_HEADINGS = 6
# How surely a cell heads a level: by a usual name, by bare points, or by points and any name.
BY_NAME, BY_POINTS, BY_NAMED_POINTS = 1.0, 0.9, 0.6
LIKELY = 0.5


def _words(text: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{text})\W*", re.IGNORECASE | re.DOTALL)


_OF_CRITERIA = _words(r"criteri\w+|categor\w+|traits?|dimensions?|skills?|aspects?|elements?")
_OF_LEVELS = _words(r"(?:performance )?(?:levels?|ratings?|scores?|grades?|bands?|points?|pts)")
_OF_WEIGHTS = _words(r"weight\w*(?: ?\(?%)?|%|percent\w*|multiplier|% of (?:total|grade|mark)")
_OF_POINTS = _words(
    r"(?:max\w*\.? |possible |total )?(?:points|pts|marks?|score)(?: possible| available)?"
    r"|out of|max\w*|value|worth|total"
)
_NOT_A_LEVEL = _words(
    r"(?:teacher\S* |your |student\S* )?(?:comments?|feedback|notes?|score|grade|mark)"
    r"|(?:points |marks )?(?:earned|awarded)|ratings?|descriptions?|self[- ]?\w*"
)
_NOT_A_CRITERION = _words(
    r"(?:(?:grand|sub|overall|final)[- ]?)?totals?(?: (?:points?|pts|score|marks?|possible))*"
    r"(?:[^a-z]|out of|points?|pts|marks?)*"
    r"|(?:final|overall) (?:grade|score|mark)[^a-z]*|(?:teacher\S* |additional )?comments?(?::.*)?"
    r"|(?:student(?:\S* name)?|name|date|class|period|teacher)(?::.*|_+)"
)
_ROW_NUMBERS = re.compile(r"#|no\.?", re.IGNORECASE)


@dataclass(frozen=True)
class RubricLayout:
    """Criteria down the side. `header` is as wide as the rows, and may be all empty."""

    header: list[str]
    rows: Rows
    # Columns, by their place.
    levels: list[int]
    weights: int | None
    points: int | None


def layout_of(table: Rows) -> RubricLayout:
    table = _with_corner(_without_margins(table))
    if _levels_run_down(table):
        table = _without_margins([list(column) for column in zip(*table, strict=True)])
    header, rows = _split(_without_categories(table))
    columns = range(1, len(header))
    return RubricLayout(
        header,
        rows,
        levels=[at for at in columns if header[at] and not _is_aside(header[at])],
        weights=next((at for at in columns if _OF_WEIGHTS.fullmatch(header[at])), None),
        points=next((at for at in columns if _OF_POINTS.fullmatch(header[at])), None),
    )


def has_own_points(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) > 1 and all(map(headings.points_in, filled))


def _without_margins(table: Rows) -> Rows:
    """Without titles above it, totals, lines for a name or comments, and numbers for its rows."""
    rows = [row for row in table if not _NOT_A_CRITERION.fullmatch(next(filter(None, row), ""))]
    while rows and sum(map(bool, rows[0])) < 2:
        rows = rows[1:]
    rows = rectangle(rows)
    if rows and _ROW_NUMBERS.fullmatch(rows[0][0]):
        rows = rectangle([row[1:] for row in rows])
    if not rows or len(rows[0]) < 2:
        raise InputError(
            "That is not a table. In your document or spreadsheet, select the whole rubric, with "
            "its headings, copy it, and paste it here. In a list, put each criterion's name on a "
            "line, and under it each level with its points, as in 'Score 3: The claim is clear'."
        )
    return rows


def _with_corner(table: Rows) -> Rows:
    """With its corner at the top left. An empty one is easily lost in the copying."""
    if _OF_CRITERIA.fullmatch(table[0][-1]) and not _is_corner(table[0][0]):
        # Laid out from right to left.
        return [row[::-1] for row in table]
    first, *others = table
    starts_with_level = _likeness_to_levels(["", *first[:2]]) >= BY_POINTS
    return [["", *first[:-1]], *others] if starts_with_level and not first[-1] else table


def _without_categories(table: Rows) -> Rows:
    """Without a first column that only groups the criteria, in repeated or merged cells."""
    header, *rows = table
    if len(header) < 4 or (header[1] and not _OF_CRITERIA.fullmatch(header[1])):
        return table
    categories = {row[0] for row in rows} - {""}
    names = {headings.criterion_in(row[1])[0].split("\n")[0] for row in rows} - {""}
    is_grouped = len(categories) < len(names) == len(rows) and all(map(headings.is_short, names))
    if is_grouped and _likeness_to_levels(header[1:]) >= LIKELY:
        return [row[1:] for row in table]
    return table


def _levels_run_down(table: Rows) -> bool:
    corner = table[0][0]
    across = max(map(_likeness_to_levels, table[:ROWS_ABOVE_HEADINGS]))
    down = _likeness_to_levels([row[0] for row in table])
    if down < LIKELY:
        return across < LIKELY and _OF_LEVELS.fullmatch(corner) is not None
    if down < BY_POINTS and _OF_CRITERIA.fullmatch(corner):
        return False
    if down != across or _OF_LEVELS.fullmatch(corner) or _OF_CRITERIA.fullmatch(corner):
        return down > across or (down == across and not _OF_CRITERIA.fullmatch(corner))
    raise InputError(
        "Both the first row and the first column look like levels. Write 'Criteria' in the top "
        "left cell if the criteria run down the side, or 'Levels' if the levels do."
    )


def _likeness_to_levels(line: list[str]) -> float:
    cells = [cell for cell in line[1:] if cell and not _OF_CRITERIA.fullmatch(cell)]
    levels = [headings.level_in(cell) for cell in cells if not _is_aside(cell)]
    points = [level.points for level in levels if level.points]
    if len(levels) < 2 or len(set(points)) < len(points):
        return 0

    def likeness(name: str, has_points: bool) -> float:
        if headings.is_usual_criterion(name):
            return 0
        if headings.rank(name) is not None:
            return BY_NAME
        return has_points * (BY_NAMED_POINTS if name else BY_POINTS)

    return round(fmean(likeness(level.name, bool(level.points)) for level in levels), 6)


def _split(table: Rows) -> tuple[list[str], Rows]:
    at = _header_row(table)
    if at is None:
        return [""] * len(table[0]), _joined(table)
    header = table[at]
    if at:
        # Names may stand above points, and a heading such as "Weight" may be two rows tall.
        above = table[at - 1]
        names_all = all(upper for upper, cell in zip(above[1:], header[1:], strict=True) if cell)
        header = [
            f"{upper}\n{cell}".strip() if names_all or not cell else cell
            for upper, cell in zip(above, header, strict=True)
        ]
    header, *rows = _joined([header, *table[at + 1 :]])
    # A long table repeats its headings on each page.
    return header, [row for row in rows if row[1:] != header[1:] or not _is_corner(row[0])]


def _header_row(table: Rows) -> int | None:
    for at, row in enumerate(table[:ROWS_ABOVE_HEADINGS]):
        following = table[at + 1 : at + 2]
        is_criterion = not _is_corner(row[0]) and all(
            has_own_points(each[1:]) for each in (row, *following)
        )
        if is_criterion or not all(headings.is_short(cell.split("\n")[0]) for cell in row[1:]):
            break
        if _likeness_to_levels(row) >= LIKELY and (
            not at or _is_corner(row[0]) or not table[0][-1]
        ):
            return at
    first = table[0]
    names_columns = all(headings.is_short(cell) and cell[-1:] != "." for cell in first[1:])
    has_points = any(map(headings.points_in, first[1:]))
    return 0 if _is_corner(first[0]) or (names_columns and not has_points) else None


def _joined(rows: Rows) -> Rows:
    """A row with no name of its own, such as a row of points, belongs to the one above."""
    joined = rows[:1]
    for row in rows[1:]:
        if row[0] and not _OF_LEVELS.fullmatch(row[0]):
            joined.append(row)
        else:
            pairs = zip(joined[-1], ["", *row[1:]], strict=True)
            joined[-1] = [f"{upper}\n{lower}".strip() for upper, lower in pairs]
    return joined


def _is_corner(cell: str) -> bool:
    return not cell or bool(_OF_CRITERIA.fullmatch(cell) or _OF_LEVELS.fullmatch(cell))


def _is_aside(heading: str) -> bool:
    return any(kind.fullmatch(heading) for kind in (_OF_WEIGHTS, _OF_POINTS, _NOT_A_LEVEL))
