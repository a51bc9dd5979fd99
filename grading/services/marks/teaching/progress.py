"""A student's work over a course, and the trend of their released marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from django.db.models.functions import Coalesce

from grading import access
from grading.models import Assignment, Course, Essay, Release, Student, Trait, User
from grading.services.base import coursework
from grading.services.base.coursework import Coursework
from grading.services.marks import percentages, student_marks, suggestions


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
class Entry:
    """One assignment. While its names are hidden from staff, it has only `handed_in`."""

    assignment: Assignment
    handed_in: bool
    hidden: bool = False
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
class Progress:
    student: Student
    # In the order that they were due.
    entries: list[Entry] = field(default_factory=list)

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
        by_name: dict[str, list[tuple[Entry, CriterionMark]]] = {}
        for entry in self.entries:
            for mark in entry.criteria:
                by_name.setdefault(mark.trait.name.casefold(), []).append((entry, mark))
        return [
            (marks[-1][1], [(entry.assignment.title, mark.percent) for entry, mark in marks])
            for marks in by_name.values()
            if len(marks) > 1
        ]


def own(course: Course, user: User) -> Progress:
    student = user.students.get(course=course)
    return _progress(course, [student], viewer=None)[0]


def of_students(course: Course, students: Sequence[Student], viewer: User) -> list[Progress]:
    """As staff see it."""
    return _progress(course, students, viewer)


def _progress(course: Course, students: Sequence[Student], viewer: User | None) -> list[Progress]:
    assignments = course.assignments.filter(exam=None).prefetch_related("traits")
    in_order = assignments.order_by(Coalesce("due_at", "created_at"), "pk")
    by_id = {student.pk: Progress(student) for student in students}
    for work in coursework.across(in_order, by_id):
        entry = Entry(work.assignment, handed_in=bool(work.attempts))
        entry.hidden = viewer is not None and work.assignment.hide_names
        if not entry.hidden:
            entry.work, entry.mark = work, student_marks.of(work)
        by_id[work.student_id].entries.append(entry)
    if viewer:
        entries = [entry for one in by_id.values() for entry in one.entries]
        _keep_blind(entries, viewer)
        _add_unreleased(entries, viewer)
    return list(by_id.values())


def _keep_blind(entries: Iterable[Entry], viewer: User) -> None:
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


def _add_unreleased(entries: Iterable[Entry], viewer: User) -> None:
    counted = [
        (entry, entry.work.counting_id)
        for entry in entries
        if entry.work and not entry.work.excused
    ]
    essays = Essay.objects.filter(pk__in=[pk for _, pk in counted if pk], blind=False)
    graded = essays.filter(grade__isnull=False).exclude(access.kept_from(viewer))
    grades = {pk: grade for pk, *grade in graded.values_list("pk", "grade", "grade__value")}
    for entry, essay_id in counted:
        if essay_id in grades and not (entry.mark and entry.mark.grade_id == grades[essay_id][0]):
            entry.unreleased = grades[essay_id][1]
