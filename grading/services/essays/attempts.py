"""Putting a student's attempts in order when some arrive out of turn."""

from collections import Counter
from collections.abc import Iterable

from grading.models import Assignment
from grading.services.base import bulk, essay_state


def renumber(assignment: Assignment, student_ids: Iterable[int]) -> None:
    """Number these students' attempts at a locked assignment by when they were handed in."""
    for ids in bulk.chunks(student_ids):
        own = assignment.essays.filter(student__in=ids).order_by("submitted_at", "attempt", "pk")
        numbers: Counter[int] = Counter()
        rows = []
        for pk, student in own.values_list("pk", "student"):
            numbers[student] += 1
            rows.append({"id": pk, "attempt": numbers[student]})
        bulk.save_columns(assignment, rows)
        essay_state.refresh(assignment, [row["id"] for row in rows])
