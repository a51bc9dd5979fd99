"""A grid's rows as essays and grades."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from lsa_core.errors import InputError
from lsa_core.files.columns import Columns, Role, find_header, guess_columns, trait_role
from lsa_core.files.documents import check_essay_length
from lsa_core.files.found import Batch, FoundEssay, Problem
from lsa_core.files.grids import Grid, check_extent
from lsa_core.files.paragraphs import printable
from lsa_core.scoring.scale import Scale, Trait

_UNGRADED = {"", "-", "--", "–", "—", "na", "n/a", "null", "nan", "ex", "needs grading", "ungraded"}
_YES = {"yes", "y", "true", "1", "late", "x"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[A-Za-z]{3}")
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
    return [table for table, rank in zip(tables, ranks, strict=True) if rank == max(ranks)]


def read_rows(
    table: Table, columns: Columns, scale: Scale | None, traits: Sequence[Trait] = ()
) -> Batch:
    """With no scale, grades are not read."""
    batch, overfull = Batch(), set(table.overfull)
    for position, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True), 1):
        cells = {role: row[index] for role, index in columns.items()}
        if is_gradebook_furniture(row):
            continue
        identifier = student_id(cells) or student_name(cells) or str(position)
        try:
            if number in overfull:
                raise InputError(
                    "It has more cells than the header. Put quotation marks around any cell "
                    "that has a comma or semicolon in it, or save it from a spreadsheet."
                )
            batch.essays.append(_essay(cells, identifier, table.place(number), scale, traits))
        except InputError as refusal:
            batch.problems.append(Problem(table.place(number), str(refusal), identifier))
    return batch


def is_gradebook_furniture(row: Sequence[str]) -> bool:
    """Canvas keeps two rows of settings above its students."""
    return row[0] == "Points Possible" or set(row) == {"", "Manual Posting"}


def student_id(cells: dict[str, str]) -> str:
    # Brightspace writes "#007", and Moodle "Participant 2001".
    return re.sub(r"^(?:#|Participant )(?=\S)", "", cells.get(Role.ID, "")) or cells.get(
        Role.EMAIL, ""
    )


def student_name(cells: dict[str, str]) -> str:
    parts = f"{cells.get(Role.FIRST_NAME, '')} {cells.get(Role.LAST_NAME, '')}"
    return " ".join((cells.get(Role.NAME) or parts).split())


def _essay(
    cells: dict[str, str],
    identifier: str,
    place: str,
    scale: Scale | None,
    traits: Sequence[Trait],
) -> FoundEssay:
    text, file = cells.get(Role.ESSAY, ""), cells.get(Role.FILE, "")
    check_essay_length(text)
    if Role.ESSAY in cells and not text and not file:
        raise InputError("The essay is blank. Fill it in, or leave this row out.")
    trait_grades = {
        trait.name: _grade(cells.get(trait_role(trait.name), ""), trait.scale, f"{trait.name}: ")
        for trait in traits
    }
    return FoundEssay(
        id=identifier,
        name=student_name(cells),
        text=text,
        place=place,
        grade=_grade(cells.get(Role.GRADE, ""), scale),
        second_grade=_grade(cells.get(Role.SECOND_GRADE, ""), scale, "Second grade: "),
        traits={name: grade for name, grade in trait_grades.items() if grade is not None},
        email=cells.get(Role.EMAIL, ""),
        group=cells.get(Role.GROUP, ""),
        late=cells.get(Role.LATE, "").casefold() in _YES,
        attempt=cells[Role.ATTEMPT].zfill(4) if cells.get(Role.ATTEMPT) else "",
        files=(file,) if file and not text else (),
        anonymous=not student_id(cells),
    )


@lru_cache(maxsize=4096)
def _grade(cell: str, scale: Scale | None, which: str = "") -> float | None:
    if scale is None:
        return None
    try:
        return scale.parse(cell) if cell else None
    except InputError as refusal:
        # Only now, since a scale may have a label such as "NA".
        if cell.casefold() in _UNGRADED:
            return None
        if _DATE.fullmatch(cell):
            raise InputError(
                f"{which}The grade '{cell}' is a date, which is what a spreadsheet makes of a "
                "grade such as 7/10. Type the points alone."
            ) from None
        raise InputError(f"{which}{str(refusal).replace(cell, cell[:60])}") from None


def _cell(text: str) -> str:
    text = printable(text)
    quoted = _QUOTED_FOR_EXCEL.fullmatch(text) if len(text) < 40 else None
    return (quoted[1] or quoted[2] or "") if quoted else text


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
