"""Which row of a table is its header, and what each column holds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from lsa_core.files.names import plain_words

HEADER_SEARCH_ROWS = 30
SAMPLE_ROWS = 200
LONGEST_HEADER = 400
PROSE_WORDS = 6


class Role(StrEnum):
    ESSAY = "essay"
    GRADE = "grade"
    SECOND_GRADE = "second_grade"
    ID = "id"
    NAME = "name"
    FIRST_NAME = "first_name"
    LAST_NAME = "last_name"
    EMAIL = "email"
    GROUP = "group"
    FILE = "file"
    LATE = "late"
    ATTEMPT = "attempt"


_GRADE = (
    r"(?:(?:score|grade|mark|point|rating)s?"
    r"|note|nota|punkte|calificacion|puntuacion|bewertung|cijfer|分数|成绩)"
)
_GRADER = r"(?:rater|grader|marker|reader|scorer)"
_ESSAY = (
    r"(?:essay|text|response|answer|submission|writing"
    r"|aufsatz|antwort|texte|reponse|redaction|ensayo|texto|respuesta|作文)s?"
)
_SECOND = r"(?:second|2nd|2|other|two)"
# Headers are matched in lower case with no spaces. A role's earlier patterns outrank its later.
_PATTERNS = {
    Role.SECOND_GRADE: (
        rf"{_SECOND}(?:{_GRADER}s?(?:{_GRADE})?|{_GRADE})|(?:{_GRADE}|{_GRADER})2(?:{_GRADE})?",
    ),
    Role.GRADE: (
        r"overall|"
        rf"(?:final|overall|total|essay|holistic|teachers?|resolved|human|my)?{_GRADE}(?:(?:outof|of|max)?(?:[013-9]|\d\d+)(?<![a-z]1))?",
        r"total|result|band",
        rf"(?:first|1st)(?:{_GRADE}|{_GRADER})|(?:{_GRADE}|{_GRADER}|domain)1(?:{_GRADE})?",
    ),
    Role.ESSAY: (
        rf"(?:students?|full|online|your|essay|response|answer|submission)?{_ESSAY}",
        r"body|composition",
    ),
    Role.ID: (
        r"(?:student|user|candidate|participant|pupil)?(?:id|identifier|idnumber)|(?:student|candidate)(?:number|no)|matrikelnummer|学号",
        r"(?:essay|text|response|submission|sisuser|orgdefined)id",
        r"username|login|sisloginid",
    ),
    Role.NAME: (r"(?:students?|full|pupil)?name|student|pupil|author|nom|nombre|schuler|姓名",),
    Role.FIRST_NAME: (r"(?:first|given|fore)names?|first|vorname|prenom",),
    Role.LAST_NAME: (r"(?:last|family|sur)name|last|nachname|apellidos?",),
    Role.EMAIL: (r"(?:student)?e?mail(?:address)?",),
    Role.GROUP: (r"groups?|gruppe|groupe|grupo", r"section|class|period|cohort|klasse"),
    Role.FILE: (r"(?:essay)?(?:file|document|attachment)(?:name|path)?|path|datei",),
    Role.LATE: (r"(?:is|submitted)?late",),
    Role.ATTEMPT: (r"attempt(?:number|no)?",),
}
# The rank of a first grader's column among the patterns for a grade.
_FIRST = 2
_COMPILED = {role: [re.compile(pattern) for pattern in ranks] for role, ranks in _PATTERNS.items()}
# Long text that is not the student's.
_NOT_ESSAYS = re.compile(
    r"comments?|feedback|prompt|question|title|notes|remarks?|status|date|time|modified"
)

# A role, or a trait's name after "trait:", and the index of its column.
Columns = dict[str, int]


@dataclass(frozen=True)
class Guess:
    columns: Columns
    # Roles that several columns fit equally well, which a person should settle.
    rivals: dict[str, list[int]] = field(default_factory=dict)


def trait_role(name: str) -> str:
    return f"trait:{name}"


def known_headers(row: Sequence[str]) -> int:
    return sum(_meaning(cell) is not None for cell in row)


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The header's index, below any title; None if the table starts with its data."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:SAMPLE_ROWS]]
    candidates = [index for index, count in enumerate(filled) if count][:HEADER_SEARCH_ROWS]
    if not candidates:
        return None
    best = max(candidates, key=lambda index: (known_headers(rows[index]), filled[index]))
    usual = Counter(count for count in filled if count).most_common(1)[0][0]
    known = known_headers(rows[best])
    # "Class: 9B" above the table is no header, though "class" names a role.
    if known > 1 or (
        known and (filled[best] >= usual or best == candidates[0]) and not _is_data(rows[best])
    ):
        return best
    first = next(index for index in candidates if filled[index] >= usual)
    return None if _is_data(rows[first]) or usual == 1 else first


def guess_columns(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    traits: Sequence[str] = (),
    given: Columns | None = None,
) -> Guess:
    """The roles that are not `given`. Each row is as wide as the header."""
    sample = [[row[index] for row in rows[:SAMPLE_ROWS]] for index in range(len(header))]
    given, columns = given or {}, Columns()
    for trait in traits:
        named = re.compile(rf"{re.escape(_key(trait))}(?:{_GRADE})?\d*")
        fitting = [index for index, cell in enumerate(header) if named.fullmatch(_key(cell))]
        if fitting := [index for index in fitting if index not in columns.values()]:
            columns[trait_role(trait)] = min(fitting, key=lambda index: len(header[index]))
    ranked: dict[Role, list[tuple[tuple[bool, int], int]]] = {}
    for index, cell in enumerate(header):
        if index not in (*columns.values(), *given.values()) and (meaning := _meaning(cell)):
            role, rank = meaning
            if role is Role.ESSAY and _are_file_names(sample[index]):
                role = Role.FILE
            # In English, a "note" is a remark.
            if not (role is Role.GRADE and _is_prose(sample[index], 3)):
                empty = not any(row[index] for row in rows)
                ranked.setdefault(role, []).append(((empty, rank), index))
    rivals = {}
    for role, found in ranked.items():
        best = [index for rank, index in found if rank == min(found)[0]]
        if role is Role.ESSAY:
            best.sort(key=lambda index: -_distinct_length(sample[index]))
            best = [best[0], *(index for index in best[1:] if _is_prose(sample[index]))]
        if role is Role.GRADE:
            # Beside a grade, a "score" is more likely a machine's.
            best.sort(key=lambda index: "score" in _key(header[index]))
        columns[role.value] = best[0]
        if len(best) > 1 and role in (Role.ESSAY, Role.GRADE):
            rivals[role.value] = best
    # Beside "rater 1" and "rater 2", a score is their sum or verdict, and not the first grade.
    first_graders = {index for (_, rank), index in ranked.get(Role.GRADE, ()) if rank == _FIRST}
    if first_graders - {(columns | given).get(Role.GRADE)}:
        columns.pop(Role.SECOND_GRADE, None)
    _guess_from_cells(header, sample, columns, rivals)
    guessed = {role: index for role, index in columns.items() if index not in given.values()}
    return Guess(guessed | given, {role: rivals[role] for role in rivals if role not in given})


def _guess_from_cells(
    header: Sequence[str],
    sample: list[list[str]],
    columns: Columns,
    rivals: dict[str, list[int]],
) -> None:
    """A form's export heads the essays with the question, and other languages use other words."""
    free = [index for index in range(len(header)) if index not in columns.values()]
    if Role.FILE not in columns and (files := [i for i in free if _are_file_names(sample[i])]):
        columns[Role.FILE.value] = files[0]
    prose = [
        index
        for index in free
        if _is_prose(sample[index])
        and (len(header[index].split()) > 3 or not _NOT_ESSAYS.search(_key(header[index])))
    ]
    # A column headed "Essay" may hold only the essay's number or title.
    if (
        prose
        and Role.FILE not in columns
        and not (Role.ESSAY in columns and _is_prose(sample[columns[Role.ESSAY]], 3))
    ):
        prose.sort(key=lambda index: -_distinct_length(sample[index]))
        columns[Role.ESSAY.value] = prose[0]
        if len(prose) > 1:
            rivals[Role.ESSAY.value] = prose
    # Beside a column of first names, a German "Name" or a French "Nom" is the last name.
    if Role.FIRST_NAME in columns and Role.NAME in columns and Role.LAST_NAME not in columns:
        columns[Role.LAST_NAME.value] = columns.pop(Role.NAME)


def column_named(header: Sequence[str], name: str) -> int | None:
    keys: Mapping[str, int] = {_key(cell): i for i, cell in reversed(list(enumerate(header)))}
    return keys.get(_key(name))


def _meaning(cell: str) -> tuple[Role, int] | None:
    if len(cell) > 60:
        return None
    key = _key(re.sub(r"\(.*\)|\[.*\]|/\s*\d[\d.,]*|\d+\s*[-–]\s*\d+", "", cell))
    for role, patterns in _COMPILED.items():
        for rank, pattern in enumerate(patterns):
            if pattern.fullmatch(key):
                return role, rank
    return None


def _key(header: str) -> str:
    return "".join(plain_words(header))


def _is_data(row: Sequence[str]) -> bool:
    return any(
        len(cell) > LONGEST_HEADER or re.fullmatch(r"[\d.,/% ]+", cell.strip()) for cell in row
    )


def _is_prose(cells: Sequence[str], words: int = PROSE_WORDS) -> bool:
    filled = [cell for cell in cells if cell]
    distinct = set(filled)
    # Chinese and Japanese have no spaces to count.
    long = sum(len(cell.split()) >= words or len(cell.encode()) > 12 * words for cell in distinct)
    return 2 * long > len(distinct) and (len(distinct) > 1 or len(filled) == 1)


def _are_file_names(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    named = sum(
        bool(re.fullmatch(r".{1,200}\.(?:txt|md|docx?|odt|rtf|pdf|html?)", cell, re.I))
        for cell in filled
    )
    return 2 * named > len(filled)


def _distinct_length(cells: Sequence[str]) -> int:
    return sum(map(len, set(cells)))
