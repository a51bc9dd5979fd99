"""A class list: a table with a header, a platform's gradebook, or one student to a line."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass

from lsa_core.errors import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.names import name_key, plain_words, without_direction_controls
from lsa_core.files.people import Id, IdIssuer, Person
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.grids import Grid, read_grids
from lsa_core.files.tables.headers import ColumnRole, header_key, meaning
from lsa_core.files.tables.ids import are_a_count, id_sources, ids_in
from lsa_core.files.tables.rows import is_gradebook_furniture, is_summary, student_name
from lsa_core.files.tables.table import Table

LONGEST_FIELD = 200
_WHO = {
    ColumnRole.NAME,
    ColumnRole.FIRST_NAME,
    ColumnRole.LAST_NAME,
    ColumnRole.ID,
    ColumnRole.EMAIL,
}
_BULLET = re.compile(r"^(?:\d{1,3}[.)]|[-*•])\s+")
_LEADING_NUMBER = re.compile(r"(\d+)[,\s]+(?=\D)")
_NUMBERED_NAME = re.compile(r"\d{1,3}[.)]? \D+")
_ADDRESS = re.compile(r"[^\s<>,;]+@[^\s<>,;]+>?")
_USERNAME = re.compile(r"[a-z][a-z._-]+")
_GROUP_HEADER = re.compile(r"(?:group|team)(?:s|name)?|gruppen?|groupes?|grupos?|groep(?:en)?")


@dataclass(frozen=True)
class Listed:
    """`groups` hand in their work together."""

    row: int
    person: Person
    groups: tuple[str, ...] = ()


def read_class_list(name: str, data: bytes) -> list[Listed]:
    """The students in their order. Only an id or an email shows that two rows are one student."""
    grids = read_grids(name, data)
    headed = [rows for grid in grids if (rows := list(_by_header(grid)))]
    listed: dict[object, Listed] = {}
    for line in [row for rows in headed for row in rows] if headed else _by_line(grids[0]):
        person = line.person
        if (
            max(map(len, (person.name, person.email, *(i.value for i in person.ids))))
            > LONGEST_FIELD
        ):
            raise InputError(f"{name}, row {line.row}: This is too long to be a name or an id.")
        by_email = person.email and (person.email.casefold(), name_key(person.name))
        first = listed.setdefault(person.id.casefold() or by_email or len(listed), line)
        if name_key(first.person.name) != name_key(person.name):
            raise InputError(
                f"{name}, rows {first.row} and {line.row}: {first.person} and {person} "
                f"both have the id '{person.id}'. Correct one of them."
            )
    if not listed:
        raise InputError(f"{name}: There is a header, but no student below it.")
    return list(listed.values())


def read_pasted(text: str) -> list[Listed]:
    # A mail program's "Doe, Jane" <jane@example.org> is not a quoted cell of a table.
    plain = re.sub(r'"([^"\n]{1,200})"(?= ?<)', r"\1", text)
    return read_class_list("The list", BOM_UTF8 + plain.encode(errors="replace"))


def _by_header(grid: Grid) -> Iterator[Listed]:
    table = Table.of("", grid)
    columns = guess_columns(table.header, table.rows).columns
    if not _WHO & columns.keys():
        return
    sources = id_sources(table.header, table.rows, columns.get(ColumnRole.ID))
    # A class list's own numbering is all that some schools have. It never outranks a name.
    sources = {
        index: IdIssuer.SCHOOL if source is IdIssuer.COUNTER else source
        for index, source in sources.items()
        if source is not IdIssuer.MOODLE and (source is not IdIssuer.COUNTER or len(sources) == 1)
    }
    grouped = [
        i for i, cell in enumerate(table.header) if _GROUP_HEADER.fullmatch(header_key(cell))
    ]
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = {role: row[index] for role, index in columns.items()}
        if number in table.overfull:
            raise InputError(
                f"Row {number} has more cells than the header. "
                "Put quotation marks around a name that has a comma in it."
            )
        email = cells.pop(ColumnRole.EMAIL, "")
        name = without_direction_controls(student_name(cells))
        person = Person(name, ids_in(row, sources), email)
        groups = (group.strip() for index in grouped for group in row[index].split(","))
        is_student = not (is_gradebook_furniture(row) or is_summary(row, cells))
        if is_student and plain_words(str(person)):
            yield Listed(number, person, tuple(filter(None, groups)))


def _by_line(grid: Grid) -> Iterator[Listed]:
    delimiter = grid.layout.delimiter if grid.layout else "\t"
    joint = {",": ", ", ";": "; "}.get(delimiter, "\t")
    entries = [
        (number, _BULLET.sub("", entry.strip(" ,;")))
        for number, row in enumerate(grid.rows, 1)
        if not _is_header(row)
        for entry in _entries(without_direction_controls(printable(joint.join(row))))
    ]
    leading = [found[1] for _, entry in entries if (found := _LEADING_NUMBER.match(entry))]
    counted = are_a_count(leading)
    for number, entry in entries:
        count = _LEADING_NUMBER.match(entry) if counted else None
        if plain_words(entry):
            yield Listed(number, _person(entry[count.end() :] if count else entry))


def _is_header(row: list[str]) -> bool:
    """Mark is a student, though the word also heads a column of grades."""
    roles = [meaning(cell) for cell in row if cell.strip()]
    return all(roles) and any(role and role[0] in _WHO for role in roles)


def _entries(line: str) -> list[str]:
    """A mail program puts many people on one line, each ending in their address."""
    ends = [found.end() for found in _ADDRESS.finditer(line)]
    if len(ends) > 1 and "\t" not in line:
        return [line[start:end] for start, end in zip([0, *ends], [*ends[:-1], None], strict=False)]
    if all(map(_NUMBERED_NAME.fullmatch, parts := re.split(r"[,;]\s*(?=\d)", line))):
        return parts
    # "Garcia Lopez, Ana Sofia" is one name, so with commas it takes three to make a list.
    for separator, fewest in ((";", 2), (",", 3)):
        parts = [part for part in line.split(separator) if part.strip()]
        if len(parts) >= fewest and all(_is_whole_name(part) for part in parts):
            return parts
    return [line]


def _is_whole_name(text: str) -> bool:
    return len(text.split()) > 1 and not re.search(r"[\d@]", text)


def _person(entry: str) -> Person:
    """An address has an @, and an id has a digit, or is a cell in small letters after a name."""
    first, *cells = (cell.strip() for cell in re.split(r"[\t;]|,(?=\s*\S+$)", entry.strip(" ,;")))
    logins = [cell for cell in cells if _USERNAME.fullmatch(cell) and not first.islower()]
    logins = logins[-1:] if len(cells) > 1 or len(first.split()) > 1 else []
    words = re.sub(r'[<>();|"]', " ", entry).replace(",", ", ").split()
    emails = [word for word in words if "@" in word]
    numbers = [word for word in words if word not in emails and re.search(r"\d", word)]
    name = " ".join(word for word in words if word not in emails + numbers + logins).strip(" ,")
    values = [max(numbers, key=len).strip(",")] if numbers else []
    ids = (*(Id(IdIssuer.SCHOOL, v) for v in values), *(Id(IdIssuer.LOGIN, v) for v in logins))
    return Person(name, ids, next(iter(emails), "").strip(","))
