"""A learning platform's own gradebook file, read so that one column can be filled."""

import csv
import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import StringIO

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.people import Id, IdIssuer
from lsa_core.files.tables.grids import TextLayout, read_grids
from lsa_core.files.tables.ids import id_sources, ids_in

Rows = list[list[str]]

_NUMBER = r"\d[\d.,]*"
# A date and time in any language, or a dash for none.
_MOODLE_TIME = re.compile(r"-|(?=.*\d{4}).*\d[:.h]\d\d.*")
# Blackboard's words for an attempt that has no grade yet, and Moodle's dash.
_NO_GRADE = {"", "-", "needs grading", "needs marking", "in progress"}
# Canvas drops such a column on import, but finds an assignment by the id in its title.
_CANVAS_DROPS = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: float | None


@dataclass(frozen=True)
class GradebookRow:
    row: int
    name: str
    ids: tuple[Id, ...]


@dataclass(frozen=True)
class Gradebook:
    platform: str
    rows: Rows
    layout: TextLayout
    columns: list[Column]
    lines: list[GradebookRow]
    decimal_mark: str = "."
    comment_column: int | None = None

    @property
    def excused_mark(self) -> str:
        return "EX" if self.platform == "Canvas" else ""

    def grade_in(self, line: GradebookRow, column: Column) -> str:
        """The grade that the file has already, or nothing."""
        cell = _cell(self.rows[line.row], column.index)
        return "" if cell.casefold() in _NO_GRADE else cell

    def written(self, points: float) -> str:
        if self.platform == "Canvas":
            # Under a grading scheme, which the file does not show, Canvas takes a bare 4 for the
            # grade named "4". A number with a sign is always points, but needs a decimal point.
            return f"{round(points, 2):+.10g}"
        return f"{round(points, 2):.10g}".replace(".", self.decimal_mark)

    def filled(
        self, column: Column, grades: Mapping[int, str], comments: Mapping[int, str]
    ) -> bytes:
        """The file as it came, but for these rows' grades, and comments where there are none."""
        rows = [list(row) for row in self.rows]
        for row, grade in grades.items():
            rows[row] += [""] * (len(rows[0]) - len(rows[row]))
            rows[row][column.index] = grade
            at = self.comment_column
            if at is not None and comments.get(row) and not rows[row][at].strip():
                # Moodle takes a comment as HTML.
                rows[row][at] = f"<p>{html.escape(comments[row])}</p>".replace("\n", "<br>")
        if self.platform == "Canvas":
            rows[0][column.index] = _CANVAS_DROPS.sub(r"\1-\2", rows[0][column.index])
        layout, output = self.layout, StringIO()
        csv.writer(
            output,
            delimiter=layout.delimiter,
            lineterminator=layout.line_end,
            quoting=csv.QUOTE_ALL if layout.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        text = layout.preamble + output.getvalue()
        return layout.bom + text.encode(layout.encoding, "xmlcharrefreplace")


def read_gradebook(name: str, data: bytes) -> Gradebook:
    grid = read_grids(name, data)[0]
    if grid.layout is None:
        raise InputError(
            f"{printable(name)} has been saved as a workbook, which platforms do not take back. "
            "Use the file just as the platform exported it."
        )
    readers: tuple[Callable[[Rows, TextLayout], Gradebook | None], ...]
    readers = (_brightspace, _blackboard, _canvas, _moodle)
    book = next(filter(None, (read(grid.rows, grid.layout) for read in readers)), None)
    if book is None:
        raise InputError(
            f"{printable(name)} is not a gradebook from Canvas, Blackboard or Brightspace, nor a "
            "grading worksheet from Moodle. Export one there, and use it unchanged."
        )
    if not book.columns:
        raise InputError(
            f"This {book.platform} file has no column that takes points. "
            "Make the assignment there, graded in points, and export the file again."
        )
    if not book.lines:
        raise InputError(f"This {book.platform} file lists no students.")
    return book


def _canvas(rows: Rows, layout: TextLayout) -> Gradebook | None:
    header = [title.strip() for title in rows[0]]
    # The name comes before the id, in one column or two.
    if "ID" not in header[1:3]:
        return None
    id_at = header.index("ID", 1)
    special = [row for row in rows[1:4] if not _cell(row, id_at)]
    possible = next((row for row in special if _cell(row, 0)), [])
    columns = [
        Column(index, titled[1], _number(_cell(possible, index)))
        for index, title in enumerate(header)
        if (titled := re.fullmatch(r"(.*)\s\(\d+\)", title, re.DOTALL))
        and not _cell(possible, index).startswith("(")
    ]
    if not columns and "Section" not in header:
        return None
    ids = {id_at: IdIssuer.CANVAS} | id_sources(header, [], None)
    lines = [line for line in _lines(rows, list(range(id_at)), ids) if _cell(rows[line.row], id_at)]
    return Gradebook("Canvas", rows, layout, columns, lines)


def _blackboard(rows: Rows, layout: TextLayout) -> Gradebook | None:
    header = [title.strip() for title in rows[0]]
    graded = {
        index: titled
        for index, title in enumerate(header)
        if (titled := re.fullmatch(r"(.*?)\s*\[[^\[\]:]*:([^\[\]]*)\]\s*\|\d+", title))
    }
    if not graded:
        return None
    # "Up to" marks a calculated total. A column shown as letters or percentages takes no points.
    columns = [
        Column(index, titled[1], _number(points[1]))
        for index, titled in graded.items()
        if (points := re.match(rf"\s*({_NUMBER})", titled[2]))
        and not re.search("Percent|Letter|Text|Complete", titled[2])
    ]
    # Where the headers are translated, these columns still come first, in this order.
    names = _indices(header, "First Name", "Last Name") or [1, 0]
    ids = id_sources(header, [], None) or {2: IdIssuer.LOGIN}
    mark = _decimal_mark([_cell(row, column.index) for row in rows[1:] for column in columns])
    return Gradebook("Blackboard", rows, layout, columns, _lines(rows, names, ids), mark)


def _brightspace(rows: Rows, layout: TextLayout) -> Gradebook | None:
    header = [title.strip() for title in rows[0]]
    if "End-of-Line Indicator" not in header:
        return None
    columns = []
    for index, title in enumerate(header):
        if titled := re.fullmatch(r"(.*) Points Grade(\s*<.*>)?", title):
            maximum = re.search(rf"MaxPoints:({_NUMBER})", title)
            columns.append(Column(index, titled[1], maximum and _number(maximum[1])))
    names = _indices(header, "First Name", "Last Name")
    ids = id_sources(header, [], None) | dict.fromkeys(_indices(header, "Email"), IdIssuer.LOGIN)
    lines = _lines(rows, names, ids)
    return Gradebook("Brightspace", rows, layout, columns, lines)


def _moodle(rows: Rows, layout: TextLayout) -> Gradebook | None:
    """Its headers are translated, so its columns are known by what they hold."""
    header = [title.strip() for title in rows[0]]
    body = {number: row for number, row in enumerate(rows) if number and _cell(row, 0)}
    participants = {at: re.fullmatch(r"\D+?(\d+)", _cell(row, 0)) for at, row in body.items()}

    def held(index: int) -> set[str]:
        return {_cell(row, index) for row in body.values()}

    # "Last modified (grade)". Other headers have brackets too, as an ID number's may.
    modified = [
        index
        for index, title in enumerate(header)
        if re.search(r"[(（].+[)）]", title) and all(map(_MOODLE_TIME.fullmatch, held(index)))
    ]
    if not body or not all(participants.values()) or not modified:
        return None
    # The maximum is the same in every row, and follows the grade.
    maxima = [
        (index, min(held(index)))
        for index in range(2, modified[0])
        if len(held(index)) == 1 and re.fullmatch(_NUMBER, min(held(index)))
    ][-1:]
    columns = [Column(index - 1, header[index - 1], _number(most)) for index, most in maxima]
    emails = [index for index in range(modified[0]) if all("@" in cell for cell in held(index))]
    others = id_sources(header, [], None) | dict.fromkeys(emails, IdIssuer.LOGIN)
    # With blind marking there is no name: the second column is then the status.
    named = header[1] != "Status" and (len(body) == 1 or len(held(1)) * 2 > len(body))
    lines = [
        GradebookRow(
            at, _cell(row, 1) * named, (Id(IdIssuer.MOODLE, found[1]), *ids_in(row, others))
        )
        for at, row in body.items()
        if (found := participants[at])
    ]
    mark = _decimal_mark([most for _, most in maxima])
    after_dates = range(modified[-1] + 1, len(header))
    comments = _indices(header, "Feedback comments") or (
        after_dates if len(after_dates) == 1 else []
    )
    return Gradebook("Moodle", rows, layout, columns, lines, mark, next(iter(comments), None))


def _lines(rows: Rows, names: list[int], ids: Mapping[int, IdIssuer]) -> list[GradebookRow]:
    lines = (
        GradebookRow(
            number,
            " ".join(_cell(row, index) for index in names).strip(),
            ids_in(row, ids),
        )
        for number, row in enumerate(rows[1:], start=1)
    )
    return [line for line in lines if line.ids]


def _indices(header: list[str], *titles: str) -> list[int]:
    return [header.index(title) for title in titles if title in header]


def _cell(row: list[str], index: int) -> str:
    return row[index].strip() if index < len(row) else ""


def _number(cell: str) -> float | None:
    """Platforms write at most two decimals, so a mark before three digits is for thousands."""
    plain = re.sub(r"[.,\s](?=\d{3}(?!\d))", "", cell).replace(",", ".")
    return float(plain) if re.fullmatch(r"\d+(\.\d+)?", plain) else None


def _decimal_mark(cells: list[str]) -> str:
    return "," if any(re.fullmatch(r"[\d.]*\d,\d\d?", cell) for cell in cells) else "."
