"""A student's work over a course, and the trend of their released marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from grading import access
from grading.models import Assignment, Course, Essay, Release, State, Student, Trait, User
from grading.services.base import bulk, coursework, deadlines
from grading.services.base.coursework import Coursework
from grading.services.marks import offers, percentages, student_marks, suggestions


@dataclass(frozen=True)
class CriterionMark:
    trait: Trait
    value: float

    @property
    def level(self) -> str:
        return self.trait.level_names.get(self.trait.scale.label(self.value), "")

    @property
    def percent(self) -> float:
        scale = self.trait.scale
        floor = min(scale.low, 0)
        return 100 * (self.value - floor) / (scale.high - floor)


@dataclass
class SetWork:
    """One assignment. While its names are hidden from staff, it has no `work` or `mark`."""

    assignment: Assignment
    handed_in: bool
    excused: bool = False
    missing: bool = False
    hidden: bool = False
    # Staff are to grade it again, so they are not shown its mark.
    blind: bool = False
    work: Coursework | None = None
    mark: Release | None = None
    # For staff: a person's grade that the student has not been given yet.
    unreleased: float | None = None

    @property
    def essay_id(self) -> int | None:
        if self.mark:
            return self.mark.essay_id
        return self.work.counting_id if self.work else None

    @property
    def late(self) -> bool:
        return self.work is not None and self.work.is_late(self.essay_id)

    @property
    def to_release(self) -> float | None:
        """The mark that `unreleased` would give them, if it differs from the one they have."""
        if self.work is None or self.unreleased is None:
            return None
        value = offers.Offer(self.work, self.unreleased, self.work.penalty).value
        return None if self.mark and self.mark.value == value else value

    @property
    def percent(self) -> float | None:
        """None on a scale of words, until the instructor says what they are worth."""
        if self.mark is None:
            return None
        if percentages.are_known(self.assignment):
            return percentages.of(self.assignment, self.mark.value)
        return percentages.suggested(self.assignment, self.assignment.scale.label(self.mark.value))

    @property
    def criteria(self) -> list[CriterionMark]:
        given = self.mark.traits if self.mark else {}
        traits = self.assignment.traits.all()
        return [CriterionMark(trait, given[trait.key]) for trait in traits if trait.key in given]


@dataclass
class StudentProgress:
    student: Student
    # In the order that they were due.
    entries: list[SetWork] = field(default_factory=list)

    @property
    def trend(self) -> list[tuple[str, float]]:
        """Each marked assignment's title, and the mark as a percentage."""
        percents = ((entry.assignment.title, entry.percent) for entry in self.entries)
        return [(title, percent) for title, percent in percents if percent is not None]

    @property
    def average(self) -> float | None:
        return fmean(percent for _, percent in trend) if (trend := self.trend) else None

    @property
    def handed_in(self) -> int:
        return sum(entry.handed_in for entry in self.entries)

    @property
    def criteria(self) -> list[tuple[CriterionMark, list[tuple[str, float]]]]:
        """Each criterion that several rubrics have, by its name: its latest mark, and its trend."""
        by_name: dict[str, list[tuple[SetWork, CriterionMark]]] = {}
        for entry in self.entries:
            for mark in entry.criteria:
                by_name.setdefault(mark.trait.name.casefold(), []).append((entry, mark))
        return [
            (marks[-1][1], [(entry.assignment.title, mark.percent) for entry, mark in marks])
            for marks in by_name.values()
            if len(marks) > 1
        ]


def own(course: Course, user: User) -> StudentProgress:
    student = user.students.get(course=course)
    return _progress(course, [student], viewer=None)[0]


def of_students(course: Course, students: Sequence[Student], viewer: User) -> list[StudentProgress]:
    """As staff see it."""
    rows = _progress(course, students, viewer)
    _hide_under_review([entry for row in rows for entry in row.entries])
    return rows


def for_the_record(course: Course, viewer: User) -> list[StudentProgress]:
    """The whole class, for a file. A mark under review stands meanwhile, so it is not left out."""
    return _progress(course, list(course.students.all()), viewer)


def assignments_in_order(course: Course) -> QuerySet[Assignment]:
    """As they were due. An exam is one, without its questions."""
    return course.assignments.filter(exam=None).order_by(Coalesce("due_at", "created_at"), "pk")


def _progress(
    course: Course, students: Sequence[Student], viewer: User | None
) -> list[StudentProgress]:
    handed_in = Essay.objects.filter(assignment=OuterRef("pk"), student__isnull=False)
    in_order = assignments_in_order(course).prefetch_related("traits")
    closed = in_order.filter(Exists(handed_in), is_open=False, due_at=None)
    # With no due date, work is missing once the class has handed it in and it is closed.
    ended, now = set(closed.values_list("pk", flat=True)), timezone.now()
    by_id = {student.pk: StudentProgress(student) for student in students}
    for work in coursework.across(in_order, by_id):
        entry = SetWork(work.assignment, handed_in=bool(work.attempts))
        entry.hidden = viewer is not None and work.assignment.hide_names
        # An essay's state says that it is excused, which would give a hidden author away.
        entry.excused = work.excused and not (entry.hidden and entry.handed_in)
        is_over = work.assignment.pk in ended or deadlines.is_past(work.due_at, now)
        entry.missing = is_over and not (entry.handed_in or work.excused)
        if not entry.hidden:
            entry.work, entry.mark = work, student_marks.of(work)
        by_id[work.student_id].entries.append(entry)
    if viewer:
        entries = [entry for one in by_id.values() for entry in one.entries]
        _keep_blind(entries, viewer)
        _add_unreleased(entries, viewer)
    return list(by_id.values())


def _keep_blind(entries: Iterable[SetWork], viewer: User) -> None:
    """A mark that was released automatically is a suggested grade too."""
    withheld = [
        entry
        for entry in entries
        if entry.mark and entry.mark.automatic and entry.assignment.blind_assistants
    ]
    # The viewer has one role in the course, so one assignment answers for them all.
    if withheld and suggestions.is_kept_blind(withheld[0].assignment, viewer):
        for entry in withheld:
            entry.mark = None


def _hide_under_review(entries: Iterable[SetWork]) -> None:
    """Where the attempt that was marked, or the one that counts, is waiting for a blind grade."""
    marked = [
        (entry, {entry.mark.essay_id, entry.work.counting_id or 0})
        for entry in entries
        if entry.mark and entry.work
    ]
    blind = {
        pk
        for ids in bulk.chunks(pk for _, own in marked for pk in own)
        for pk in Essay.objects.filter(pk__in=ids, blind=True).values_list("pk", flat=True)
    }
    for entry, own in marked:
        if own & blind:
            entry.blind, entry.mark, entry.unreleased = True, None, None


def _add_unreleased(entries: Iterable[SetWork], viewer: User) -> None:
    """Only what people gave: a suggested grade shown here could no longer be given blind."""
    counted = [
        (entry, entry.work, entry.work.counting_id)
        for entry in entries
        if entry.work and entry.work.counting_id and not entry.work.excused
    ]
    # A script has no grade of its own, and is graded once all its answers are.
    graded = Essay.objects.filter(Q(grade__isnull=False) | Q(state=State.GRADED), blind=False)
    shown = graded.exclude(access.kept_from(viewer)).values_list("pk", "grade", "mark")
    grades = {
        pk: (grade_id, value)
        for ids in bulk.chunks(pk for _, _, pk in counted)
        for pk, grade_id, value in shown.filter(pk__in=ids)
    }
    for entry, work, essay_id in counted:
        if essay_id in grades:
            mark, now = entry.mark, (*grades[essay_id], work.penalty)
            if mark is None or (mark.grade_id, mark.earned, mark.penalty) != now:
                entry.unreleased = grades[essay_id][1]
