"""The course's gradebook: each student's progress as a row, with a column for each assignment."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from grading.models import Course, Student, User
from grading.services.marks.teaching import progress
from grading.services.marks.teaching.progress import SetWork, StudentProgress
from lsa_core.files.tables.spreadsheets import Cell


class WorkStatus(StrEnum):
    """Where one student's work on one assignment stands."""

    RELEASED = "released"
    UNRELEASED = "unreleased"
    HANDED_IN = "handed_in"
    HIDDEN = "hidden"
    UNDER_REVIEW = "under_review"
    MISSING = "missing"
    EXCUSED = "excused"
    AWAITED = "awaited"


IN_WORDS = {
    WorkStatus.RELEASED: "",
    WorkStatus.UNRELEASED: "not released",
    WorkStatus.HANDED_IN: "handed in",
    WorkStatus.HIDDEN: "handed in, names hidden",
    WorkStatus.MISSING: "missing",
    WorkStatus.EXCUSED: "excused",
    WorkStatus.AWAITED: "",
}
# By name: what a list of students may be narrowed to.
FILTERS: dict[str, Callable[[SetWork], bool]] = {
    "missing": lambda entry: entry.missing,
    "late": lambda entry: entry.late,
    "unreleased": lambda entry: entry.to_release is not None,
}


def status_of(entry: SetWork) -> WorkStatus:
    if entry.excused:
        return WorkStatus.EXCUSED
    if entry.blind:
        return WorkStatus.UNDER_REVIEW
    if entry.mark:
        return WorkStatus.RELEASED
    if entry.unreleased is not None:
        return WorkStatus.UNRELEASED
    if entry.handed_in:
        return WorkStatus.HIDDEN if entry.hidden else WorkStatus.HANDED_IN
    return WorkStatus.MISSING if entry.missing else WorkStatus.AWAITED


def with_any(
    kind: str, course: Course, students: Sequence[Student], viewer: User
) -> list[StudentProgress]:
    rows = progress.of_students(course, students, viewer)
    return [row for row in rows if any(map(FILTERS[kind], row.entries))]


def table(course: Course, viewer: User, *, unreleased: bool = False) -> list[list[Cell]]:
    """Each assignment has a column of marks alone, so that it adds up, and one that explains."""
    rows = progress.for_the_record(course, viewer)
    header: list[Cell] = ["id", "name", "email"]
    listed = (
        [e.assignment for e in rows[0].entries] if rows else progress.assignments_in_order(course)
    )
    for assignment in listed:
        scale = assignment.scale
        most = "" if scale.labels else f" (out of {scale.label(scale.high)})"
        header += [f"{assignment.title}{most}", f"{assignment.title} status"]
    lines = [[*header, "average of released marks (%)"]]
    for row in rows:
        student, average = row.student, row.average
        cells = (cell for entry in row.entries for cell in _cells(entry, unreleased))
        rounded = None if average is None else round(average, 1)
        lines.append([student.external_id, student.name, student.email, *cells, rounded])
    return lines


def _cells(entry: SetWork, unreleased: bool) -> tuple[Cell, Cell]:
    value, said = entry.mark.value if entry.mark else None, IN_WORDS[status_of(entry)]
    if (newer := entry.to_release) is not None and unreleased:
        value, said = newer, IN_WORDS[WorkStatus.UNRELEASED]
    elif newer is not None and entry.mark:
        said = "a change is not released"
    status = ", ".join(filter(None, (said, "late" * entry.late)))
    if value is not None and entry.assignment.scale_labels:
        return entry.assignment.scale.label(value), status
    return value, status
