"""Finding people among a course's students, by all that is known of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grading.models import Signature, Student
from lsa_core.files.people import Id, IdIssuer, Person
from lsa_core.files.roster import Evidence, Roster


class FoundStudent(NamedTuple):
    student: Student
    evidence: Evidence

    @property
    def sure(self) -> bool:
        return self.evidence > Evidence.GUESS


class ClassRoster:
    """A course's students. `more_ids` adds to what is stored about them, by student."""

    def __init__(self, course_id: int, more_ids: Mapping[int, Sequence[Id]] | None = None) -> None:
        students = Student.objects.filter(course=course_id).select_related("user")
        self.students = {student.pk: student for student in students}
        signed = _signed(course_id)
        for pk, ids in (more_ids or {}).items():
            signed[pk].append(Person(ids=tuple(ids)))
        # An account would be shown the essay, and anyone can join under a classmate's name. So
        # what they typed is only ever a guess, unlike what an instructor has filed under them.
        self._accounts = [student for student in self.students.values() if student.is_untied]
        self._lines = [s for s in self.students.values() if not s.is_untied or s.pk in signed]
        self._joined = Roster(person_of(student) for student in self._accounts)
        self._listed = Roster(
            _combined(([] if student.is_untied else [person_of(student)]) + signed[student.pk])
            for student in self._lines
        )

    def match_listed(self, people: Sequence[Person]) -> list[FoundStudent | None]:
        """Each of these different people, among those whom an instructor has entered."""
        matches = self._listed.match_all(people)
        return [
            match and FoundStudent(self._lines[match.index], match.evidence) for match in matches
        ]

    def match(self, people: Sequence[Person]) -> list[FoundStudent | None]:
        """The same, but with a guess among the accounts for anyone who is not surely listed."""
        listed = self.match_listed(people)
        taken = {found.student.pk for found in listed if found and found.sure}
        for at, joined in enumerate(self._joined.match_all(people)):
            found = listed[at]
            if joined and not (found and found.sure >= joined.sure):
                account = self._accounts[joined.index]
                listed[at] = found if account.pk in taken else FoundStudent(account, Evidence.GUESS)
        return listed

    def has_named(self, name: str) -> bool:
        return bool(self._listed.named(name))

    def named(self, name: str) -> list[Student]:
        return [self._lines[index] for index in sorted(self._listed.named(name))]


def person_of(student: Student) -> Person:
    shown = [Id(student.id_source, student.external_id)] if student.external_id else []
    ids = (*shown, *(Id(*each) for each in student.other_ids))
    return Person(student.name, ids, student.email, tuple(student.other_names))


def add_ids(student: Student, ids: Iterable[Id]) -> None:
    """These replace the student's ids from the same sources. The school's is the one shown."""
    new = list(ids)
    sources = {each.source for each in new}
    kept = [each for each in person_of(student).ids if each.source not in sources]
    set_ids(student, [*kept, *new])


def set_ids(student: Student, ids: Iterable[Id]) -> None:
    ranked = sorted(dict.fromkeys(ids), key=lambda i: (i.source != IdIssuer.SCHOOL, not i.lasts))
    shown, *others = ranked or [Id(IdIssuer.SCHOOL, "")]
    student.id_source, student.external_id = str(shown.source), shown.value[:200]
    student.other_ids = [[str(each.source), each.value] for each in others]


def _signed(course_id: int) -> defaultdict[int, list[Person]]:
    signed = defaultdict(list)
    rows = Signature.objects.filter(student__course=course_id, identifies=True)
    for student, name, ids in rows.values_list("student", "name", "ids"):
        signed[student].append(Person(name, tuple(Id(*each) for each in ids)))
    return signed


def _combined(records: list[Person]) -> Person:
    names = (name for record in records for name in (record.name, *record.other_names) if name)
    name, *others = dict.fromkeys(names) or [""]
    ids = dict.fromkeys(each for record in records for each in record.ids)
    return replace(records[0], name=name, ids=tuple(ids), other_names=tuple(others))
