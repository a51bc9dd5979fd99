"""What becomes of stored grades when an assignment's scale or rubric changes.

A stored number means nothing apart from its scale, so the instructor must say how to carry it over.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from django.db.models.functions import Coalesce
from django.utils import timezone

from grading.models import Adjustment, Assignment, Grade, ScaleChange
from grading.services.assignments.conversion import RubricChange, Way, carried
from grading.services.base import answer_keys, bulk, coursework, essay_state
from grading.services.base.digests import digest_of
from grading.services.marks.rubric import Rubric
from lsa_core import InputError
from lsa_core.scale import Scale

TO_FINISH = "to finish grading"


@dataclass(frozen=True)
class RescaledGrade:
    """One stored grade in words, and what each way makes of it. `kept` is empty if it cannot be."""

    of: str
    now: str
    kept: str
    converted: str


@dataclass(frozen=True)
class Penalty:
    adjustment: Adjustment
    # What it is taken from now, if the student has a grade or a score.
    earned: float | None
    grade: Grade | None


class ChoiceNeeded(InputError):
    """Nothing was saved. Save again with a `Way` and this `token`, which stands for the change."""

    def __init__(self, grades: int, examples: Sequence[RescaledGrade], token: str) -> None:
        super().__init__(
            "This changes what the grades and penalties already given mean. "
            "Choose what becomes of them, and save again."
        )
        self.grades, self.examples, self.token = grades, examples, token
        self.can_keep = all(example.kept for example in examples)
        self.ways_differ = any(example.kept != example.converted for example in examples)
        self.leaves_unfinished = any(example.converted == TO_FINISH for example in examples)


def carry_over(assignment: Assignment, old: Rubric, way: Way | None, token: str) -> None:
    """Bring a locked assignment's grades from the old rubric onto the one just saved."""
    change = RubricChange(old, Rubric.of(assignment), answer_keys.of(assignment))
    moves_totals = change.retotals or change.moves_ticked_totals
    if not (change.rescales or change.rescaled_traits or moves_totals):
        return
    grades = list(Grade.objects.filter(essay__assignment=assignment, retracted_at=None))
    affected = list(filter(change.affects, grades))
    if change.rescales or change.rescaled_traits or any(map(change.leaves_unfinished, affected)):
        _check_nothing_is_released(assignment)
    penalties = _penalties(assignment) if change.rescales else []
    if affected or penalties:
        examples = [*_grade_examples(affected, change), *_penalty_examples(penalties, change)]
        question = ChoiceNeeded(len(affected), list(dict.fromkeys(examples)), _token(change))
        if way is None or token != question.token or (way is Way.KEEP and not question.can_keep):
            raise question
        if way is Way.DISCARD:
            _check_nothing_is_released(assignment)
    if change.rescales:
        record = ScaleChange(assignment=assignment)
        record.scale = old.scale
        record.save()
    if way:
        for one in penalties:
            one.adjustment.penalty = change.penalty(one.adjustment.penalty, one.earned, way)
            one.adjustment.save(update_fields=["penalty"])
        # All of an essay's grades are given again in their order, so the same one prevails.
        essays = {grade.essay_id for grade in affected}
        _replace(assignment, [grade for grade in grades if grade.essay_id in essays], change, way)
        essay_state.refresh(assignment, essays)


def _check_nothing_is_released(assignment: Assignment) -> None:
    if released := assignment.essays.filter(release__isnull=False).count():
        raise InputError(
            f"Students can see marks on the present scale ({released:,} released). "
            "Withdraw them on the release page, then change the scale or the rubric."
        )


def _token(change: RubricChange) -> str:
    # The traits' keys are left out. Asking for the choice rolls the save back, so a new trait has
    # another key when it is saved again.
    shapes = [
        (each.scale, bool(each.summed), each.by_percent, list(each.traits.values()))
        for each in (change.old, change.new)
    ]
    return digest_of(shapes)


def _penalties(assignment: Assignment) -> list[Penalty]:
    adjustments = list(assignment.adjustments.filter(penalty__gt=0).order_by("penalty"))
    works = coursework.of_students(assignment, [one.student_id for one in adjustments])
    essays = assignment.essays.select_related("grade").defer("text")
    counting = essays.annotate(earned=Coalesce("grade__value", "mark")).in_bulk(
        [work.counting_id for work in works.values() if work.counting_id]
    )
    found = ((one, counting.get(works[one.student_id].counting_id)) for one in adjustments)
    return [
        Penalty(one, essay.earned, essay.grade) if essay else Penalty(one, None, None)
        for one, essay in found
    ]


def _example(of: str, now: str, outcome: Callable[[Way], str]) -> RescaledGrade:
    try:
        kept = outcome(Way.KEEP)
    except InputError:
        kept = ""
    return RescaledGrade(of, now, kept, outcome(Way.CONVERT))


def _grade_examples(grades: list[Grade], change: RubricChange) -> Iterator[RescaledGrade]:
    def overall(grade: Grade, way: Way) -> str:
        value = change.new.scale.label(change.value(grade, way))
        return TO_FINISH if change.leaves_unfinished(grade) else value

    def trait(key: str, value: float, way: Way) -> str:
        return change.new.traits[key].scale.label(change.trait(key, value, way))

    for grade in sorted(grades, key=lambda grade: grade.value):
        yield _example("Overall", change.old.scale.label(grade.value), partial(overall, grade))
    for key in change.rescaled_traits:
        before = change.old.traits[key].scale
        for value in sorted({grade.traits[key] for grade in grades if key in grade.traits}):
            name = change.new.traits[key].name
            yield _example(name, before.label(value), partial(trait, key, value))


def _penalty_examples(penalties: list[Penalty], change: RubricChange) -> Iterator[RescaledGrade]:
    old, new = change.old.scale, change.new.scale

    def outcome(one: Penalty, way: Way) -> str:
        penalty = change.penalty(one.adjustment.penalty, one.earned, way)
        if one.earned is None or (one.grade and change.leaves_unfinished(one.grade)):
            return _less(new, None, penalty)
        # A score is never kept as written: the next model gives another.
        score = carried(one.earned, old, new, Way.CONVERT)
        return _less(new, change.value(one.grade, way) if one.grade else score, penalty)

    for one in penalties:
        now = _less(old, one.earned, one.adjustment.penalty)
        yield _example("With a penalty", now, partial(outcome, one))


def _less(scale: Scale, earned: float | None, penalty: float) -> str:
    steps = f" step{'s' * (penalty != 1)}" if scale.labels else ""
    if earned is None:
        return f"less {penalty:g}{steps}"
    mark = scale.label(float(scale.snap(earned - penalty)))
    return f"{mark} ({scale.label(earned)} less {penalty:g}{steps})"


def _replace(assignment: Assignment, grades: list[Grade], change: RubricChange, way: Way) -> None:
    """Grades are never edited: the old ones are taken back, and stay in each essay's history."""
    now = timezone.now()
    for ids in bulk.chunks(grade.pk for grade in grades):
        Grade.objects.filter(pk__in=ids).update(retracted_at=now)
    if way is Way.DISCARD:
        return
    prevailing = set(assignment.essays.values_list("grade", flat=True))
    unfinished = {grade.pk for grade in grades if change.leaves_unfinished(grade)}
    # An older grade must not come to prevail while the newer waits to be finished.
    deciding = unfinished & prevailing
    to_finish = {grade.essay_id for grade in grades if grade.pk in deciding}
    for grade in grades:
        waits = grade.reason != Grade.Reason.SECOND and (
            grade.pk in unfinished or grade.essay_id in to_finish
        )
        grade.value, grade.traits = change.value(grade, way), change.traits(grade, way)
        grade.carried = Grade.Carried.UNFINISHED if waits else Grade.Carried.CONVERTED
        grade.pk, grade.score_then = None, None
        grade.created_at, grade.retracted_at = now, now if waits else None
    Grade.objects.bulk_create(grades, batch_size=500)
