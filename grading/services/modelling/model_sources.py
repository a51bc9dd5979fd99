"""The essays and settings that a model must follow, and whether there are enough to train."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q, QuerySet

from grading.models import Assignment, Essay, Grade
from grading.services.base import answer_keys
from grading.services.modelling import methods
from lsa_core import ENGINE_VERSION, limits
from lsa_core.version import READER_VERSION


def graded_essays(assignment: Assignment) -> QuerySet[Essay]:
    """What a model learns from: essays with a person's grade that is not kept from it."""
    teaching = assignment.essays.filter(grade__teaches=True, problem="")
    return teaching.filter(~answer_keys.outdated_totals(assignment, "grade__"))


def class_essays(assignment: Assignment) -> QuerySet[Essay]:
    """Those that show a model what is typical of the class, whether or not they are graded."""
    return assignment.essays.filter(Q(counts=True) | Q(student=None), problem="")


def grades_wanted(assignment: Assignment, without: Iterable[Essay] = ()) -> int:
    """How many more graded essays a model needs, with these essays left out."""
    gone, enough = Q(pk__in=without), limits.FEWEST_GRADED_ESSAYS
    graded = graded_essays(assignment).exclude(gone)
    if (count := graded[:enough].count()) == enough:
        return 0
    others = class_essays(assignment).exclude(gone).exclude(pk__in=graded).exclude(word_count=0)
    return limits.grades_wanted(count, others[:enough].count())


def why_not_trainable(assignment: Assignment) -> str:
    found = graded_essays(assignment).aggregate(
        essays=Count("pk"), grades=Count("grade__value", distinct=True)
    )
    is_few = found["essays"] < limits.FEWEST_GRADED_ESSAYS
    if is_few and grades_wanted(assignment):
        return (
            f"Training needs at least {limits.FEWEST_GRADED_ESSAYS} essays, with "
            f"{limits.FEWEST_GRADES} of them graded, and this assignment has "
            f"{class_essays(assignment).count()}, with {found['essays']} graded."
        )
    if found["essays"] > limits.GRADED_ESSAYS:
        return f"Training takes at most {limits.GRADED_ESSAYS:,} graded essays."
    if found["grades"] < 2 and not is_few:
        return (
            "Every graded essay has the same grade, so there is no difference to learn. "
            "Add some weaker or stronger essays."
        )
    return ""


def sources_digest(assignment: Assignment, read_ids: Iterable[int]) -> str:
    """Stands for all that a model which read these essays must follow.

    A later essay is no reason to retrain until it is graded. Who wrote the earlier ones matters,
    as the model would take an author's next draft for a copy of someone else's.
    """
    earlier = assignment.essays.filter(pk__lte=max(read_ids)).order_by("pk")
    graded = graded_essays(assignment).order_by("pk")
    given = Grade.objects.filter(essay__in=graded, retracted_at=None)
    for_report = given.filter(reason__in=(Grade.Reason.SECOND, Grade.Reason.PICKED))
    sources = (
        ENGINE_VERSION,
        model_settings(assignment),
        list(graded.values_list("pk", "group", "grade__value", "grade__traits")),
        list(earlier.values_list("pk", "student")),
        list(for_report.values_list("essay", "reason", "value")),
        list(assignment.domain_texts.values_list("pk")),
    )
    return hashlib.sha256(json.dumps(sources, sort_keys=True).encode()).hexdigest()


def model_settings(assignment: Assignment) -> dict[str, Any]:
    """The settings that shape a model, as JSON. Under "scales": those that give scores meaning."""

    def ends(scaled: Any) -> list[Any]:
        scale = scaled.scale
        return [scale.low, scale.high, scale.step, list(scale.labels)]

    traits = list(assignment.traits.all())
    scales: dict[str, Any] = {
        "overall": ends(assignment),
        **{trait.key: ends(trait) for trait in traits},
    }
    if assignment.overall == Assignment.Overall.TOTAL:
        scales["weights"] = [trait.weight for trait in sorted(traits, key=lambda trait: trait.pk)]
    if assignment.totals_by_percent:
        scales["totals_by_percent"] = True
    # A total's criteria are scored on their levels, so a model must follow when those move.
    levels = {
        trait.key: sorted({*trait.level_names, *trait.levels})
        for trait in traits
        if trait.level_names and "weights" in scales
    }
    return {
        "scales": scales,
        **({"levels": levels} if levels else {}),
        "traits": {trait.key: [trait.name, trait.weight] for trait in traits},
        "method": (method := methods.in_effect(assignment)),
        **({"key": points} if (points := _key_points(assignment, method)) else {}),
        **({"reader": READER_VERSION} if method == methods.NEURAL else {}),
        **{
            name: getattr(assignment, name)
            for name in ("prompt", "language", "overall", "mechanics", "max_words")
        },
    }


def _key_points(assignment: Assignment, method: str) -> list[list[Any]]:
    key = None if method == Assignment.Method.CLASSIC else answer_keys.of(assignment)
    return [[point.key, point.version, point.worth] for point in key.points] if key else []
