"""What a table's headers mean, and which of its rows holds them."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from lsa_core.files.names import plain_words

HEADER_SEARCH_ROWS = 30
SAMPLE_ROWS = 200
LONGEST_HEADER = 400


class ColumnRole(StrEnum):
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


GRADE_WORD = (
    r"(?:(?:score|grade|mark|point|rating)s?|note|nota|punkte|bewertung|cijfer|znamka"
    r"|calificacion|puntuacion|puntaje|puntos|pontuacao|pontos|classificacao|分数|成绩|得分|评分)"
)
_GRADER = r"(?:rater|grader|marker|reader|scorer)"
_ESSAY = (
    r"(?:essay|text|response|answer|submission|writing|aufsatz|antwort|texte|reponse|redaction"
    r"|ensayo|texto|respuesta|redaccion|redacao|resposta|作文(?:内容)?|正文)s?"
)
_SECOND = r"(?:second|2nd|2|other|two)"
# Headers are matched in lower case with no spaces. A role's earlier patterns outrank its later.
_PATTERNS = {
    ColumnRole.SECOND_GRADE: (
        rf"{_SECOND}(?:{_GRADER}s?{GRADE_WORD}?|{GRADE_WORD})"
        rf"|(?:{GRADE_WORD}|{_GRADER})2{GRADE_WORD}?",
    ),
    ColumnRole.GRADE: (
        rf"overall|(?:final|overall|total|essay|holistic|teachers?|resolved|human|my|作文)?"
        rf"{GRADE_WORD}(?:finale?|total|earned|awarded)?"
        r"(?:(?:outof|of|max)?(?:[013-9]|\d\d+)(?<![a-z]1))?",
        r"total|result|band|总分",
        rf"(?:first|1st)(?:{GRADE_WORD}|{_GRADER})|(?:{GRADE_WORD}|{_GRADER}|domain)1{GRADE_WORD}?",
    ),
    ColumnRole.ESSAY: (
        rf"(?:students?|full|online|your|essay|response|answer|submission)?{_ESSAY}",
        r"body|composition",
    ),
    ColumnRole.ID: (
        r"(?:student|user|candidate|participant|pupil)?(?:id|identifier|idnumber)"
        r"|(?:student|candidate)(?:number|no)|matrikelnummer|matricula|学号"
        r"|sid|idnummer|studentnummer|numerod(?:e)?(?:identification|identificacao|id|etudiant)",
        r"(?:essay|text|response|submission|sisuser|orgdefined)id",
        r"username|login|sisloginid",
    ),
    ColumnRole.NAME: (
        r"(?:students?|full|pupil)?name|student|pupil|author|nom|eleve|schuler|jmeno|(?:学生)?姓名"
        r"|(?:nombre|nome)(?:completo)?|(?:nombredel|nomedo)?(?:alum?n[oa]a?|estudi?ante)",
    ),
    ColumnRole.FIRST_NAME: (r"(?:first|given|fore)names?|first|vorname|voornaam|prenom",),
    ColumnRole.LAST_NAME: (
        r"(?:last|family|sur)name|last|nachname|achternaam|nomdefamille|cognome|apellidos?|sobrenome|prijmeni",
    ),
    ColumnRole.EMAIL: (
        r"(?:student|indirizzo|enderecode)?e?mail(?:add?ress?e?)?"
        r"|(?:direccionde)?correo(?:electronico)?|(?:adressede)?courriel|adressee?mail",
    ),
    ColumnRole.GROUP: (
        r"groups?|gruppe|groupe|grupo",
        r"section|class|period|cohort|klasse|classe?|turma|trida|班级",
    ),
    ColumnRole.FILE: (
        r"(?:essay)?(?:file|document|attachment)(?:name|path)?|path|datei|archivo|arquivo",
    ),
    ColumnRole.LATE: (r"(?:is|submitted)?late",),
    ColumnRole.ATTEMPT: (r"attempt(?:number|no)?",),
}
# The rank of a first grader's column among the patterns for a grade.
FIRST_GRADER = 2
_COMPILED = {role: [re.compile(pattern) for pattern in ranks] for role, ranks in _PATTERNS.items()}


def header_key(header: str) -> str:
    return "".join(plain_words(header))


def meaning(cell: str) -> tuple[ColumnRole, int] | None:
    """The role that a header names, and how clearly: 0 is the clearest."""
    if len(cell) > 60:
        return None
    key = header_key(re.sub(r"[(（].*[)）]|\[.*\]|/\s*\d[\d.,]*|\d+\s*[-–]\s*\d+", "", cell))
    for role, patterns in _COMPILED.items():
        for rank, pattern in enumerate(patterns):
            if pattern.fullmatch(key):
                return role, rank
    return None


def known_headers(row: Sequence[str]) -> int:
    return sum(meaning(cell) is not None for cell in row)


def column_named(header: Sequence[str], name: str) -> int | None:
    keys = list(map(header_key, header))
    return keys.index(header_key(name)) if header_key(name) in keys else None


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


def _is_data(row: Sequence[str]) -> bool:
    return any(
        len(cell) > LONGEST_HEADER or re.fullmatch(r"[\d.,/% ]+", cell.strip()) for cell in row
    )
