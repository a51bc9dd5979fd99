"""What becomes of the grades that are totals of ticks, when the answer key changes."""

from collections import Counter
from dataclasses import dataclass

from django.utils import timezone

from grading.models import Assignment, Grade
from grading.services.base import bulk, essay_state
from grading.services.base.answer_keys import Key


@dataclass(frozen=True)
class Effect:
    """Each is a count of essays, by the grade that prevails."""

    # Each: the grade now, what it becomes, and for how many.
    changes: list[tuple[str, str, int]]
    # Of those, the ones whose student has been given a mark.
    released: int
    # They keep their grade until a person has ticked the new points.
    awaiting: int
    # Graded by hand, so that the points do not bear on them.
    by_hand: int
    # They lose their ticks for a point that is deleted.
    losing_ticks: int
    # In words, if the assignment's scale changes with the key.
    new_scale: str = ""

    @property
    def changed(self) -> int:
        return sum(count for _, _, count in self.changes)


def before_change(locked: Assignment) -> dict[int, tuple[str, set[str]]]:
    """By graded essay: its grade in words, and the points that it has ticks for."""
    graded = locked.essays.filter(grade__isnull=False)
    rows = graded.values_list("pk", "grade__value", "grade__ticks")
    return {pk: (locked.scale.label(value), set(ticks)) for pk, value, ticks in rows}


def add_up_again(key: Key) -> bool:
    """For a locked assignment. Returns whether any grade changed.

    Grades are never edited: the old ones are taken back, and stay in each essay's history.
    """
    if not key.sets_grade:
        return False
    standing = list(Grade.objects.filter(essay__assignment=key.assignment, retracted_at=None))
    totals = {grade.pk: key.total(grade.ticks) for grade in standing if grade.by_points}
    essays = {
        grade.essay_id for grade in standing if totals.get(grade.pk) not in (None, grade.value)
    }
    # All of an essay's grades are given again in their order, so the same one prevails.
    grades, now = [grade for grade in standing if grade.essay_id in essays], timezone.now()
    for ids in bulk.chunks(grade.pk for grade in grades):
        Grade.objects.filter(pk__in=ids).update(retracted_at=now)
    for grade in grades:
        if (total := totals.get(grade.pk)) is not None:
            grade.value = total
        grade.pk, grade.score_then = None, None
        grade.carried, grade.created_at = Grade.Carried.RETOTALLED, now
    Grade.objects.bulk_create(grades, batch_size=500)
    essay_state.refresh(key.assignment, essays)
    return bool(grades)


def effect(
    locked: Assignment, key: Key | None, before: dict[int, tuple[str, set[str]]], deleted: set[str]
) -> Effect:
    graded = locked.essays.filter(grade__isnull=False)
    changes: Counter[tuple[str, str]] = Counter()
    released = 0
    for pk, value, release in graded.order_by("-grade__value").values_list(
        "pk", "grade__value", "release"
    ):
        if (now := locked.scale.label(value)) != before[pk][0]:
            changes[before[pk][0], now] += 1
            released += release is not None
    return Effect(
        changes=[(*change, count) for change, count in changes.items()],
        released=released,
        awaiting=graded.filter(key.awaiting_ticks).count() if key else 0,
        by_hand=graded.filter(grade__by_points=False, problem="").count(),
        losing_ticks=sum(bool(ticked & deleted) for _, ticked in before.values()),
    )
