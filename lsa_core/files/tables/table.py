"""A grid as a header and the rows below it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.tables import open_edx
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.extent import check_extent
from lsa_core.files.tables.grids import Grid
from lsa_core.files.tables.headers import ColumnRole, find_header
from lsa_core.files.tables.quizzes import canvas_questions

# How a number is kept as text in a CSV that is meant for Excel.
_QUOTED_FOR_EXCEL = re.compile(r'="(.*)"|\'([\d=+@-].*)', re.DOTALL)


@dataclass(frozen=True)
class Table:
    """The rows below the header, with their numbers in the spreadsheet and no empty ones."""

    name: str
    header: list[str]
    rows: list[list[str]]
    numbers: list[int]
    # Rows with cells past the header's end, whose other cells may have shifted.
    overfull: list[int]

    @classmethod
    def of(cls, name: str, grid: Grid) -> Self:
        # Canvas's header has numbers in it, and may have no word that is known here.
        at = 0 if canvas_questions(grid.rows[0]) else find_header(grid.rows)
        top = [] if at is None else [_cell(cell) for cell in grid.rows[at]]
        width = len(top) or max(map(len, grid.rows))
        filled = sum(map(any, grid.rows))
        check_extent(filled, filled * width)
        header = [(top[i] if top else "") or f"Column {column_letters(i)}" for i in range(width)]
        rows, numbers, overfull = [], [], []
        start = 0 if at is None else at + 1
        for number, cells in enumerate(grid.rows[start:], start + 1):
            row = [_cell(cell) for cell in cells] if any(cells) else []
            if any(row) and row != top:
                rows.append(row[:width] + [""] * (width - len(row)))
                numbers.append(number)
                if any(row[width:]):
                    overfull.append(number)
        if open_edx.is_report(header) and not overfull:
            header, rows, numbers = open_edx.by_student(header, rows, numbers)
        return cls(name, header, rows, numbers, overfull)

    def place(self, number: int) -> str:
        return f"{self.name}, row {number}"


def tables_to_read(tables: Sequence[Table]) -> list[Table]:
    """Of several sheets, those that look most like essays and grades; not notes or summaries."""

    def likeness(table: Table) -> tuple[bool, bool]:
        roles = guess_columns(table.header, table.rows).columns.keys()
        named = bool(
            roles & {ColumnRole.ID, ColumnRole.NAME, ColumnRole.LAST_NAME, ColumnRole.EMAIL}
        )
        essays = bool(roles & {ColumnRole.ESSAY, ColumnRole.FILE})
        telling = bool(table.rows) and sum([essays, named, ColumnRole.GRADE in roles]) > 1
        return telling, bool(table.rows) and essays

    ranks = [likeness(table) for table in tables]
    return [
        table
        for table, rank in zip(tables, ranks, strict=True)
        if rank == max(ranks)
        or (rank[1] and ColumnRole.ESSAY in guess_columns(table.header, []).columns)
    ]


def _cell(text: str) -> str:
    # A cell that needs no tidying is not held twice.
    text = text if (tidied := printable(text)) == text else tidied
    quoted = _QUOTED_FOR_EXCEL.fullmatch(text) if len(text) < 40 else None
    return (quoted[1] or quoted[2] or "") if quoted else text


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
