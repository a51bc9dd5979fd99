"""The grades that are out of line with their grader's own others, to keep or change."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from grading import access
from grading.models import Assignment, Essay, Grade, ModelDetail, Role, State, Trait, User
from grading.services.base import bulk, locks
from grading.services.marks import anonymity, suggestions
from lsa_core import InputError
from lsa_core.scale import Scale


@dataclass(frozen=True)
class Doubt:
    """One essay's overall grade, or its grade for one criterion, and the essays most like it."""

    essay: Essay
    trait: Trait | None
    scale: Scale
    grade: float
    expected: float
    like: list[tuple[Essay, float]]


def waiting(assignment: Assignment, viewer: User) -> list[dict[str, Any]]:
    """What the last training found, worst first and one for each essay, that is still open.

    An instructor is shown everyone's, and an assistant their own.
    """
    found = ModelDetail.objects.filter(version=assignment.model_id or 0)
    stored = found.values_list("out_of_line", flat=True).first()
    if not stored or suggestions.is_kept_blind(assignment, viewer):
        return []
    unreleased = assignment.essays.filter(counts=True, state=State.GRADED)
    if access.role_in(assignment.course_id, viewer) != Role.INSTRUCTOR:
        unreleased = unreleased.filter(grade__by=viewer)
    unreleased = unreleased.exclude(access.own_work(viewer))
    now: dict[int, Grade] = {}
    kept: dict[int, list[Grade]] = {}
    for ids in bulk.chunks(row["essay_id"] for row in stored):
        prevailing = Grade.objects.filter(pk__in=unreleased.filter(pk__in=ids).values("grade"))
        now |= {grade.essay_id: grade for grade in prevailing}
        for grade in Grade.objects.filter(essay__in=ids, kept=True, retracted_at=None):
            kept.setdefault(grade.essay_id, []).append(grade)
    by_essay: dict[int, list[dict[str, Any]]] = {}
    for row in stored:
        pk, key = row["essay_id"], row["trait"]
        stands = pk in now and _value(now[pk], key) == row["grade"]
        # Saving a new comment adds a grade with the same values, which is still the one kept.
        if stands and not any(_value(one, key) == row["grade"] for one in kept.get(pk, ())):
            by_essay.setdefault(pk, []).append(row)
    return list(map(_most_telling, by_essay.values()))


def _most_telling(worst_first: list[dict[str, Any]]) -> dict[str, Any]:
    """Where several criteria are out of line, naming only one would hide the others."""
    overall = [row for row in worst_first if row["trait"] is None]
    return overall[0] if overall and len(worst_first) > 2 else worst_first[0]


def open_for(assignment: Assignment, viewer: User, rows: list[dict[str, Any]]) -> list[Doubt]:
    """Some of those waiting, for a page that is about to show what the model expected of them."""
    ids = {pk for row in rows for pk in (row["essay_id"], *row["like"])}
    essays = _shown(assignment, viewer).in_bulk(ids)
    traits = {trait.key: trait for trait in assignment.traits.all()}
    doubts = []
    for row in rows:
        essay, trait = essays.get(row["essay_id"]), traits.get(row["trait"])
        if essay and (trait or row["trait"] is None):
            like = [
                (other, value)
                for other in map(essays.get, row["like"])
                if other
                and other.grade
                and (value := _value(other.grade, row["trait"])) is not None
            ]
            scale = (trait or assignment).scale
            doubts.append(Doubt(essay, trait, scale, row["grade"], row["score"], like))
    suggestions.note_seen(viewer, (doubt.essay for doubt in doubts))
    return doubts


def keep(grade: Grade, *, by: User) -> None:
    """This grade is right, and is not to be brought up again."""
    with locks.locked(grade.essay.assignment) as assignment:
        if grade.by != by and access.role_in(assignment.course_id, by) != Role.INSTRUCTOR:
            raise InputError("Only an instructor can confirm someone else's grade.")
        if not assignment.essays.filter(grade=grade).exists():
            raise InputError("This essay's grade has changed since the page was opened.")
        Grade.objects.filter(pk=grade.pk).update(kept=True)


def _shown(assignment: Assignment, viewer: User) -> QuerySet[Essay]:
    essays = assignment.essays.filter(blind=False).exclude(access.kept_from(viewer))
    return anonymity.with_authors(essays.select_related("grade__by", "student"))


def _value(grade: Grade, trait_key: str | None) -> float | None:
    return grade.value if trait_key is None else grade.traits.get(trait_key)
