"""Matching a platform's gradebook to the class, and filling it with their released marks."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from grading.models import Assignment
from grading.services.exports import class_exports, gradebook_rows
from grading.services.marks import percentages
from lsa_core import InputError
from lsa_core.files import gradebooks
from lsa_core.files.gradebooks import Column, Gradebook
from lsa_core.files.roster import Evidence


@dataclass(frozen=True)
class MatchedRow:
    """A row of the file. Unless `certain`, its student was found by name or chosen by hand."""

    line: gradebooks.GradebookRow
    ours: class_exports.StudentRow | None
    certain: bool
    existing: str
    new: str


@dataclass(frozen=True)
class GradebookPlan:
    book: Gradebook
    column: Column
    matches: list[MatchedRow]
    # Students with an essay who are on no row of the file.
    absent: list[class_exports.StudentRow]

    @property
    def changes(self) -> list[MatchedRow]:
        return [match for match in self.matches if match.new]

    @property
    def unreleased(self) -> int:
        """How many rows lack a mark, or have an old one, only for want of a release."""
        return sum(1 for match in self.matches if match.ours and match.ours.unreleased)

    @property
    def needs_confirming(self) -> bool:
        return any(not match.certain for match in self.changes)


def column_for(book: Gradebook, assignment: Assignment) -> Column | None:
    """The one column with the assignment's title, or else the one whose title adds only words."""
    if book.platform == "Moodle":
        # A grading worksheet is for one assignment.
        return book.columns[0]
    ours = set(re.findall(r"\w+", assignment.title.casefold()))
    added = {}
    for column in book.columns:
        if ours <= (theirs := set(re.findall(r"\w+", column.title.casefold()))):
            added[column] = theirs - ours
    same = [column for column, words in added.items() if not words]
    found = same or [column for column, words in added.items() if "".join(words).isalpha()]
    return found[0] if ours and len(found) == 1 else None


def plan(
    assignment: Assignment,
    book: Gradebook,
    column: Column,
    maximum: float,
    *,
    replace: bool = False,
    chosen: Mapping[int, int | None] | None = None,
) -> GradebookPlan:
    """`chosen` overrides the guesses: by row of the file, a student's id or nobody."""
    ours = [line for line in class_exports.rows(assignment) if line.essay or line.excused]
    by_id = {line.student.pk: line for line in ours}
    found = _match(assignment, book, by_id)
    for row, student_id in (chosen or {}).items():
        if not found.get(row, (None, False))[1]:
            found[row] = (by_id.get(student_id or 0), False)
    rows_of = Counter(line.student for line, _ in found.values() if line)
    if doubled := [str(student) for student, rows in rows_of.items() if rows > 1]:
        raise InputError(f"{doubled[0]} is matched to two rows of the file. Choose one of them.")

    matches = []
    for line in book.lines:
        student, certain = found.get(line.row, (None, False))
        existing, new = book.grade_in(line, column), ""
        # An excusal on the platform is never replaced: only there can it be seen why.
        if student and (not existing or (replace and existing.upper() != book.excused_mark)):
            if student.excused:
                new = book.excused_mark
            elif student.released:
                points = maximum * percentages.of(assignment, student.released.value) / 100
                new = book.written(points)
        matches.append(MatchedRow(line, student, certain, existing, new))
    return GradebookPlan(
        book, column, matches, [line for line in ours if line.student not in rows_of]
    )


def fill(planned: GradebookPlan, *, confirmed: bool) -> bytes:
    if planned.needs_confirming and not confirmed:
        raise InputError("Some rows were matched by name. Check them, and tick that you have.")
    grades = {match.line.row: match.new for match in planned.changes}
    comments = {
        match.line.row: match.ours.released.comment
        for match in planned.changes
        if match.ours and match.ours.released
    }
    return planned.book.filled(planned.column, grades, comments)


def _match(
    assignment: Assignment, book: Gradebook, ours: Mapping[int, class_exports.StudentRow]
) -> dict[int, tuple[class_exports.StudentRow | None, bool]]:
    return {
        row: (ours[found.student.pk], found.evidence is Evidence.ID)
        for row, found in gradebook_rows.students_of(assignment, book).items()
        if found.student.pk in ours
    }
