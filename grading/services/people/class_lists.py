"""A course's students, with or without accounts, in the instructor's order."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.files import File
from django.db import transaction
from django.db.models import F, Q

from grading.models import Assignment, Course, Essay, NearCopy, Student
from grading.services.base import locks
from grading.services.essays import attempts
from grading.services.modelling import versions
from lsa_core import InputError, limits
from lsa_core.files.class_lists import Listed, read_class_list
from lsa_core.files.names import Roster, could_be_one_person, name_key
from lsa_core.files.refusals import check_size


@dataclass(frozen=True)
class Outcome:
    added: int
    already_here: int


def paste(course: Course, text: str) -> Outcome:
    return add(course, read_class_list("The list", BOM_UTF8 + text.encode()))


def upload(course: Course, file: File) -> Outcome:
    check_size(file.size, limits.TABLE_BYTES)
    return add(course, read_class_list(file.name or "The list", file.read()))


@transaction.atomic
def add(course: Course, listed: Sequence[Listed]) -> Outcome:
    """Nobody is removed. A list of most of the class sets the order; a few more go at the end."""
    locks.lock_course(course.pk)
    # What someone typed when they joined proves nothing, so only `join` ties an account.
    known = [student for student in course.students.all() if not is_untied(student)]
    roster = roster_of(known)
    namesakes = Counter(name_key(line.name) for line in listed)
    lines: dict[int, Student] = {}
    for line in listed:
        student = _find(line, known, roster, by_name=namesakes[name_key(line.name)] == 1)
        if student is None or id(student) in lines:
            student = Student(course=course)
        student.name = line.name or student.name
        student.external_id = line.id or student.external_id
        student.email = line.email or student.email
        lines[id(student)] = student
    before = {id(student): student for student in known if student.position is not None}
    most = 2 * len(before.keys() & lines.keys()) > len(before)
    ordered = list((lines | before if most else before | lines).values())
    for position, student in enumerate(ordered):
        student.position = position
    new = [student for student in ordered if student.pk is None]
    Student.objects.bulk_create(
        [student for student in ordered if student.pk],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["name", "external_id", "email", "position"],
        batch_size=500,
    )
    Student.objects.bulk_create(new, batch_size=500)
    return Outcome(len(new), len(lines) - len(new))


def change(student: Student, *, name: str, external_id: str, email: str) -> None:
    if not (name or external_id):
        raise InputError("Give a name or an id.")
    others = student.course.students.exclude(pk=student.pk)
    if external_id and (other := others.filter(external_id__iexact=external_id).first()):
        raise InputError(f"{other} has that id. If they are one person, join the two lines.")
    student.name, student.external_id, student.email = name, external_id, email
    student.save(update_fields=["name", "external_id", "email"])


@transaction.atomic
def remove(student: Student) -> None:
    if student.essays.exists():
        raise InputError(f"{student} has essays in this course. Remove those first.")
    if student.course.memberships.filter(user=student.user_id).exists():
        raise InputError(f"{student} has joined this course. Remove them under People.")
    student.delete()


def likely_pairs(course: Course) -> list[tuple[Student, Student]]:
    """Lines with no account, each beside the one account that has their name or address."""
    accounts = course.students.filter(user__isnull=False, position=None, external_id="")
    if not accounts.exists():
        return []
    lines = list(course.students.filter(user=None))
    roster = roster_of(lines)
    found = {}
    for account in accounts.select_related("user"):
        by_address = roster.with_id(account.email)
        named = roster.named(account.name) if by_address is None else {by_address}
        if len(named) == 1:
            found[account] = min(named)
    claims = Counter(found.values())
    return [(lines[index], account) for account, index in found.items() if claims[index] == 1]


@transaction.atomic
def join(line: Student, other: Student) -> Student:
    """Make two lines one person. An account among them then sees the essays of both."""
    locks.lock_course(line.course_id)
    both = Student.objects.select_for_update(no_key=True).filter(
        pk__in=(line.pk, other.pk), course=line.course_id
    )
    if len(both) != 2:
        raise InputError("Choose two different lines of this class list.")
    if line.user_id and other.user_id:
        raise InputError("Both lines have an account, and two accounts cannot be joined.")
    gone, kept = (other, line) if line.user_id else (line, other)
    involved = Q(essays__student=gone) | Q(adjustments__student=gone)
    for assignment in Assignment.objects.filter(
        pk__in=line.course.assignments.filter(involved).values("pk")
    ).order_by("pk"):
        with locks.locked(assignment) as current:
            _move(current, gone, kept)
    # The instructor's list knows better than what was typed at sign-up.
    trusted, rest = (kept, gone) if gone.position is None and not is_untied(kept) else (gone, kept)
    for column in ("name", "external_id", "email"):
        setattr(kept, column, getattr(trusted, column) or getattr(rest, column))
    kept.position = rest.position if trusted.position is None else trusted.position
    Essay.objects.filter(original_author=gone).update(original_author=kept)
    gone.delete()
    kept.save()
    return kept


def _move(assignment: Assignment, gone: Student, kept: Student) -> None:
    adjusted = assignment.adjustments.filter(student__in=(gone, kept))
    if len(adjusted) > 1:
        raise InputError(f"Both lines have an adjustment for {assignment}. Clear one first.")
    adjusted.update(student=kept)
    assignment.essays.filter(student=gone).update(student=kept)
    # Nobody copies from themselves.
    NearCopy.objects.filter(first__student=kept, second__student=F("first__student")).delete()
    attempts.renumber(assignment, [kept.pk])
    if assignment.model_id:
        # The model knows its graded essays by their authors.
        versions.retrain_after_pause(assignment)


def roster_of(students: Sequence[Student]) -> Roster:
    return Roster((student.name, (student.external_id, student.email)) for student in students)


def is_untied(student: Student) -> bool:
    """An account that no instructor has tied to the class list."""
    return student.user_id is not None and student.position is None and not student.external_id


def _find(line: Listed, known: list[Student], roster: Roster, by_name: bool) -> Student | None:
    for identifier in (line.id, line.email):
        index = roster.with_id(identifier)
        if index is not None and could_be_one_person(known[index].name, line.name):
            return known[index]
    named = roster.named(line.name) if by_name else set()
    if len(named) != 1:
        return None
    student = known[min(named)]
    # A listed student with another id is a namesake. An unlisted one has a platform's id.
    return None if student.position is not None and student.external_id and line.id else student
