"""A course's students, with or without accounts, in the instructor's order."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet

from grading.models import Course, Essay, Student, User, written_by
from grading.services.base import locks, namesakes
from grading.services.people import matching
from lsa_core import InputError, limits
from lsa_core.files.class_lists import Listed, read_class_list, read_pasted
from lsa_core.files.names import name_key
from lsa_core.files.people import Id, IdIssuer
from lsa_core.files.refusals import check_size

MOST_CANDIDATES = 20
_FROM_A_LIST = (
    *("name", "other_names", "external_id", "id_source", "other_ids"),
    *("email", "groups", "position"),
)


@dataclass(frozen=True)
class ListOutcome:
    added: int
    already_here: int


@dataclass
class ListChange:
    """What one line of a new list would do."""

    index: int
    line: Listed
    student: Student | None = None
    # Who it may be, where only a person can say.
    candidates: list[Student] = field(default_factory=list)
    # It would add a student, though another line of the list has the same name.
    repeats_name: bool = False


def read_file(file: File) -> list[Listed]:
    check_size(file.size, limits.TABLE_BYTES)
    return read_class_list(file.name or "The list", file.read())


def paste(course: Course, text: str) -> ListOutcome:
    return add(course, read_pasted(text))


def plan(course: Course, listed: Sequence[Listed]) -> list[ListChange]:
    return _plan(matching.ClassRoster(course.pk), listed)


@transaction.atomic
def add(
    course: Course, listed: Sequence[Listed], chosen: Mapping[int, int] | None = None
) -> ListOutcome:
    """Nobody is removed. A list of most of the class sets the order; a few more go at the end.

    A doubtful line is a new student, unless `chosen` has one of its candidates for its index.
    """
    locks.lock_course(course.pk)
    roster = matching.ClassRoster(course.pk)
    lines: dict[int, Student] = {}
    for change in _plan(roster, listed):
        picked = (one for one in change.candidates if one.pk == (chosen or {}).get(change.index))
        student = change.student or next(picked, None) or Student(course=course)
        if id(student) in lines:
            raise InputError(f"{student} is chosen for two lines. Choose one of them.")
        _update(student, change.line)
        lines[id(student)] = student
    before = {id(one): one for one in roster.students.values() if one.position is not None}
    _free_reused_ids([one for key, one in before.items() if key not in lines], lines.values())
    most = 2 * len(before.keys() & lines.keys()) > len(before)
    ordered = list((lines | before if most else before | lines).values())
    for position, student in enumerate(ordered):
        student.position = position
    new = [student for student in ordered if student.pk is None]
    Student.objects.bulk_create(
        [student for student in ordered if student.pk],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_FROM_A_LIST,
        batch_size=500,
    )
    Student.objects.bulk_create(new, batch_size=500)
    namesakes.tell_apart(course.pk)
    return ListOutcome(len(new), len(lines) - len(new))


@transaction.atomic
def change(
    student: Student,
    *,
    name: str,
    external_id: str,
    email: str,
    other_names: Sequence[str] | None = None,
) -> None:
    """The former name is remembered, since the platform's next download will still use it."""
    if not (name or external_id or email):
        raise InputError("Give a name or an id.")
    locks.lock_course(student.course_id)
    if external_id != student.external_id:
        others = student.course.students.exclude(pk=student.pk).filter(id_source=IdIssuer.SCHOOL)
        if external_id and (other := others.filter(external_id__iexact=external_id).first()):
            raise InputError(f"{other} has that id. If they are one person, join the two lines.")
        ids = matching.person_of(student).ids
        kept = [each for each in ids if each.source != IdIssuer.SCHOOL]
        matching.set_ids(
            student, [Id(IdIssuer.SCHOOL, external_id), *kept] if external_id else ids[1:]
        )
    student.other_names = student.other_names if other_names is None else list(other_names)
    rename(student, name)
    student.email, student.profile_name = email, ""
    student.save(update_fields=[*set(_FROM_A_LIST) - {"position"}, "profile_name"])
    namesakes.tell_apart(student.course_id)


def rename(student: Student, name: str, also: Iterable[str] = ()) -> None:
    known = {name_key(each): each for each in (*student.other_names, *also, student.name)}
    student.other_names = [each for key, each in known.items() if key and key != name_key(name)]
    student.name = name


@transaction.atomic
def follow_profile(user: User, former_name: str) -> None:
    """A line that an instructor entered keeps its name, with the student's own shown beside it."""
    for student in user.students.order_by("course"):
        locks.lock_course(student.course_id)
        if student.is_untied and student.name == former_name:
            student.name = str(user)
        student.profile_name = "" if name_key(student.name) == name_key(user.name) else user.name
        student.save(update_fields=["name", "profile_name"])
        namesakes.tell_apart(student.course_id)


@transaction.atomic
def remove(student: Student) -> None:
    # An essay that an upload gave them meanwhile would be deleted with the line.
    locks.lock_course(student.course_id)
    if Essay.objects.filter(written_by([student.pk])).exists():
        raise InputError(f"{student} has essays in this course. Remove those first.")
    if student.copied_essays.exists():
        raise InputError(
            f"{student} has essays that serve as examples in a copied assignment. Delete those "
            "there, or ask the administrator to erase them."
        )
    if student.course.memberships.filter(user=student.user_id).exists():
        raise InputError(f"{student} has joined this course. Remove them under People.")
    student.delete()
    namesakes.tell_apart(student.course_id)


def search(course: Course, query: str) -> QuerySet[Student]:
    """Those who have each of its words in their name, id, email or account."""
    students = course.students.all()
    for word in query.replace("\0", "").split()[:10]:
        columns = ("name", "profile_name", "external_id", "email", "user__username")
        tests = {f"{column}__icontains": word for column in columns}
        students = students.filter(Q(**tests, _connector=Q.OR))
    return students


def _plan(roster: matching.ClassRoster, listed: Sequence[Listed]) -> list[ListChange]:
    # What someone typed when they joined proves nothing, so only `joining` ties an account.
    matches = roster.match_listed([line.person for line in listed])
    taken = {found.student.pk for found in matches if found and found.sure}
    changes = [ListChange(index, line) for index, line in enumerate(listed)]
    bearers = Counter(name_key(line.person.name) for line in listed)
    unclaimed: dict[str, deque[Student]] = {}
    for change, found in zip(changes, matches, strict=True):
        person = change.line.person
        if found and found.sure:
            change.student = found.student
            continue
        key = name_key(person.name)
        if key not in unclaimed:
            unclaimed[key] = deque(one for one in roster.named(person.name) if one.pk not in taken)
        free = unclaimed[key]
        if free and bearers[key] > 1 and not (person.ids or person.email):
            # Bare namesakes change nothing but the order, whichever is taken for which.
            change.student = free.popleft()
        else:
            guessed = [found.student] if found else []
            change.candidates = list(dict.fromkeys([*guessed, *islice(free, MOST_CANDIDATES)]))
            change.repeats_name = bool(key) and bearers[key] > 1
    return changes


def _update(student: Student, line: Listed) -> None:
    person = line.person
    # A list that still has the name that was corrected does not undo the correction.
    if person.name and name_key(person.name) not in map(name_key, student.other_names):
        rename(student, person.name)
    matching.add_ids(student, person.ids)
    student.email = person.email or student.email
    student.groups = list(line.groups) or student.groups


def _free_reused_ids(absent: list[Student], listed: Iterable[Student]) -> None:
    """A number that the new list gives to someone else is no longer its former holder's."""
    given = {each for student in listed for each in matching.person_of(student).ids}
    for student in absent:
        matching.set_ids(student, (i for i in matching.person_of(student).ids if i not in given))
