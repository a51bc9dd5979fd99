"""Keeping an essay's derived columns true to its grades, scores, releases and authors.

A service that changes any of those does so inside `locks.locked`, and then calls `refresh`.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from grading.models import (
    Assignment,
    Essay,
    Grade,
    NearCopy,
    Pick,
    ReviewRequest,
    Role,
    State,
)
from grading.models.compiled import CompiledQuery
from grading.services.base import bulk, coursework, exam_parts, grade_return
from grading.services.base.coursework import Coursework

DERIVED = (
    *("grade_id", "release_id", "counts", "listed", "state", "held", "blind"),
    *("late", "outdated", "awaits_choice", "mark", "urgency"),
)
# A scored essay's urgency is its doubt, squeezed between those of the states around it.
URGENCY = {
    State.HELD: 3,
    State.REQUESTED: 2,
    State.WAITING: 0,
    State.GRADED: -1,
    State.RELEASED: -2,
    State.EXCUSED: -3,
}
TO_REVIEW = (State.HELD, State.REQUESTED, State.SCORED, State.WAITING)


def refresh(assignment: Assignment, essay_ids: Iterable[int] | None = None) -> None:
    """Bring these essays, or all, up to date, with their authors' other attempts."""
    essays = Essay.objects.filter(assignment=assignment)
    changed = essays.values_list("pk", flat=True) if essay_ids is None else essay_ids
    if assignment.is_exam or assignment.exam_id:
        for part, ids in exam_parts.affected(assignment, changed):
            _refresh_with_other_attempts(part, ids)
    else:
        _refresh_with_other_attempts(assignment, changed)


def _refresh_with_other_attempts(assignment: Assignment, essay_ids: Iterable[int]) -> None:
    for ids in bulk.chunks(essay_ids):
        behind = coursework.behind(assignment, ids)
        others = {pk for own in behind.values() for work in own for pk in work.attempts} - {*ids}
        behind |= coursework.behind(assignment, others)
        _refresh(assignment, sorted({*ids, *others}), behind)


def _refresh(assignment: Assignment, ids: list[int], behind: dict[int, list[Coursework]]) -> None:
    essays = _as_stored(ids)
    grades = _prevailing_grades(ids)
    totals = exam_parts.totals(assignment, ids) if assignment.is_exam else {}

    changed = []
    for essay in essays:
        grade_id, value = grades.get(essay.id, (None, None))
        authors = behind.get(essay.id, [])
        recipients = coursework.recipients(essay.id, authors)
        counts = any(work.counting_id == essay.id for work in authors)
        held = bool(essay.problem or essay.assessment__held or essay.is_copy)
        blind = essay.is_requested or (essay.is_drawn and grade_id is None)
        score = None if held else essay.assessment__score
        untold = [work for work in recipients if not work.is_told(essay.id, grade_id, held)]
        graded, asked, doubt = bool(grade_id), essay.is_requested, essay.assessment__doubt
        if total := totals.get(essay.id):
            score, graded, doubt = total.value, total.graded, total.doubt
            held, blind, asked = total.held, total.blind, total.requested
            untold = untold if total.released else recipients
        # Blank answers are confirmed all at once, and would only clutter the queue.
        awaits_zero = essay.problem == exam_parts.BLANK and not graded
        if authors and not recipients:
            state = State.EXCUSED
        elif asked:
            state = State.REQUESTED
        elif recipients and not untold:
            state = State.RELEASED
        elif graded:
            state = State.GRADED
        else:
            state = State.HELD if held else State.WAITING if score is None else State.SCORED
        releases = (work.releases.get(essay.id) for work in (*recipients, *authors))
        row = {
            "grade_id": grade_id,
            "release_id": next((release.pk for release in releases if release), None),
            "counts": counts,
            "listed": (counts and not awaits_zero) or state == State.REQUESTED,
            "state": state,
            "held": held,
            "blind": blind,
            "late": any(work.is_late(essay.id) for work in recipients or authors),
            "outdated": counts and any(_has_seen_a_mark(work, essay.id) for work in untold),
            "awaits_choice": any(work.awaits_choice(essay.id) for work in authors),
            "mark": None if blind else score if value is None else value,
            "urgency": URGENCY[state] if state in URGENCY else 1 + doubt / (1 + doubt),
        }
        if any(getattr(essay, column) != row[column] for column in DERIVED):
            changed.append({"id": essay.id, **row})
    bulk.save_columns(assignment, changed)
    if any(essay.release_id for essay in essays) or any(row["release_id"] for row in changed):
        grade_return.request(assignment)


@CompiledQuery
def _as_stored(ids: list[int]) -> QuerySet[Essay, Any]:
    # A `no_key` lock still lets others add rows that refer to these essays. Without it, a page that
    # records who has seen a score would wait here, and could deadlock.
    essays = Essay.objects.filter(pk__in=ids).select_for_update(of=["self"], no_key=True)
    scored = ("assessment__score", "assessment__held", "assessment__doubt")
    # One query, since a class at its deadline waits for each.
    essay = OuterRef("pk")
    facts = {
        "is_requested": Exists(ReviewRequest.objects.filter(essay=essay, closed_at=None)),
        "is_drawn": Exists(Pick.objects.filter(essay=essay, reason=Grade.Reason.SPOT_CHECK)),
        "is_copy": Exists(NearCopy.objects.filter(first=essay))
        | Exists(NearCopy.objects.filter(second=essay)),
    }
    columns = ("id", "problem", *scored, *facts, *DERIVED)
    return essays.annotate(**facts).values_list(*columns, named=True)


@CompiledQuery
def _grades(ids: list[int]) -> QuerySet[Grade, Any]:
    grades = coursework.deciding_grades().filter(essay__in=ids)
    return grades.values_list("essay", "pk", "value", "role")


def _prevailing_grades(ids: list[int]) -> dict[int, tuple[int, float]]:
    """By essay: its instructors' latest grade, or else its assistants' latest."""
    ranked = sorted(_grades(ids), key=lambda row: (row[3] == Role.INSTRUCTOR, row[1]))
    return {essay_id: (pk, value) for essay_id, pk, value, _ in ranked}


def _has_seen_a_mark(work: Coursework, essay_id: int) -> bool:
    """In practice each draft stands alone, so a new one does not outdate an earlier one's mark."""
    return essay_id in work.releases if work.assignment.practice else bool(work.releases)
