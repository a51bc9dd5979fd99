"""A class list: a table with a header, a platform's gradebook, or one student to a line."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.names import name_key, plain_words
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.grids import Grid, read_grids
from lsa_core.files.tables.headers import Role, known_headers
from lsa_core.files.tables.rows import is_gradebook_furniture, is_summary, student_id, student_name
from lsa_core.files.tables.table import Table

LONGEST_FIELD = 200
_WHO = {Role.NAME, Role.FIRST_NAME, Role.LAST_NAME, Role.ID, Role.EMAIL}
_LIST_NUMBER = re.compile(r"^(?:\d{1,3}[.)]|[-*•])\s+")


@dataclass(frozen=True)
class Listed:
    name: str
    id: str = ""
    email: str = ""


def read_class_list(name: str, data: bytes) -> list[Listed]:
    """The students in their order, each once."""
    grids = read_grids(name, data)
    headed = [rows for grid in grids if (rows := list(_by_header(grid)))]
    numbered = [row for rows in headed for row in rows] if headed else _by_line(grids[0])
    listed: dict[str, tuple[int, Listed]] = {}
    for number, student in numbered:
        if max(map(len, (student.name, student.id, student.email))) > LONGEST_FIELD:
            raise InputError(f"{name}, row {number}: This is too long to be a name or an id.")
        key = (student.id or student.email).casefold() or name_key(student.name)
        first_number, first = listed.setdefault(key, (number, student))
        if name_key(first.name) != name_key(student.name):
            raise InputError(
                f"{name}, rows {first_number} and {number}: {first.name} and {student.name} "
                f"both have the id '{student.id or student.email}'. Correct one of them."
            )
    if not listed:
        raise InputError(f"{name}: There is a header, but no student below it.")
    return [student for _, student in listed.values()]


def _by_header(grid: Grid) -> Iterator[tuple[int, Listed]]:
    table = Table.of("", grid)
    columns = guess_columns(table.header, table.rows).columns
    if not _WHO & columns.keys():
        return
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = {role: row[index] for role, index in columns.items()}
        if number in table.overfull:
            raise InputError(
                f"Row {number} has more cells than the header. "
                "Put quotation marks around a name that has a comma in it."
            )
        email = cells.pop(Role.EMAIL, "")
        student = Listed(student_name(cells), student_id(cells), email)
        is_student = not (is_gradebook_furniture(row) or is_summary(row, cells))
        if is_student and plain_words(" ".join(astuple(student))):
            yield number, student


def _by_line(grid: Grid) -> Iterator[tuple[int, Listed]]:
    """With no header, an address has an @, an id has a digit, and the rest is the name."""
    for number, row in enumerate(grid.rows, 1):
        commas = grid.layout is not None and grid.layout.delimiter == ","
        line = _LIST_NUMBER.sub("", printable((", " if commas else " ").join(row)))
        words = re.sub(r"[<>();|]", " ", line).replace(",", ", ").split()
        emails = [word for word in words if "@" in word]
        ids = [word for word in words if word not in emails and re.search(r"\d", word)]
        name = " ".join(word for word in words if word not in emails + ids).strip(" ,")
        identifier, email = max(ids, key=len, default=""), next(iter(emails), "")
        student = Listed(name, identifier.strip(","), email.strip(","))
        if plain_words(line) and known_headers(row) < len(row):
            yield number, student
