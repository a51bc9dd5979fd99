"""A grid as a header and the rows below it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.grids import Grid, check_extent
from lsa_core.files.tables.headers import Role, find_header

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
        at = find_header(grid.rows)
        top = [] if at is None else [_cell(cell) for cell in grid.rows[at]]
        width = len(top) or max(map(len, grid.rows))
        check_extent(len(grid.rows), len(grid.rows) * width)
        header = [(top[i] if top else "") or f"Column {_letters(i)}" for i in range(width)]
        rows, numbers, overfull = [], [], []
        start = 0 if at is None else at + 1
        for number, cells in enumerate(grid.rows[start:], start + 1):
            row = [_cell(cell) for cell in cells]
            if any(row) and row != top:
                rows.append(row[:width] + [""] * (width - len(row)))
                numbers.append(number)
                if any(row[width:]):
                    overfull.append(number)
        return cls(name, header, rows, numbers, overfull)

    def place(self, number: int) -> str:
        return f"{self.name}, row {number}"


def tables_to_read(tables: Sequence[Table]) -> list[Table]:
    """Of several sheets, those that look most like essays and grades; not notes or summaries."""

    def likeness(table: Table) -> tuple[bool, bool]:
        roles = guess_columns(table.header, table.rows).columns.keys()
        named = bool(roles & {Role.ID, Role.NAME, Role.LAST_NAME, Role.EMAIL})
        essays = bool(roles & {Role.ESSAY, Role.FILE})
        telling = bool(table.rows) and sum([essays, named, Role.GRADE in roles]) > 1
        return telling, bool(table.rows) and essays

    ranks = [likeness(table) for table in tables]
    return [
        table
        for table, rank in zip(tables, ranks, strict=True)
        if rank == max(ranks) or (rank[1] and Role.ESSAY in guess_columns(table.header, []).columns)
    ]


def _cell(text: str) -> str:
    text = printable(text)
    quoted = _QUOTED_FOR_EXCEL.fullmatch(text) if len(text) < 40 else None
    return (quoted[1] or quoted[2] or "") if quoted else text


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
