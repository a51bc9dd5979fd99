"""Whose ids a table's columns hold, if they hold ids at all."""

import re
from collections.abc import Mapping, Sequence

from lsa_core.files.people import Id, IdIssuer
from lsa_core.files.tables.headers import header_key

# In the order in which a student's ids are preferred for showing.
_HEADERS = {
    IdIssuer.SCHOOL: r"sis(?:user)?id|orgdefinedid|idnumber|studentid",
    IdIssuer.CANVAS: r"canvas(?:user)?id",
    IdIssuer.LOGIN: r"(?:sis)?login(?:id)?|username",
}
_CANVAS_ONLY = {"sisuserid", "sisid", "sisloginid", "nincorrect", "itemtype"}
# A form or a spreadsheet heads its own count of the rows like this.
_MAY_COUNT = re.compile(r"id|no|nr|number|row|")
_NUMBERS_WORK = re.compile(r"(?:essay|text|response|submission)id")
# Moodle's "Participant 2001", in any language.
_PARTICIPANT = re.compile(r"[^\d,]+ (\d+)")
# Responses get deleted, so a count has gaps, but it stays near the number of rows.
_COUNTS_UP_TO, _COUNT_PER_ROW = 99, 2


def id_sources(
    header: Sequence[str], rows: Sequence[Sequence[str]], chosen: int | None
) -> dict[int, IdIssuer]:
    """By column. `chosen` is the one that is read as the id."""
    keys = list(map(header_key, header))
    sources = {
        index: source
        for source, pattern in _HEADERS.items()
        for index, key in enumerate(keys)
        if re.fullmatch(pattern, key)
    }
    if chosen is None or chosen in sources:
        return sources
    key, cells = keys[chosen], [row[chosen] for row in rows if chosen < len(row) and row[chosen]]
    if key == "id" and (_CANVAS_ONLY & {*keys} or keys[:3] == ["student", "id", "section"]):
        return sources | {chosen: IdIssuer.CANVAS}
    if cells and all(map(_PARTICIPANT.fullmatch, cells)) and not key.startswith("student"):
        return sources | {chosen: IdIssuer.MOODLE}
    if _NUMBERS_WORK.fullmatch(key) or (_MAY_COUNT.fullmatch(key) and are_a_count(cells)):
        return sources | {chosen: IdIssuer.COUNTER}
    return {chosen: IdIssuer.SCHOOL} | sources


def ids_in(row: Sequence[str], sources: Mapping[int, IdIssuer]) -> tuple[Id, ...]:
    found = []
    for index, source in sources.items():
        # Brightspace writes "#007".
        cell = row[index].strip().removeprefix("#") if index < len(row) else ""
        if cell:
            found.append(Id(source, cell.rpartition(" ")[2] if source is IdIssuer.MOODLE else cell))
    return tuple(found)


def are_a_count(cells: Sequence[str]) -> bool:
    highest = max(_COUNTS_UP_TO, _COUNT_PER_ROW * len(cells))
    return all(re.fullmatch(r"0|[1-9][0-9]{0,6}", cell) and int(cell) <= highest for cell in cells)
