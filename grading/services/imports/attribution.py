"""Which student of the course wrote each imported essay."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grading.models import Assignment, Essay, Student
from grading.services.people import class_lists
from lsa_core.files.found import FoundEssay
from lsa_core.files.names import Match, Roster, could_be_one_person, name_key
from lsa_core.files.uploads.batches import label_of


@dataclass(frozen=True)
class Author:
    """`student` is unsaved if they are new. A `suggestion` is used only if a person takes it."""

    student: Student
    suggestion: Student | None = None
    # New, though someone on the class list has this name.
    has_namesake: bool = False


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
        if student and sure:
            authors[person] = Author(student)
        else:
            namesakes = person not in choices and not student and known.listed.named(essay.name)
            authors[person] = Author(_new(assignment, essay), student, bool(namesakes))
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
        students = list(Student.objects.filter(course=assignment.course_id))
        self.by_pk: dict[int | None, Student] = {student.pk: student for student in students}
        self.lines = [student for student in students if not class_lists.is_untied(student)]
        self.accounts = [student for student in students if class_lists.is_untied(student)]
        self.listed, self.joined = map(class_lists.roster_of, (self.lines, self.accounts))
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
        listed = (self.listed.with_id(identifier) for identifier in (essay.id, essay.email))
        candidates = [self.lines[index] for index in listed if index is not None]
        tied = self.by_pk.get(self.tied.get(essay.id.casefold()))
        fitting = (s for s in (*candidates, tied) if s and could_be_one_person(s.name, essay.name))
        return next(fitting, None)

    def guess(self, essay: FoundEssay) -> tuple[Student | None, bool]:
        """The likeliest student, and whether that is sure."""
        if student := self.by_id(essay):
            return student, True
        listed, joined = (_match(roster, essay) for roster in (self.listed, self.joined))
        # An account would be shown the essay, and anyone can join under a classmate's name.
        if joined and not (listed and listed.sure >= joined.sure):
            return self.accounts[joined.index], False
        if listed is None:
            return None, False
        student = self.lines[listed.index]
        # Another id under the same name may be a namesake's. A platform's ids are its own.
        if student.external_id and not (essay.anonymous or essay.platform):
            return student if listed.sure else None, False
        return student, listed.sure


def _match(roster: Roster, essay: FoundEssay) -> Match | None:
    if (index := roster.with_id(essay.email)) is not None:
        return Match(index, True)
    if essay.name:
        return roster.match(essay.name)
    if not (essay.files and essay.anonymous):
        return None
    by_stem = roster.match(essay.id) if essay.id != essay.place else None
    return by_stem if by_stem and by_stem.sure else roster.match(label_of(essay.place))
