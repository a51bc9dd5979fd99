"""What becomes of stored grades when an assignment's scale or rubric changes.

A stored number means nothing apart from its scale, so the instructor must say how to carry it over.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from django.utils import timezone

from grading.models import Assignment, Grade, ScaleChange
from grading.services.base import bulk, essay_state
from grading.services.marks import percentages
from lsa_core import InputError
from lsa_core.scale import Scale, Trait, weighted_total


class Way(StrEnum):
    KEEP = "keep"
    CONVERT = "convert"
    DISCARD = "discard"


@dataclass(frozen=True)
class Rubric:
    scale: Scale
    # By key, and only where the overall grade is their total.
    summed: Mapping[str, Trait]
    traits: Mapping[str, Trait]

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        traits = {trait.key: trait.for_engine() for trait in assignment.traits.all()}
        summed = traits if assignment.overall == Assignment.Overall.TOTAL else {}
        return cls(assignment.scale, summed, traits)

    def total(self, grade: Mapping[str, float]) -> float | None:
        if not self.summed or not grade.keys() >= self.summed.keys():
            return None
        by_name = {trait.name: grade[key] for key, trait in self.summed.items()}
        return weighted_total(list(self.summed.values()), by_name, self.scale)

    @property
    def weights(self) -> dict[str, float]:
        return {key: trait.weight for key, trait in self.summed.items()}


@dataclass(frozen=True)
class Example:
    """One stored grade in words, and what each way makes of it. `kept` is empty if it cannot be."""

    of: str
    now: str
    kept: str
    converted: str


class ChoiceNeeded(InputError):
    """Nothing was saved. Save again with a `Way` and this `token`, which stands for the change."""

    def __init__(self, grades: int, examples: Sequence[Example], token: str) -> None:
        super().__init__(
            "This changes what the grades and penalties already given mean. "
            "Choose what becomes of them, and save again."
        )
        self.grades, self.examples, self.token = grades, examples, token
        self.can_keep = all(example.kept for example in examples)


def carry_over(assignment: Assignment, old: Rubric, way: Way | None, token: str) -> None:
    """Bring a locked assignment's grades from the old rubric onto the one just saved."""
    new = Rubric.of(assignment)
    moved = [key for key in old.traits if key in new.traits]
    moved = [key for key in moved if _reinterprets(old.traits[key].scale, new.traits[key].scale)]
    rescaled = _reinterprets(old.scale, new.scale)
    if not (rescaled or moved or (new.summed and new.weights != old.weights)):
        return
    if rescaled or moved:
        _check_nothing_is_released(assignment)
    grades = list(Grade.objects.filter(essay__assignment=assignment, retracted_at=None))
    affected = [
        grade
        for grade in grades
        if rescaled
        or grade.traits.keys() & moved
        or new.total(grade.traits) not in (None, grade.value)
    ]
    penalised = rescaled and assignment.adjustments.filter(penalty__gt=0).exists()
    if affected or penalised:
        question = ChoiceNeeded(
            len(affected), _examples(affected, old, new, moved), _token(old, new)
        )
        if way is None or token != question.token or (way is Way.KEEP and not question.can_keep):
            raise question
        if way is Way.DISCARD:
            _check_nothing_is_released(assignment)
        if penalised:
            _carry_penalties(assignment, old.scale, way)
    if rescaled:
        change = ScaleChange(assignment=assignment)
        change.scale = old.scale
        change.save()
    if way and affected and (rescaled or moved or way is not Way.KEEP):
        # All of an essay's grades are given again in their order, so the same one prevails.
        essays = {grade.essay_id for grade in affected}
        _replace([grade for grade in grades if grade.essay_id in essays], old, new, way)
        essay_state.refresh(assignment, essays)


def _reinterprets(old: Scale, new: Scale) -> bool:
    """False where every old grade stands and means the same, as when half points are added."""
    if old.labels or new.labels or (old.low, old.high) != (new.low, new.high):
        return old != new
    return not new.contains(old.low + old.step)


def _check_nothing_is_released(assignment: Assignment) -> None:
    if released := assignment.essays.filter(release__isnull=False).count():
        raise InputError(
            f"Students can see marks on the present scale ({released:,} released). "
            "Withdraw them on the release page, then change the scale or the rubric."
        )


def _token(old: Rubric, new: Rubric) -> str:
    # Without keys: a new trait gets another each time that its saving is rolled back.
    shapes = [(each.scale, bool(each.summed), list(each.traits.values())) for each in (old, new)]
    return hashlib.sha256(repr(shapes).encode()).hexdigest()


def _carried(value: float, old: Scale, new: Scale, way: Way) -> float:
    if way is Way.KEEP:
        return new.parse(old.label(value))
    # A C is not half marks, and 65 out of 100 is no B.
    if new.high == 100 and (worth := _usual_percents(old)):
        return float(new.snap(worth[value]))
    if old.high == 100 and (worth := _usual_percents(new)):
        return min(worth, key=lambda point: (abs(worth[point] - value), -point))
    share = (value - old.low) / (old.high - old.low)
    return float(new.snap(new.low + share * (new.high - new.low)))


def _usual_percents(scale: Scale) -> dict[float, float]:
    """By point, if every label is a letter grade."""
    found = {float(point): percentages.usual(label) for point, label in enumerate(scale.labels)}
    known = {point: percent for point, percent in found.items() if percent is not None}
    return known if len(known) == len(found) else {}


def _carried_grade(
    grade: Grade, old: Rubric, new: Rubric, way: Way
) -> tuple[float, dict[str, float]]:
    traits = {
        key: _carried(value, old.traits[key].scale, new.traits[key].scale, way)
        for key, value in grade.traits.items()
        if key in new.traits
    }
    total = new.total(traits) if way is Way.CONVERT else None
    return _carried(grade.value, old.scale, new.scale, way) if total is None else total, traits


def _examples(grades: list[Grade], old: Rubric, new: Rubric, moved: list[str]) -> list[Example]:
    def example(of: str, value: float, before: Scale, after: Scale, converted: float) -> Example:
        try:
            kept = after.label(_carried(value, before, after, Way.KEEP))
        except InputError:
            kept = ""
        return Example(of, before.label(value), kept, after.label(converted))

    overall = {(grade.value, _carried_grade(grade, old, new, Way.CONVERT)[0]) for grade in grades}
    found = [example("Overall", value, old.scale, new.scale, to) for value, to in sorted(overall)]
    for key in moved:
        before, after = old.traits[key].scale, new.traits[key].scale
        for value in sorted({grade.traits[key] for grade in grades if key in grade.traits}):
            converted = _carried(value, before, after, Way.CONVERT)
            found.append(example(new.traits[key].name, value, before, after, converted))
    return found


def _replace(grades: list[Grade], old: Rubric, new: Rubric, way: Way) -> None:
    """Grades are never edited: the old ones are taken back, and stay in each essay's history."""
    now = timezone.now()
    for ids in bulk.chunks(grade.pk for grade in grades):
        Grade.objects.filter(pk__in=ids).update(retracted_at=now)
    if way is not Way.DISCARD:
        for grade in grades:
            grade.value, grade.traits = _carried_grade(grade, old, new, way)
            grade.pk, grade.score_then, grade.created_at = None, None, now
        Grade.objects.bulk_create(grades, batch_size=500)


def _carry_penalties(assignment: Assignment, old: Scale, way: Way) -> None:
    new = assignment.scale
    factor = 1 if way is Way.KEEP else (new.high - new.low) / (old.high - old.low)
    for adjustment in assignment.adjustments.filter(penalty__gt=0):
        # Snapped from the top, so that half a step rounds in the student's favour.
        left = float(new.snap(new.high - adjustment.penalty * factor))
        adjustment.penalty = round(new.high - left, 9)
        adjustment.save(update_fields=["penalty"])
