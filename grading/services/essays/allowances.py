"""What an assignment allows one student: until when, how often and how long."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from grading.models import (
    Adjustment,
    Assignment,
    Course,
    Essay,
    Membership,
    PlatformCourse,
    Role,
    Student,
    User,
)
from grading.models.compiled import CompiledQuery
from grading.services.base import bulk, coursework, deadlines


@dataclass(frozen=True)
class Allowance:
    work: coursework.Coursework
    attempts: list[Essay]

    @property
    def assignment(self) -> Assignment:
        return self.work.assignment

    @property
    def due_at(self) -> datetime | None:
        return self.work.due_at

    @property
    def extended(self) -> bool:
        return self.due_at != self.assignment.due_at and not self.work.next_revision.is_revision

    @property
    def invited(self) -> bool:
        """Whether they are asked for a revised draft, and can hand it in."""
        return self.work.is_invited and not self.refusal

    @property
    def group_ids(self) -> list[int]:
        return group_of(self.work)

    @property
    def excused(self) -> bool:
        return self.work.excused

    @property
    def attempts_allowed(self) -> int | None:
        """None when there is no limit."""
        extra = self.work.adjustment.extra_attempts if self.work.adjustment else 0
        if self.assignment.attempts is None:
            return None
        return max(self.assignment.attempts + extra, len(self.attempts) + self.work.is_invited)

    def attempt(self, essay_id: int) -> Essay | None:
        return next((essay for essay in self.attempts if essay.pk == essay_id), None)

    @property
    def latest(self) -> Essay | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def counting(self) -> Essay | None:
        return next((essay for essay in self.attempts if essay.counts), None)

    @property
    def attempts_left(self) -> int | None:
        if self.attempts_allowed is None:
            return None
        return max(0, self.attempts_allowed - len(self.attempts))

    @property
    def past_due(self) -> bool:
        return deadlines.is_past(self.due_at, timezone.now())

    @property
    def seconds_left(self) -> int | None:
        if self.due_at is None:
            return None
        return int((deadlines.late_from(self.due_at) - timezone.now()).total_seconds())

    @property
    def to_do(self) -> bool:
        return self.invited or not (self.attempts or self.excused or self.refusal)

    @property
    def refusal(self) -> str:
        """Why this student cannot submit now, or nothing if they can."""
        if self.assignment.course.archived:
            return "This course has been archived, so it takes no more essays."
        if not self.assignment.is_open and self.assignment.is_exam:
            return "This exam is not open. Your instructor can open it."
        if not (self.assignment.is_open or (self.work.is_invited and not self.past_due)):
            return "This assignment is not open for essays. Your instructor can open it."
        if self.past_due and not self.assignment.accepts_late:
            return (
                "The due date has passed, and this assignment takes no late "
                f"{self.assignment.work_noun}s. "
                "Your instructor can give you an extension."
            )
        if self.attempts_left == 0:
            return "You have no attempts left. Your instructor can give you another."
        return ""


def group_of(own: coursework.Coursework) -> list[int]:
    """The students whose next attempt this one's would be, if their latest was written in a group.

    They are in that essay's order, without any member who has since gone their own way or left
    the course. Practice is each student's own, unless the group was invited to revise.
    """
    assignment, latest = own.assignment, own.latest_id
    if latest is None or latest not in own.shared_ids:
        return []
    if assignment.practice and not own.next_revision.is_revision:
        return []
    authors = coursework.behind(assignment, [latest]).get(latest, [])
    together = [work.student_id for work in authors if work.latest_id == latest]
    gone = _gone_from(assignment.course_id, together) - {own.student_id}
    members = [pk for pk in together if pk not in gone]
    return members if len(members) > 1 else []


def _gone_from(course_id: int, student_ids: list[int]) -> set[int]:
    """Those of them who have an account that is no longer a student's in this course."""
    enrolled = Membership.objects.filter(course=course_id, role=Role.STUDENT).values("user")
    with_accounts = Student.objects.filter(pk__in=student_ids, user__isnull=False)
    return set(with_accounts.exclude(user__in=enrolled).values_list("pk", flat=True))


def for_each(assignments: QuerySet[Assignment], user: User) -> list[Allowance]:
    """With what a list of marks needs of each attempt."""
    listed = list(assignments.select_related("course").prefetch_related("traits"))
    essays = Essay.objects.select_related("assessment__model").prefetch_related("requests")
    return _for_each(listed, user, essays)


def of(assignment: Assignment, user: User) -> Allowance:
    [found] = _for_each([assignment], user, Essay.objects.all())
    return found


def around(essay: Essay, user: User) -> Allowance:
    """For a page about one attempt, which is not fetched again. All come with their requests."""
    [found] = _for_each([essay.assignment], user, Essay.objects.all(), essay)
    prefetch_related_objects(found.attempts, "requests")
    return found


def able_to_hand_in(assignment: Assignment) -> Iterator[Allowance]:
    """Of the listed students who could hand in work, or another attempt, now."""
    for ids in bulk.chunks(_worth_asking(assignment).values_list("pk", flat=True)):
        for work in coursework.of_students(assignment, ids).values():
            # Only the number of attempts bears on a refusal.
            allowance = Allowance(work, [Essay(pk=pk) for pk in work.attempts])
            if not (allowance.refusal or allowance.excused):
                yield allowance


def is_open_to_newcomers(assignment: Assignment) -> bool:
    """Whether someone who is on no list yet could come into the course and hand in work."""
    return not _refuses_a_first_attempt(assignment) and _is_still_joined(assignment.course)


def _refuses_a_first_attempt(assignment: Assignment) -> bool:
    return bool(Allowance(coursework.Coursework(assignment, 0), []).refusal)


def _is_still_joined(course: Course) -> bool:
    """Whether more students may get accounts. A class in which none has one works on paper."""
    has_a_way_in = course.join_token or PlatformCourse.objects.filter(course=course).exists()
    return bool(has_a_way_in) and course.students.exclude(user=None).exists()


def _worth_asking(assignment: Assignment) -> QuerySet[Student]:
    """Every result page may ask, so the whole class is not read to learn that nobody can."""
    students = assignment.course.students.all()
    if not _is_still_joined(assignment.course):
        students = students.exclude(user=None)
    if assignment.essays.filter(invited=True).exists():
        return students
    adjusted = Q(pk__in=Adjustment.objects.filter(assignment=assignment).values("student"))
    if _refuses_a_first_attempt(assignment):
        return students.filter(adjusted)
    if assignment.attempts is None:
        return students
    used = assignment.essays.exclude(student=None).values("student").annotate(made=Count("pk"))
    used_up = used.filter(made__gte=assignment.attempts).values("student")
    return students.filter(adjusted | ~Q(pk__in=used_up))


def _for_each(
    assignments: list[Assignment], user: User, essays: QuerySet[Essay], *fetched: Essay
) -> list[Allowance]:
    lines = dict(_lines(user))
    # Someone who has no line in a class list yet has no work there.
    works = {
        work.assignment.pk: work
        for work in coursework.across(assignments, {0, *lines.values()})
        if work.student_id == lines.get(work.assignment.course_id, 0)
    }
    found = {essay.pk: essay for essay in fetched}
    wanted = [pk for work in works.values() for pk in work.attempts if pk not in found]
    if wanted:
        found |= essays.defer("text").in_bulk(wanted)
    return [
        Allowance(work, [work.own(found[pk]) for pk in work.attempts if pk in found])
        for work in (works[assignment.pk] for assignment in assignments)
    ]


@CompiledQuery
def _lines(user: User) -> QuerySet[Student, tuple[int, int]]:
    return user.students.order_by().values_list("course", "pk")


def outside_word_limits(assignment: Assignment, words: int) -> bool:
    """Such an essay is still taken, once its author has been told."""
    return words < (assignment.min_words or 0) or words > (assignment.max_words or words)
