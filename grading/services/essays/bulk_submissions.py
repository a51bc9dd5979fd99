"""An instructor's program hands in essays for students whom it knows by their ids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from grading.models import Assignment, Essay, Student
from grading.services.base import locks, namesakes
from grading.services.essays import storing
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.names import Likeness, likeness
from lsa_core.files.people import Id, IdIssuer
from lsa_core.text.length import count_words


@dataclass(frozen=True, kw_only=True)
class Author:
    student_id: int | None = None
    external_id: str = ""
    # Used only for a student who is not on the class list yet.
    name: str = ""


@dataclass(frozen=True)
class BulkEssay(Author):
    text: str


@dataclass(frozen=True)
class Stored:
    essay_id: int
    student_id: int
    is_new: bool


class UnusableEssays(InputError):
    def __init__(self, problems: dict[int, str]) -> None:
        index, why = next(iter(problems.items()))
        super().__init__(f"Nothing was stored. Entry {index}: {why}")
        self.problems = problems


def store(assignment: Assignment, entries: Sequence[BulkEssay]) -> list[Stored]:
    """All or none. As in an upload, a text that its student has handed in before is not stored
    again, so a retry changes nothing."""
    texts = [printable(entry.text) for entry in entries]
    problems = {n: "There are no words in it." for n, t in enumerate(texts) if not count_words(t)}
    with locks.locked_with_course(assignment) as current:
        authors = students_for(current, entries, problems)
        earlier = current.essays.filter(student__in=authors).order_by("pk")
        known = {
            (essay.student_id, essay.digest): essay
            for essay in earlier.only("assignment", "student", "digest")
        }
        found = []
        for student, text in zip(authors, texts, strict=True):
            new = Essay(student=student, text=text, dated=False)
            essay = known.setdefault((student.pk, storing.digest(text)), new)
            found.append((essay, student, essay is new))
        if added := [essay for essay, _, is_new in found if is_new]:
            storing.store(current, added)
    return [Stored(essay.pk, student.pk, is_new) for essay, student, is_new in found]


def students_for(
    locked: Assignment, entries: Sequence[Author], problems: dict[int, str]
) -> list[Student]:
    """With the course locked too. New ones are added, unless any entry has a problem."""
    authors = _authors(locked, entries, problems)
    if problems:
        raise UnusableEssays(dict(sorted(problems.items())))
    if new_students := {id(one): one for one in authors if one.pk is None}:
        Student.objects.bulk_create(new_students.values())
        namesakes.tell_apart(locked.course_id)
    return authors


def _authors(
    assignment: Assignment, entries: Sequence[Author], problems: dict[int, str]
) -> list[Student]:
    """One for each usable entry, unsaved if they are new."""
    by_pk, by_id, by_platform_id = {}, defaultdict(list), defaultdict(list)
    students = Student.objects.filter(course=assignment.course_id)
    for student in students.only("external_id", "id_source", "name"):
        by_pk[student.pk] = [student]
        if student.id_source == IdIssuer.SCHOOL:
            by_id[student.external_id.casefold()].append(student)
        elif Id(student.id_source, student.external_id).lasts:
            by_platform_id[student.external_id.casefold()].append(student)
    authors = []
    for index, entry in enumerate(entries):
        external_id = printable(entry.external_id)
        if bool(entry.student_id) == bool(external_id):
            problems[index] = "Give either student_id or external_id."
            continue
        # Until the school's id is known, a platform's is the one that the class list shows.
        shown = by_platform_id[external_id.casefold()]
        fitting = [one for one in shown if likeness(one.name, entry.name) >= Likeness.UNKNOWN]
        if entry.student_id:
            found = by_pk.get(entry.student_id, [])
        elif not (found := by_id[external_id.casefold()] or fitting):
            name = printable(entry.name)[:200]
            new = Student(course_id=assignment.course_id, external_id=external_id[:200], name=name)
            found = by_id[external_id.casefold()] = [new]
        if len(found) == 1:
            authors += found
        elif found:
            problems[index] = f"Several students have the id '{external_id}'. Give student_id."
        else:
            problems[index] = "That student is not on this course's class list."
    return authors
