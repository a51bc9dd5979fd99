"""Whose work a file is, from the name that a learning platform gave it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lsa_core.files.documents.paragraphs import Document
from lsa_core.files.people import Id, IdIssuer

_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z_]*?(?:_[^\s\dA-Z_]+)*?)_)??(?P<late>LATE_|late_)?"
    r"(?:anon_(?P<anonymous>[A-Za-z0-9]{5})|(?<=_)(?P<id>[1-9]\d*))"
    r"_(?:(?P<page>text|link)\.html|(?P<attachment>[1-9]\d\d+)_.+)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*)?")
_BLACKBOARD = re.compile(
    r"(?P<stem>.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?:(?P<month>[A-Z][a-z]{2})[a-z]*\.? (?P<day>\d\d?)"
    r"|(?P<day_first>\d\d?) (?P<month_second>[A-Z][a-z]{2})[a-z]*\.?)"
    r",? (?P<year>\d{4}) (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)(?: ?(?P<half>[AP]M))?(?: - .+)?"
)
_TEAMS = re.compile(
    r"(?:^|/)Submitted files/(?P<name>[^/]+)/(?P<task>[^/]+)/Version (?P<version>\d{1,4})/"
)
# Teams keeps each student's unsubmitted copy beside what they handed in.
TEAMS_DRAFT = re.compile(r"(?:^|/)Working files/[^/]+/[^/]+/")
_SOURCES = {
    "Canvas": IdIssuer.CANVAS,
    "Moodle": IdIssuer.MOODLE,
    "Blackboard": IdIssuer.LOGIN,
    "Brightspace": IdIssuer.BRIGHTSPACE,
}
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_RECEIPT_NAME = re.compile(r"\A[^:\n]+: *(?P<name>.*?) *\((?P<id>[^()\n]+)\) *$", re.MULTILINE)
_RECEIPT_TEXT = re.compile(
    r"^Submission Field: *\n(.*)\n\s*^Comments: *$", re.DOTALL | re.MULTILINE
)
_NO_RECEIPT_TEXT = "There is no student submission text data"
LONGEST_NAME = 400


@dataclass(frozen=True)
class Origin:
    platform: str
    id: str
    name: str = ""
    late: bool = False
    attempt: str = ""
    # A page of the platform's own, not a student's file: "text", "link" or "receipt".
    page: str = ""
    # Canvas's id for the file.
    attachment: str = ""
    # The assignment, where one download can hold several.
    task: str = ""

    @property
    def ids(self) -> tuple[Id, ...]:
        if self.platform == "Canvas" and not self.name:
            return (Id(IdIssuer.CANVAS_ANONYMOUS, self.id),)
        # Teams gives only a name.
        return (Id(_SOURCES[self.platform], self.id),) if self.platform in _SOURCES else ()


def origins(names: Sequence[str]) -> dict[str, Origin]:
    """The files that a platform named. Any other is a loose document or a table."""
    found = {name: origin for name in names if (origin := _origin(name))}
    # Teachers' own names, such as "lee_2026_101_essay.docx", can look like Canvas's. In a real
    # download, one id has one name.
    owners: dict[str, set[str]] = {}
    for origin in found.values():
        if origin.platform == "Canvas":
            owners.setdefault(origin.id, set()).add(origin.name)
    if any(len(named) > 1 for named in owners.values()):
        return {name: origin for name, origin in found.items() if origin.platform != "Canvas"}
    return found


def canvas_text(origin: Origin, page: Document) -> tuple[Origin, str]:
    """Canvas heads typed text with "Assignment: Student", which is not the essay."""
    if not page.outlined.startswith("# "):
        return origin, page.text
    heading, _, text = page.text.partition("\n\n")
    # An anonymous download stays anonymous.
    return replace(origin, name=origin.name and heading.rpartition(": ")[2]), text


def blackboard_receipt(origin: Origin, receipt: str) -> tuple[Origin, str]:
    """The student, and the HTML of anything that they typed in."""
    if student := _RECEIPT_NAME.search(receipt):
        origin = replace(origin, id=student["id"], name=student["name"])
    typed = _RECEIPT_TEXT.search(receipt)
    return origin, typed[1].strip() if typed and _NO_RECEIPT_TEXT not in typed[1] else ""


def _origin(path: str) -> Origin | None:
    if found := _TEAMS.search(path):
        name, version = found["name"], found["version"].zfill(4)
        return Origin("Teams", name, name, attempt=version, task=found["task"])
    for part in path.split("/"):
        if len(part) > LONGEST_NAME:
            continue
        if found := _MOODLE.fullmatch(part):
            return Origin("Moodle", found["id"], found["name"])
        if found := _BLACKBOARD.fullmatch(part):
            # Both the title and the username may have underscores. The receipt settles it.
            username = found["stem"].split("_", 1)[-1]
            day, time = found["time"][:10], found["time"][11:].replace("-", ":")
            page = "receipt" if found["receipt"] else ""
            return Origin("Blackboard", username, attempt=f"{day}T{time}", page=page)
        if (found := _BRIGHTSPACE.fullmatch(part)) and (time := _brightspace_time(found)):
            return Origin("Brightspace", found["id"], found["name"], attempt=time)
        if found := _CANVAS.fullmatch(part):
            identifier, name = found["id"] or found["anonymous"], found["name"] or ""
            page, attachment = found["page"] or "", found["attachment"] or ""
            return Origin("Canvas", identifier, name, bool(found["late"]), "", page, attachment)
    return None


def _brightspace_time(found: re.Match[str]) -> str | None:
    month, day = found["month"] or found["month_second"], found["day"] or found["day_first"]
    if month not in _MONTHS:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "PM" else 0)
    date = f"{found['year']}-{_MONTHS.index(month) + 1:02}-{int(day):02}"
    return f"{date}T{hour:02}:{found['minute']}:00"
