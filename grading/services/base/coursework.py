"""One student's work on one assignment: which attempt counts, and what differs for them.

The members of a group share an essay, but each has their own attempts, adjustment and releases.
For a question of an exam, all but the releases are decided for the exam as a whole.
"""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable

from grading.models import Adjustment, Assignment, Essay, Grade, Release, State, attempts_of
from grading.models.compiled import CompiledQuery
from grading.services.base import bulk, deadlines


class Attempt(NamedTuple):
    """As much of an essay as these rules read."""

    id: int
    attempt: int
    chosen_at: datetime | None
    passed_over: bool
    submitted_at: datetime
    dated: bool
    marked_late: bool
    script_id: int | None
    graded: bool
    invited: bool
    revise_by: datetime | None
    invited_alone: bool
    is_revision: bool
    revision_due_at: datetime | None


@dataclass
class Coursework:
    assignment: Assignment
    student_id: int
    adjustment: Adjustment | None = None
    # By essay, in the order that they were handed in.
    attempts: dict[int, Attempt] = field(default_factory=dict)
    # The attempts that they wrote in a group.
    shared_ids: set[int] = field(default_factory=set)
    # By essay, those that are not withdrawn.
    releases: dict[int, Release] = field(default_factory=dict)
    # For a question: their work on its exam.
    on_exam: "Coursework | None" = None

    @cached_property
    def counting_id(self) -> int | None:
        """Staff's choice, or else the latest attempt. Outside practice, though, a later attempt
        does not displace a released one, nor an ungraded attempt a graded one."""

        def rank(attempt: Attempt) -> tuple[object, ...]:
            choice = attempt.chosen_at.timestamp() if attempt.chosen_at else 0
            decided = (attempt.id in self.releases, attempt.graded)
            return choice, () if self.assignment.practice else decided, attempt.attempt, attempt.id

        if self.on_exam:
            by_script = {attempt.script_id: pk for pk, attempt in self.attempts.items()}
            return by_script.get(self.on_exam.counting_id)
        return max(self.attempts.values(), key=rank).id if self.attempts else None

    @property
    def latest_id(self) -> int | None:
        return next(reversed(self.attempts), None)

    @property
    def excused(self) -> bool:
        adjustment = (self.on_exam or self).adjustment
        return bool(adjustment and adjustment.excused)

    @property
    def due_at(self) -> datetime | None:
        """For their next attempt."""
        return self.due_for(None)

    @property
    def next_revision(self) -> deadlines.RevisionDate:
        """Whether their next attempt would be a revision, and its date."""
        return deadlines.revision_after(self.before(None)[-1:])

    def due_for(self, essay_id: int | None) -> datetime | None:
        """A revision has a date of its own, or none, but loses no time by it."""
        usual = deadlines.due_at(self.assignment, (self.on_exam or self).adjustment)
        own = self.next_revision if essay_id is None else self.attempts[essay_id]
        if not own.is_revision:
            return usual
        if own.revision_due_at is None:
            return None
        extension = self.adjustment.due_at if self.adjustment else None
        return max(filter(None, (own.revision_due_at, usual, extension)))

    def invitation_before(self, essay_id: int | None) -> Attempt | None:
        """The last attempt that they were asked to revise, before this one or their next."""
        return next((one for one in reversed(self.before(essay_id)) if one.invited), None)

    def before(self, essay_id: int | None) -> list[Attempt]:
        return list(takewhile(lambda attempt: attempt.id != essay_id, self.attempts.values()))

    def dated_by(self, essay_id: int) -> Attempt:
        """The attempt that says when this work was handed in. An invited draft that came in time
        is neither earlier nor later than the essay that it revises."""
        invitation = self.invitation_before(essay_id)
        if not (invitation and self.attempts[essay_id].is_revision) or self.is_late(essay_id):
            return self.attempts[essay_id]

        def last_marked(attempt: Attempt) -> tuple[int, bool, int]:
            release = self.releases.get(attempt.id)
            return release.pk if release else 0, attempt.graded, attempt.attempt

        revised = max([*self.before(invitation.id), invitation], key=last_marked)
        return self.dated_by(revised.id)

    def began_late(self, essay_id: int | None) -> bool:
        """Whether it is late, or revises an essay that was."""
        return essay_id is not None and self.is_late(self.dated_by(essay_id).id)

    @property
    def is_invited(self) -> bool:
        """Whether they are asked to revise their latest attempt, and have a mark to go by."""
        if self.latest_id is None or self.excused or not self.releases:
            return False
        return self.attempts[self.latest_id].invited

    @property
    def penalty(self) -> float:
        return self.penalty_on(self.counting_id)

    def penalty_on(self, essay_id: int | None) -> float:
        if self.adjustment is None:
            return 0
        has_lapsed = self.adjustment.for_lateness and not self.began_late(essay_id)
        return 0 if has_lapsed else self.adjustment.penalty

    def is_late(self, essay_id: int | None) -> bool:
        if essay_id is None:
            return False
        attempt = self.attempts[essay_id]
        past_due = attempt.dated and deadlines.is_past(self.due_for(essay_id), attempt.submitted_at)
        adjustment = (self.on_exam or self).adjustment
        extended = adjustment is not None and adjustment.due_at is not None
        return past_due or (attempt.marked_late and not extended)

    def is_told(self, essay_id: int, grade_id: int | None, held: bool) -> bool:
        """Whether staff have nothing newer to tell them of this essay, graded and held so."""
        release = self.releases.get(essay_id)
        if release is None or release.comments_changed or (release.automatic and held):
            return False
        return release.grade_id == grade_id and release.penalty == self.penalty_on(essay_id)

    def awaits_choice(self, essay_id: int) -> bool:
        """Whether it is the latest attempt, does not count, and staff have yet to look into it."""
        if self.on_exam or self.assignment.practice:
            return False
        if self.excused or essay_id == self.counting_id:
            return False
        return essay_id == self.latest_id and not self.attempts[essay_id].passed_over

    def own(self, essay: Essay) -> Essay:
        """A copy of one of their essays, whose derived columns are theirs and not its group's."""
        own = copy(essay)
        own.assignment, own.student_id = self.assignment, self.student_id
        own.counts, own.late = essay.pk == self.counting_id, self.is_late(essay.pk)
        own.release = None if self.excused else self.releases.get(essay.pk)
        own.state = State.EXCUSED if self.excused else essay.state
        return own


def of(assignment: Assignment, student_id: int) -> Coursework:
    return of_students(assignment, [student_id])[student_id]


def of_students(assignment: Assignment, student_ids: Iterable[int]) -> dict[int, Coursework]:
    return {work.student_id: work for work in across([assignment], student_ids)}


def across(assignments: Iterable[Assignment], student_ids: Iterable[int]) -> list[Coursework]:
    """One for each of these students at each of these assignments."""
    listed = list(assignments)
    return [work for ids in bulk.chunks(student_ids) for work in _load(listed, ids)]


def authors_of(essays: QuerySet[Essay]) -> dict[int, list[int]]:
    """By essay of the class: the ids of its student and then of any partners."""
    return _by_essay(_author_rows(essays))


def _author_rows(essays: QuerySet[Essay]) -> QuerySet[Essay, Any]:
    """An essay has a row for each partner, or one with none."""
    rows = essays.filter(student__isnull=False).values_list("pk", "student", "partners")
    return rows.order_by("pk", "partners__pk")


@CompiledQuery
def _author_rows_by_id(essay_ids: list[int]) -> QuerySet[Essay, Any]:
    return _author_rows(Essay.objects.filter(pk__in=essay_ids))


def _by_essay(author_rows: Iterable[tuple[int, int, int | None]]) -> dict[int, list[int]]:
    authors: dict[int, list[int]] = {}
    for essay_id, student_id, partner_id in author_rows:
        authors.setdefault(essay_id, [student_id]).extend([partner_id] if partner_id else [])
    return authors


def behind(assignment: Assignment, essay_ids: Iterable[int]) -> dict[int, list[Coursework]]:
    """By essay of the class: the coursework of each of its authors."""
    authors: dict[int, list[int]] = {}
    for ids in bulk.chunks(essay_ids):
        authors |= _by_essay(_author_rows_by_id(ids))
    works = of_students(assignment, (pk for own in authors.values() for pk in own))
    # An essay that was deleted, or changed hands, between the two reads has no such author.
    return {
        essay_id: [works[pk] for pk in own if essay_id in works[pk].attempts]
        for essay_id, own in authors.items()
    }


def recipients(essay_id: int, authors: list[Coursework]) -> list[Coursework]:
    """Those who get this essay's mark: not the excused, nor a member whose own essay counts."""
    counted = [work for work in authors if work.counting_id == essay_id]
    return [work for work in counted or authors if not work.excused]


def deciding_grades() -> QuerySet[Grade]:
    """The grades that can decide a mark."""
    return Grade.objects.filter(retracted_at=None).exclude(reason=Grade.Reason.SECOND)


def _load(assignments: list[Assignment], student_ids: list[int]) -> list[Coursework]:
    works = {(one.pk, pk): Coursework(one, pk) for one in assignments for pk in student_ids}
    here = [one.pk for one in assignments]
    for adjustment in _adjustments(here, student_ids):
        works[adjustment.assignment_id, adjustment.student_id].adjustment = adjustment
    rows = _attempt_rows(here, student_ids, any(one.is_exam for one in assignments))
    places = {}
    for assignment_id, student_id, partner_id, *columns in rows:
        attempt = Attempt(*columns)
        places[attempt.id] = assignment_id, student_id
        for author in (student_id, partner_id):
            if work := works.get((assignment_id, author)):
                work.attempts[attempt.id] = attempt
                if partner_id:
                    work.shared_ids.add(attempt.id)
    for ids in bulk.chunks(places):
        for release in _releases(ids):
            assignment_id, student_id = places[release.essay_id]
            if work := works.get((assignment_id, release.partner_id or student_id)):
                work.releases[release.essay_id] = release
    # By id, so that an exam is fetched once however many of its questions are here.
    if questions := {one.exam_id: one for one in assignments if one.exam_id}:
        for on_exam in _load([one.whole for one in questions.values()], student_ids):
            for one in assignments:
                if one.exam_id == on_exam.assignment.pk:
                    works[one.pk, on_exam.student_id].on_exam = on_exam
    return list(works.values())


@CompiledQuery
def _adjustments(assignment_ids: list[int], student_ids: list[int]) -> QuerySet[Adjustment]:
    return Adjustment.objects.filter(assignment__in=assignment_ids, student__in=student_ids)


@CompiledQuery
def _attempt_rows(
    assignment_ids: list[int], student_ids: list[int], with_exams: bool
) -> QuerySet[Essay, Any]:
    """An essay has a row for each partner, or one with none."""
    essays = attempts_of(student_ids, assignment_ids)
    graded: Combinable | Q = Exists(deciding_grades().filter(essay=OuterRef("pk")))
    if with_exams:
        graded |= Exists(deciding_grades().filter(essay__script=OuterRef("pk")))
    rows = essays.annotate(graded=graded).order_by("attempt", "pk")
    return rows.values_list("assignment", "student", "partners", *Attempt._fields)


@CompiledQuery
def _releases(essay_ids: list[int]) -> QuerySet[Release]:
    return Release.objects.filter(essay__in=essay_ids, withdrawn_at=None)
