"""When each row of a quiz's export was handed in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from itertools import pairwise

from lsa_core.files.tables.columns import sample_of
from lsa_core.files.tables.headers import header_key
from lsa_core.files.tables.quizzes import Rows

_HANDED_IN = re.compile(r"submitted(?:at|on)?|completed|(?:completion|submission)time|timestamp")
_MOMENT = re.compile(
    r"(?P<day>.{6,40}?),?[ T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.? ?m\.?)?\s*(?P<zone>.{0,12})",
    re.IGNORECASE,
)
_NUMERIC_DAY = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})")
_OFFSET = re.compile(r"(?:UTC|GMT|Z)?(?:([+-])([01]?\d):?([0-5]\d)?)?")
_WORDED_DAYS = ("%d %B %Y", "%B %d %Y", "%A %d %B %Y")


def is_moment(cell: str) -> bool:
    found = len(cell) < 80 and _MOMENT.fullmatch(cell)
    return bool(found and (_NUMERIC_DAY.fullmatch(found["day"]) or re.search(r"\d{4}", cell)))


def time_column(header: Sequence[str], rows: Rows) -> int | None:
    """In any language, a form's first column, or the second of a start and an end."""
    timed = [
        at
        for at in range(len(header))
        if (cells := [cell for cell in sample_of(rows, at) if cell != "-"])
        and 2 * sum(map(is_moment, cells)) > len(cells)
    ]
    named = [at for at in timed if _HANDED_IN.fullmatch(header_key(header[at]))]
    ends = [end for start, end in pairwise(timed) if end == start + 1]
    return next(iter(named or ends or [at for at in timed if at == 0]), None)


def moments(cells: Sequence[str]) -> list[datetime | None]:
    """None where it is not sure, as for 03/04/2026 when no other row shows which is the month.

    A time has a zone only if its cell gives one.
    """
    matches = [_MOMENT.fullmatch(cell) if len(cell) < 80 else None for cell in cells]
    days = [day for found in matches if found and (day := _NUMERIC_DAY.fullmatch(found["day"]))]
    day_first = any(12 < int(day[1]) <= 31 or "." in day[0] for day in days)
    month_first = any(int(day[2]) > 12 for day in days)
    orders = {(True, False): "%d %m ", (False, True): "%m %d "}
    order = orders.get((day_first, month_first))
    layouts = [*([f"{order}%Y", f"{order}%y"] if order else []), "%Y %m %d", *_WORDED_DAYS]
    return [found and _moment(found, layouts) for found in matches]


def _moment(found: re.Match[str], layouts: Sequence[str]) -> datetime | None:
    offset = _OFFSET.fullmatch(found["zone"])
    if offset is None:
        return None
    ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
    zone = timezone(-ahead if offset[1] == "-" else ahead) if ahead else UTC
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    for layout in layouts:
        with suppress(ValueError):
            day = datetime.strptime(" ".join(re.split(r"[-/., ]+", found["day"])), layout)
            moment = day.replace(hour=hour, minute=int(found["minute"]))
            moment = moment.replace(second=int(found["second"] or 0))
            if 1970 < moment.year < 9000:
                return moment.replace(tzinfo=zone if found["zone"] else None)
    return None
