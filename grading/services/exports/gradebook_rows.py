"""Which student each row of a platform's gradebook is."""

from collections import defaultdict

from grading.models import Assignment
from grading.services.people.matching import ClassRoster, FoundStudent
from lsa_core.files.gradebooks import Gradebook
from lsa_core.files.people import Id, Person


def students_of(assignment: Assignment, book: Gradebook) -> dict[int, FoundStudent]:
    """By row. The whole class is looked through, so that the row of someone with no essay is
    not taken for a classmate's."""
    people = [Person(line.name, line.ids).within(assignment.pk) for line in book.lines]
    roster = ClassRoster(assignment.course_id, _unsourced_ids(assignment, people[0].ids[0].source))
    found = zip(book.lines, roster.match(people), strict=True)
    return {line.row: match for line, match in found if match}


def _unsourced_ids(assignment: Assignment, source: str) -> dict[int, list[Id]]:
    """An essay's id of which nothing more is known is taken for this platform's."""
    essays = assignment.essays.filter(signatures=None, student__isnull=False).exclude(
        external_id=""
    )
    ids = defaultdict(list)
    for student, listed, value in essays.values_list(
        "student", "student__external_id", "external_id"
    ):
        if value != listed:
            ids[student].append(Id(source, value))
    return ids
