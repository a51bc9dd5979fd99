"""An instructor's program hands in essays for students whom it knows by their ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction

from grading.models import Assignment, Essay, Student
from grading.services.base import locks
from grading.services.essays import storing
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.text.length import count_words


@dataclass(frozen=True)
class Entry:
    text: str
    student_id: int | None = None
    external_id: str = ""
    # Used only for a student who is not on the class list yet.
    name: str = ""


@dataclass(frozen=True)
class Stored:
    essay_id: int
    student_id: int
    is_new: bool


class Unusable(InputError):
    def __init__(self, problems: dict[int, str]) -> None:
        index, why = next(iter(problems.items()))
        super().__init__(f"Nothing was stored. Entry {index}: {why}")
        self.problems = problems


def store(assignment: Assignment, entries: Sequence[Entry]) -> list[Stored]:
    """All or none. As in an upload, a text that its student has handed in before is not stored
    again, so a retry changes nothing."""
    texts = [printable(entry.text) for entry in entries]
    problems = {n: "There are no words in it." for n, t in enumerate(texts) if not count_words(t)}
    with _locked_with_class_list(assignment) as current:
        authors = _authors(current, entries, problems)
        if problems:
            raise Unusable(dict(sorted(problems.items())))
        Student.objects.bulk_create({id(one): one for one in authors if one.pk is None}.values())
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


@contextmanager
def _locked_with_class_list(assignment: Assignment) -> Iterator[Assignment]:
    """Requests for two assignments of one course must not both add the same student."""
    with transaction.atomic():
        locks.lock_course(assignment.course_id)
        with locks.locked(assignment) as current:
            yield current


def _authors(
    assignment: Assignment, entries: Sequence[Entry], problems: dict[int, str]
) -> list[Student]:
    """One for each usable entry, unsaved if they are new."""
    by_pk, by_id = {}, defaultdict(list)
    for student in Student.objects.filter(course=assignment.course_id).only("external_id"):
        by_pk[student.pk] = [student]
        by_id[student.external_id.casefold()].append(student)
    authors = []
    for index, entry in enumerate(entries):
        external_id = printable(entry.external_id)
        if bool(entry.student_id) == bool(external_id):
            problems[index] = "Give either student_id or external_id."
            continue
        if entry.student_id:
            found = by_pk.get(entry.student_id, [])
        elif not (found := by_id[external_id.casefold()]):
            name = printable(entry.name)[:200]
            found.append(
                Student(course_id=assignment.course_id, external_id=external_id[:200], name=name)
            )
        if len(found) == 1:
            authors += found
        elif found:
            problems[index] = f"Several students have the id '{external_id}'. Give student_id."
        else:
            problems[index] = "That student is not on this course's class list."
    return authors
