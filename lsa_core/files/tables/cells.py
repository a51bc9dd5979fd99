"""What one cell of a table says, and the ways in which a spreadsheet spoils it."""

import re
from functools import lru_cache

from lsa_core.errors import InputError
from lsa_core.files.refusals import LINK_ONLY
from lsa_core.scale import Scale
from lsa_core.text.size import check_essay_length

_UNGRADED = {
    *("", "-", "--", "–", "—", "na", "n/a", "null", "nan", "ungraded", "needs grading"),
    *("ex", "excused", "abs", "absent", "not yet graded", "requires grading"),
}
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[A-Za-z]{3}")
_UNIT = re.compile(r"(?<=\d) ?(?:pts?\.?|points?|marks?|分)$", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?E[+-]\d\d", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(?:N/A|[¿¡]?[A-Z/0]+[?!])")
_LINK = re.compile(r"https?://\S+(?:,? https?://\S+)*")


@lru_cache(maxsize=4096)
def grade_in(cell: str, scale: Scale) -> float | None:
    """None for an ungraded essay."""
    plain = cell if scale.labels else _UNIT.sub("", cell)
    if _EXPONENT.fullmatch(plain):
        plain = f"{float(plain.replace(',', '.')):.10g}"
    try:
        return scale.parse(plain) if cell else None
    except InputError:
        # Only now, since a scale may have a label such as "NA".
        if cell.casefold() in _UNGRADED:
            return None
        if _DATE.fullmatch(plain):
            raise InputError(
                f"The grade '{cell}' is a date, which is what a spreadsheet makes of a "
                "grade such as 7/10. Type the points alone."
            ) from None
        raise scale.refusal(cell[:60]) from None


def is_on(scale: Scale, cell: str) -> bool:
    try:
        return grade_in(cell, scale) is not None
    except InputError:
        return False


def check_essay(cell: str) -> None:
    check_essay_length(cell)
    if _FORMULA_ERROR.fullmatch(cell):
        raise InputError(
            f"The essay is '{cell}', which is what a spreadsheet makes of text that starts with "
            "=, + or -. Paste the essay in again, after an apostrophe."
        )
    if is_link(cell):
        raise InputError(LINK_ONLY)


def is_link(cell: str) -> bool:
    return _LINK.fullmatch(cell) is not None


def has_lost_digits(identifier: str) -> bool:
    return _EXPONENT.fullmatch(identifier) is not None
