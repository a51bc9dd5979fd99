"""Where each essay stands, derived in one place from its grades, scores and releases.

A service that changes any of those does so inside `locks.locked`, and then calls `refresh`.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from grading.models import (
    Adjustment,
    Assignment,
    Essay,
    Grade,
    NearCopy,
    Pick,
    Release,
    ReviewRequest,
    Role,
    State,
)
from grading.services.base import bulk, grade_return

DERIVED = (
    *("grade_id", "release_id", "counts", "listed", "state"),
    *("held", "blind", "late", "mark", "urgency"),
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


def due_at(assignment: Assignment, adjustment: Adjustment | None) -> datetime | None:
    """The class's date may have moved past an extension, or gone, since that was given."""
    if assignment.due_at and adjustment and adjustment.due_at:
        return max(assignment.due_at, adjustment.due_at)
    return assignment.due_at


def refresh(assignment: Assignment, essay_ids: Iterable[int] | None = None) -> None:
    """Bring these essays, or all, up to date, with their authors' other attempts."""
    essays = Essay.objects.filter(assignment=assignment)
    for ids in bulk.chunks(essays.values_list("pk", flat=True) if essay_ids is None else essay_ids):
        authors = Essay.objects.filter(pk__in=ids, student__isnull=False).values("student")
        attempts = essays.filter(student__in=authors).values_list("pk", flat=True)
        _refresh(assignment, sorted({*ids, *attempts}))


def _refresh(assignment: Assignment, ids: list[int]) -> None:
    essays = list(
        Essay.objects.filter(pk__in=ids)
        .select_for_update(of=["self"])
        .values_list(
            *("id", "student_id", "attempt", "chosen", "submitted_at", "marked_late", "problem"),
            "dated",
            *("assessment__score", "assessment__held", "assessment__doubt", *DERIVED),
            named=True,
        )
    )
    grades = _prevailing_grades(ids)
    live = Release.objects.filter(essay__in=ids, withdrawn_at=None).defer("traits", "comment")
    releases = {release.essay_id: release for release in live}
    requested = _essay_ids(ReviewRequest.objects.filter(essay__in=ids, closed_at=None))
    drawn = _essay_ids(Pick.objects.filter(essay__in=ids, reason=Grade.Reason.SPOT_CHECK))
    pairs = NearCopy.objects.filter(Q(first__in=ids) | Q(second__in=ids))
    copied = {pk for pair in pairs.values_list("first", "second") for pk in pair}
    adjusted = assignment.adjustments.filter(student__in={essay.student_id for essay in essays})
    adjustments = {adjustment.student_id: adjustment for adjustment in adjusted}
    counting = _counting_attempts(essays)

    changed = []
    for essay in essays:
        grade_id, value = grades.get(essay.id, (None, None))
        release, adjustment = releases.get(essay.id), adjustments.get(essay.student_id)
        held = bool(essay.problem or essay.assessment__held or essay.id in copied)
        blind = essay.id in requested or (essay.id in drawn and grade_id is None)
        score = None if held else essay.assessment__score
        if adjustment and adjustment.excused:
            state = State.EXCUSED
        elif essay.id in requested:
            state = State.REQUESTED
        elif release and _is_current(release, grade_id, held, adjustment):
            state = State.RELEASED
        elif grade_id:
            state = State.GRADED
        else:
            state = State.HELD if held else State.WAITING if score is None else State.SCORED
        doubt = essay.assessment__doubt
        row = {
            "grade_id": grade_id,
            "release_id": release.pk if release else None,
            "counts": essay.id in counting,
            "listed": essay.id in counting or state == State.REQUESTED,
            "state": state,
            "held": held,
            "blind": blind,
            "late": _is_late(essay, assignment, adjustment),
            "mark": None if blind else score if value is None else value,
            "urgency": URGENCY[state] if state in URGENCY else 1 + doubt / (1 + doubt),
        }
        if any(getattr(essay, column) != row[column] for column in DERIVED):
            changed.append({"id": essay.id, **row})
    bulk.save_columns(assignment, changed)
    if releases or any(essay.release_id for essay in essays):
        grade_return.request(assignment)


def _essay_ids(rows: QuerySet[Any]) -> set[int]:
    return set(rows.values_list("essay", flat=True))


def _prevailing_grades(ids: list[int]) -> dict[int, tuple[int, float]]:
    """By essay: its instructors' latest grade, or else its assistants' latest."""
    standing = Grade.objects.filter(essay__in=ids, retracted_at=None)
    rows = standing.exclude(reason=Grade.Reason.SECOND).values_list("essay", "pk", "value", "role")
    ranked = sorted(rows, key=lambda row: (row[3] == Role.INSTRUCTOR, row[1]))
    return {essay_id: (pk, value) for essay_id, pk, value, _ in ranked}


def _counting_attempts(essays: Iterable[Any]) -> set[int]:
    attempts = defaultdict(list)
    for essay in essays:
        if essay.student_id:
            attempts[essay.student_id].append((essay.chosen, essay.attempt, essay.id))
    return {max(own)[-1] for own in attempts.values()}


def _is_current(
    release: Release, grade_id: int | None, held: bool, adjustment: Adjustment | None
) -> bool:
    """Whether staff have nothing newer to tell the student."""
    if release.automatic and held:
        return False
    penalty = adjustment.penalty if adjustment else 0
    return release.grade_id == grade_id and release.penalty == penalty


def _is_late(essay: Any, assignment: Assignment, adjustment: Adjustment | None) -> bool:
    due = due_at(assignment, adjustment)
    past_due = due is not None and essay.dated and essay.submitted_at > due
    return past_due or (essay.marked_late and not (adjustment and adjustment.due_at))
