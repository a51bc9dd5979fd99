"""Asking students to revise an essay whose mark they have.

An invitation lies on the attempt that was their latest. `coursework` says what it allows.
"""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Assignment, Essay
from grading.services.base import bulk, coursework, deadlines, essay_state, locks
from grading.services.base.coursework import Attempt, Coursework
from grading.services.marks import student_marks
from lsa_core import InputError


def marked(assignment: Assignment, essay: Essay | None = None) -> list[Coursework]:
    """The students who have a mark to revise from: all, or this essay's authors."""
    if essay is None:
        return [work for work, _ in student_marks.of_class(assignment)]
    authors = coursework.behind(assignment, [essay.pk]).get(essay.pk, [])
    return [work for work in authors if student_marks.of(work)]


def has_revised(work: Coursework) -> bool:
    return not work.is_invited and _latest(work).is_revision


def invite(
    assignment: Assignment,
    *,
    due_at: datetime | None,
    essay: Essay | None = None,
    up_to: float | None = None,
    again: bool = False,
) -> int:
    """Returns how many students are invited. Those who were already get the new date, but the
    class's does not cut short one that they were given alone.

    `up_to` is the highest mark to invite, and `again` takes in those who have revised before.
    """
    if deadlines.is_past(due_at, timezone.now()):
        raise InputError("That date has passed. Give a later one, or none.")
    if assignment.work_noun != "essay":
        raise InputError("An exam cannot be revised. Give the student another attempt at it.")
    with locks.locked(assignment) as current:
        works = [
            work
            for work in marked(current, essay)
            if (mark := student_marks.of(work)) and (up_to is None or mark.value <= up_to)
            if essay or again or not has_revised(work)
        ]
        to_date = (work for work in works if essay or not _has_longer(work, due_at))
        _set(current, to_date, invited=True, revise_by=due_at, invited_alone=essay is not None)
    return len(works)


def end(assignment: Assignment, essay: Essay | None = None) -> int:
    """For those who have not revised yet. A draft that came in time stays on time."""
    with locks.locked(assignment) as current:
        works = [work for work in marked(current, essay) if work.is_invited]
        # One member's revision answers the invitation on their group's essay, so that must stay.
        shared = coursework.behind(current, {work.latest_id or 0 for work in works})
        answered = {pk for pk, own in shared.items() if any(one.latest_id != pk for one in own)}
        _set(current, (work for work in works if work.latest_id not in answered), invited=False)
    return sum(work.latest_id not in answered for work in works)


def class_date(invited: Iterable[Coursework]) -> datetime | None:
    """The date that these students were given together, if any were, or else one of theirs."""
    latest = sorted(map(_latest, invited), key=lambda attempt: attempt.invited_alone)
    return latest[0].revise_by if latest else None


def _latest(work: Coursework) -> Attempt:
    return work.before(None)[-1]


def _has_longer(work: Coursework, due_at: datetime | None) -> bool:
    latest = _latest(work)
    if not latest.invited_alone or due_at is None:
        return False
    return latest.revise_by is None or latest.revise_by > due_at


def _set(locked: Assignment, works: Iterable[Coursework], **columns: object) -> None:
    latest = {work.latest_id or 0 for work in works}
    for ids in bulk.chunks(latest):
        essays: QuerySet[Essay] = locked.essays.filter(pk__in=ids)
        essays.update(**{"revise_by": None, "invited_alone": False, **columns})
    essay_state.refresh(locked, latest)
