"""Which student of the course wrote each imported essay."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grading.models import Assignment, Essay, Student
from lsa_core.files.batches import label_of
from lsa_core.files.found import FoundEssay
from lsa_core.files.names import Roster, could_be_one_person, name_key


@dataclass(frozen=True)
class Author:
    """`student` is unsaved if they are new. A `suggestion` is used only if a person takes it."""

    student: Student
    suggestion: Student | None = None


def find(
    assignment: Assignment, found: Sequence[FoundEssay], chosen: Mapping[str, int | None]
) -> list[Author]:
    """One for each essay. Essays by the same person share one Student."""
    known = _Class(assignment)
    people = {_person(essay): essay for essay in found}
    guesses = {person: known.guess(essay) for person, essay in people.items()}
    # Two ids are two people, though they have one name and the list has only one of them.
    claims = defaultdict(list)
    for person, (student, _) in guesses.items():
        if student and not people[person].anonymous:
            claims[student.pk].append(person)
    for rivals in (rivals for rivals in claims.values() if len(rivals) > 1):
        for person in rivals:
            if known.by_id(people[person]) is None:
                guesses[person] = None, False
    choices = {_person(essay): chosen[essay.place] for essay in found if essay.place in chosen}
    authors = {}
    for person, essay in people.items():
        student, sure = guesses[person]
        if person in choices:
            student, sure = known.by_pk.get(choices[person]), True
        authors[person] = (
            Author(student) if student and sure else Author(_new(assignment, essay), student)
        )
    return [authors[_person(essay)] for essay in found]


def _person(essay: FoundEssay) -> tuple[str, str]:
    if not essay.anonymous:
        return "id", essay.id.casefold()
    return ("name", name_key(essay.name)) if essay.name else ("place", essay.place)


def _new(assignment: Assignment, essay: FoundEssay) -> Student:
    name = essay.name
    if essay.anonymous and not name:
        # Where every file is called "essay", its folder says whose it is.
        path = PurePosixPath(essay.place)
        name = path.parent.name if essay.id == essay.place and essay.files else ""
        name = name or (path.stem if essay.files else f"Student {essay.id}")
    # Moodle numbers its participants afresh for each assignment.
    lasting = not essay.anonymous and not (essay.platform == "Moodle" and name)
    return Student(
        course_id=assignment.course_id,
        name=name[:200],
        external_id=essay.id[:200] if lasting else "",
        email=essay.email[:254],
    )


class _Class:
    def __init__(self, assignment: Assignment) -> None:
        self.students = list(Student.objects.filter(course=assignment.course_id))
        self.by_pk: dict[int | None, Student] = {student.pk: student for student in self.students}
        self.roster = Roster((s.name, (s.external_id, s.email)) for s in self.students)
        # A platform's id need not be the class list's, but earlier essays have tied the two.
        earlier = Essay.objects.filter(
            assignment__course=assignment.course_id, student__isnull=False
        ).exclude(external_id="")
        ties = earlier.values_list("assignment", "external_id", "student")
        self.tied = {
            identifier.casefold(): student
            for _, identifier, student in sorted(ties, key=lambda tie: tie[0] == assignment.pk)
        }

    def by_id(self, essay: FoundEssay) -> Student | None:
        if essay.anonymous:
            return None
        listed = (self.roster.with_id(identifier) for identifier in (essay.id, essay.email))
        candidates = [self.students[index] for index in listed if index is not None]
        candidates.append(self.by_pk.get(self.tied.get(essay.id.casefold())))
        return next((s for s in candidates if s and could_be_one_person(s.name, essay.name)), None)

    def guess(self, essay: FoundEssay) -> tuple[Student | None, bool]:
        if student := self.by_id(essay):
            return student, True
        if essay.name:
            match = self.roster.match(essay.name)
        elif essay.files and essay.anonymous:
            match = self.roster.match(essay.id) if essay.id != essay.place else None
            if not (match and match.sure):
                match = self.roster.match(label_of(essay.place))
        else:
            match = None
        if match is None:
            return None, False
        student = self.students[match.index]
        # Another id under the same name may be a namesake's. A platform's ids are its own.
        other_id = bool(student.external_id) and not (essay.anonymous or essay.platform)
        if not essay.anonymous and not match.sure and student.external_id and not essay.platform:
            return None, False
        return student, match.sure and not other_id
