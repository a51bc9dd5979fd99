"""The lists and counts of an assignment's essays."""

import itertools
from collections import Counter
from dataclasses import dataclass
from math import ceil
from typing import Any

from django.db.models import Count, Exists, F, OrderBy, OuterRef, Q, QuerySet

from grading import access
from grading.models import (
    Adjustment,
    Assignment,
    Essay,
    NearCopy,
    Role,
    State,
    Student,
    User,
    on_another_screen,
    written_by,
)
from grading.models.compiled import CompiledQuery
from grading.services.base import essay_state
from grading.services.marks import anonymity
from lsa_core.scale import Scale

MOST_BARS = 13
# What no list of essays needs.
BULKY = (
    *("text", "assessment__neighbours", "assessment__flags"),
    *("assessment__explanation", "assessment__classic_explanation", "assessment__key_points"),
)
ORDERS: dict[str, tuple[str | OrderBy, ...]] = {
    "queue": ("-urgency", "pk"),
    "name": ("student__name", "pk"),
    "low": (F("mark").asc(nulls_last=True), "pk"),
    "high": (F("mark").desc(nulls_last=True), "pk"),
    "newest": ("-submitted_at", "-pk"),
    "shortest": ("word_count", "pk"),
}
# An order by mark would give away the scores that a list is hiding.
BY_GRADE: dict[str, tuple[str | OrderBy, ...]] = {
    "low": (F("grade__value").asc(nulls_last=True), "pk"),
    "high": (F("grade__value").desc(nulls_last=True), "pk"),
}


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    # As a percentage of the tallest.
    height: int


@dataclass(frozen=True)
class StateCounts:
    by_state: dict[str, int]
    bars: list[Bar]

    @property
    def total(self) -> int:
        return sum(self.by_state.values())

    @property
    def to_review(self) -> int:
        return sum(self.by_state[state] for state in essay_state.TO_REVIEW)


def state_counts(
    assignment: Assignment, viewer: User | None = None, *, with_scores: bool = True
) -> StateCounts:
    by_state = dict.fromkeys(State.values, 0)
    by_mark: Counter[float] = Counter()
    for state, mark, count in _tally(assignment, viewer):
        by_state[state] += count
        if mark is not None and state != State.EXCUSED and (with_scores or state != State.SCORED):
            by_mark[mark] += count
    return StateCounts(by_state, _bars(assignment.scale, by_mark) if by_mark else [])


@CompiledQuery
def _tally(assignment: Assignment, viewer: User | None) -> QuerySet[Essay, Any]:
    listed = Essay.objects.filter(assignment=assignment, listed=True)
    if viewer:
        listed = listed.exclude(access.kept_from(viewer))
    return listed.values_list("state", "mark").annotate(Count("pk"))


def listing(
    assignment: Assignment,
    viewer: User,
    *,
    show: str,
    state: str,
    search: str,
    order: str,
    with_scores: bool = True,
) -> QuerySet[Essay]:
    """Rows for the dashboard. `show` names one of the subsets, or else the class."""
    subsets = {
        "examples": Q(student=None),
        "attempts": Q(student__isnull=False),
        "late": Q(listed=True, late=True),
        "outdated": Q(outdated=True),
        "later": Q(awaits_choice=True),
        "mine": Q(listed=True, grader=viewer),
    }
    essays = assignment.essays.filter(subsets.get(show, Q(listed=True)))
    essays = essays.exclude(access.kept_from(viewer))
    if state:
        essays = essays.filter(state=state)
    if search:
        # In a subquery the essays are read as they lie on disk, and not in the list's order.
        essays = essays.filter(pk__in=assignment.essays.filter(_matching(assignment, search)))
    if order not in ORDERS or (order == "name" and assignment.hide_names):
        order = "queue"
    return essays.order_by(*(ORDERS if with_scores else ORDERS | BY_GRADE)[order])


def rows(assignment: Assignment, ids: list[int]) -> list[Essay]:
    """One page of essays. Sorting ids alone first keeps a large class as quick as a small one."""
    essays = assignment.essays.select_related("student", "assessment", "grade", "release")
    found = essays.defer(*BULKY, "assessment__traits").prefetch_related("partners").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def queue(assignment: Assignment, grader: User) -> QuerySet[Essay]:
    """The essays that wait for a grade and are not another grader's, the most urgent first."""
    others = assignment.course.memberships.filter(role__in=access.STAFF_ROLES).exclude(user=grader)
    waiting = assignment.essays.filter(listed=True, state__in=essay_state.TO_REVIEW)
    waiting = waiting.exclude(pk__in=access.own_essay_ids(grader, assignment.pk))
    waiting = waiting.exclude(on_another_screen(assignment, grader))
    if access.role_in(assignment.course_id, grader) != Role.INSTRUCTOR:
        waiting = waiting.exclude(state=State.REQUESTED, grade__role=Role.INSTRUCTOR)
    return waiting.exclude(grader__in=others.values("user")).order_by(*ORDERS["queue"])


def next_to_review(
    assignment: Assignment, grader: User, after: Essay | None = None
) -> Essay | None:
    """The next essay of this grader's queue, going round to its start."""
    waiting = queue(assignment, grader)
    if after is None:
        return waiting.first()
    waiting = waiting.exclude(pk=after.pk)
    later = Q(urgency__lt=after.urgency) | Q(urgency=after.urgency, pk__gt=after.pk)
    return waiting.filter(later).first() or waiting.first()


def not_submitted(assignment: Assignment) -> QuerySet[Student]:
    own = Essay.objects.filter(assignment=assignment, student=OuterRef("pk"))
    # Listed once. Asked for each student, SQLite would read the class's essays for each.
    partners = Essay.partners.through.objects.filter(essay__assignment=assignment).values("student")
    return assignment.course.students.filter(~Exists(own)).exclude(pk__in=partners)


def adjustments_of(assignment: Assignment, students: list[Student]) -> dict[int, Adjustment]:
    return {row.student_id: row for row in assignment.adjustments.filter(student__in=students)}


def near_copies(assignment: Assignment) -> QuerySet[NearCopy]:
    # Starting from the few pairs, and not from the many essays, keeps a large class quick.
    ours = Essay.objects.filter(pk=OuterRef("first"), assignment=assignment)
    return NearCopy.objects.filter(Exists(ours)).order_by("-share", "pk")


def _matching(assignment: Assignment, search: str) -> Q:
    matches = Q(text__icontains=search)
    if not assignment.hide_names:
        named = assignment.course.students.filter(Q(name__icontains=search) | Q(external_id=search))
        matches |= written_by(named) | Q(external_id=search) | Q(group_name__icontains=search)
    else:
        # Many essays are signed, and finding one by that would give its author away.
        signed = anonymity.found_only_by_hidden_words(assignment.essays.filter(matches), search)
        matches &= ~Q(pk__in=signed)
    if (number := search.lower().removeprefix(assignment.work_noun).strip()).isdecimal() and len(
        number
    ) < 18:
        matches |= Q(pk=number)
    return matches


def _bars(scale: Scale, by_mark: Counter[float]) -> list[Bar]:
    """A bar for each point or, on a long scale, for each round stretch that the class reaches."""
    points = scale.points.tolist()
    used = [point for point in points if min(by_mark) <= point <= max(by_mark)]
    if len(points) <= MOST_BARS:
        used = points
    widths = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    width = next(width for width in widths if len(used) <= MOST_BARS * width)
    stretches = itertools.groupby(points, lambda point: (point / scale.step + 0.25) // width)
    bins = [list(within) for _, within in stretches]
    bins = [points for points in bins if points[-1] >= used[0] and points[0] <= used[-1]]
    counts = [sum(by_mark[point] for point in points) for points in bins]
    tallest = max(*counts, 1)
    return [
        Bar(scale.label(points[0]) + "+" * (len(points) > 1), count, ceil(100 * count / tallest))
        for points, count in zip(bins, counts, strict=True)
    ]
