"""Which students of the course wrote each imported essay."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePosixPath

from django.db.models import QuerySet

from grading.models import Assignment, Essay, Signature, Student
from grading.services.people import matching
from grading.services.people.matching import ClassRoster, FoundStudent
from lsa_core.files.found import FoundEssay
from lsa_core.files.names import name_key, names_beside_a_title, plain_words
from lsa_core.files.people import Id, IdIssuer, Person
from lsa_core.files.roster import Evidence


@dataclass(frozen=True)
class Author:
    """`student` is unsaved if they are new. A `suggestion` is used only if a person takes it."""

    # What a choice of this author is stored under: the essay's place, and for a group's further
    # members "#2", "#3" and so on after it.
    place: str
    # What the file says of them, or None for a member of a group whom it does not name.
    person: Person | None
    student: Student | None
    suggestion: Student | None = None
    # New, though someone on the class list has this name.
    has_namesake: bool = False


def find(
    assignment: Assignment, found: Sequence[FoundEssay], chosen: Mapping[str, int | None]
) -> list[list[Author]]:
    """For each essay, its authors. Essays by the same person share one Student."""
    known = _Class(assignment)
    shared = {place.rpartition("#")[0] for place in chosen}
    named = [known.people_in(essay, essay.place in shared) for essay in found]
    people = {
        _identity(person, essay): known.evidence_of(person, essay)
        for essay, own in zip(found, named, strict=True)
        for person in own
    }
    matches = dict(zip(people, known.roster.match(list(people.values())), strict=True))
    slots = [
        (essay, place, person, _identity(person, essay))
        for essay, own in zip(found, named, strict=True)
        for place, person in zip(_places(essay), own, strict=False)
    ]
    # A choice holds for the person's other attempts too. Two rows of one attempt may be
    # two people.
    rows = Counter((identity, essay.attempt) for essay, _, _, identity in slots)
    choices = {
        identity: chosen[place]
        for essay, place, _, identity in slots
        if place in chosen and rows[identity, essay.attempt] == 1
    }
    in_files = names_beside_a_title([PurePosixPath(e.place).stem for e in found if e.person.label])
    new: dict[object, Student] = {}
    authors: defaultdict[str, list[Author]] = defaultdict(list)
    for essay, place, person, identity in slots:
        decided = place in chosen or identity in choices
        match = known.filed_before(person, essay) or matches[identity]
        if decided:
            student = known.roster.students.get(chosen.get(place, choices.get(identity)) or 0)
            match = FoundStudent(student, Evidence.ID) if student else None
        elif match is None:
            match = known.by_count(person)
        if match and match.sure:
            author = Author(place, person, match.student)
        else:
            key = place if place in chosen and identity not in choices else identity
            student = new[key] = new.get(key) or _new(assignment, person, essay, in_files)
            namesake = not (decided or match) and known.roster.has_named(person.name)
            author = Author(place, person, student, match.student if match else None, namesake)
        authors[essay.place].append(author)
    return [authors[essay.place] or known.members(essay, chosen) for essay in found]


def signature(stored: Essay, author: Author, essay: FoundEssay) -> Signature:
    """What to remember of an author, so that the next upload or gradebook finds them."""
    person = _lasting(author.person or Person()).within(stored.assignment_id)
    ids = [*person.ids, *([Id(IdIssuer.LOGIN, person.email)] if person.email else [])]
    return Signature(
        essay=stored,
        student=author.student,
        name=person.name[:200],
        ids=[[str(each.source), each.value] for each in ids],
        key=_key(author.person or Person(), essay),
    )


def as_a_group(place: str) -> dict[str, int | None]:
    """The choice that an essay is a group's, made before any of its members is chosen."""
    return {f"{place}#": None}


def _places(essay: FoundEssay) -> Iterator[str]:
    yield essay.place
    yield from (f"{essay.place}#{number}" for number in count(2))


def _identity(person: Person, essay: FoundEssay) -> object:
    """The same for one person's essays within an upload."""
    if person.ids:
        first = person.ids[0]
        return first.source, first.value.casefold(), name_key(person.name)
    if person.name or person.email:
        return person.email.casefold(), name_key(person.name)
    return essay.place


def _lasting(person: Person) -> Person:
    return replace(person, ids=tuple(i for i in person.ids if i.source != IdIssuer.COUNTER))


def _key(person: Person, essay: FoundEssay) -> str:
    """The same whenever this very essay is uploaded under this very name."""
    said = [person.name, person.email, person.label, person.id or essay.id, essay.text]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()


def _team_key(name: str) -> str:
    """Canvas writes "Group A" as "groupa"."""
    return "".join(plain_words(name))


def _new(
    assignment: Assignment, person: Person, essay: FoundEssay, names_in_files: Mapping[str, str]
) -> Student:
    name, ids = person.name, person.within(assignment.pk).ids
    if not (name or ids or person.email):
        # Where every file is called "essay", its folder says whose it is.
        path = PurePosixPath(essay.place)
        name = path.parent.name if essay.id == essay.place and essay.files else ""
        in_file = names_in_files.get(path.stem, path.stem)
        name = name or (in_file if essay.files else f"Student {essay.id}")
    student = Student(course_id=assignment.course_id, name=name[:200], email=person.email[:254])
    # A number for this assignment alone is shown only for want of anything better.
    matching.set_ids(student, (each for each in ids if each.lasts or not name))
    return student


class _Class:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        essay_ids = defaultdict(list)
        imported = assignment.essays.exclude(student=None).exclude(external_id="")
        for pk, value in imported.values_list("student", "external_id"):
            essay_ids[pk].append(Id(IdIssuer.ESSAY, value))
        self.roster = ClassRoster(assignment.course_id, essay_ids)
        signatures = Signature.objects.filter(essay__assignment=assignment).order_by("pk")
        self.filed = dict(signatures.values_list("key", "student"))
        self.numbered: defaultdict[str, list[Student]] = defaultdict(list)
        listed: defaultdict[str, list[FoundStudent]] = defaultdict(list)
        for student in self.roster.students.values():
            if student.id_source.partition("@")[0] in (IdIssuer.SCHOOL, IdIssuer.COUNTER):
                self.numbered[student.external_id].append(student)
            for group in student.groups:
                listed[_team_key(group)].append(FoundStudent(student, Evidence.NAME))
        # Groups change between assignments, so another assignment's members are only a guess.
        of_course = Essay.objects.filter(assignment__course=assignment.course_id)
        self.teams = {
            **self._earlier_teams(of_course, Evidence.GUESS),
            **listed,
            **self._earlier_teams(assignment.essays.all(), Evidence.ID),
        }

    def people_in(self, essay: FoundEssay, said_to_be_shared: bool) -> list[Person]:
        """Nobody, if the file has only the name of a group."""
        if said_to_be_shared and not essay.partners:
            return []
        is_group = essay.team == essay.name or _team_key(essay.name) in self.teams
        if essay.platform and essay.name and is_group:
            # Anna Grupp is a student if the class list says so.
            listed = any(one.position is not None for one in self.roster.named(essay.name))
            return [essay.person] if listed else []
        return [essay.person, *essay.partners]

    def evidence_of(self, person: Person, essay: FoundEssay) -> Person:
        evidence = _lasting(person).within(self.assignment.pk)
        if person.ids and not (essay.text or essay.failure or person.name):
            return replace(evidence, ids=(*evidence.ids, Id(IdIssuer.ESSAY, person.id)))
        return evidence

    def filed_before(self, person: Person, essay: FoundEssay) -> FoundStudent | None:
        student = self.roster.students.get(self.filed.get(_key(person, essay), 0))
        return FoundStudent(student, Evidence.ID) if student else None

    def by_count(self, person: Person) -> FoundStudent | None:
        """Rows numbered 1, 2, 3 with no names may follow the class's numbers, or may not."""
        counted = person.ids and not (person.name or _lasting(person).ids)
        bearers = self.numbered.get(person.id, []) if counted else []
        return FoundStudent(bearers[0], Evidence.GUESS) if len(bearers) == 1 else None

    def members(self, essay: FoundEssay, chosen: Mapping[str, int | None]) -> list[Author]:
        """Of a group that the file only names. The last is empty, for adding one more."""
        known = self.teams.get(_team_key(essay.name), [])
        if not known and essay.platform == "Canvas":
            # Canvas files a group's work under the id of one member.
            known = list(filter(None, self.roster.match([Person(ids=essay.ids)])))
        members = []
        for at, place in enumerate(_places(essay)):
            if place in chosen:
                members.append(Author(place, None, self.roster.students.get(chosen[place] or 0)))
            elif at < len(known):
                student, sure = known[at].student, known[at].sure
                members.append(Author(place, None, *((student, None) if sure else (None, student))))
            else:
                members.append(Author(place, None, None))
                break
        return members

    def _earlier_teams(
        self, essays: QuerySet[Essay], evidence: Evidence
    ) -> dict[str, list[FoundStudent]]:
        grouped = essays.exclude(group_name="").exclude(student=None).defer("text").order_by("pk")
        return {
            _team_key(essay.group_name): [
                FoundStudent(student, evidence) for student in essay.authors()
            ]
            for essay in grouped.select_related("student").prefetch_related("partners")
        }
