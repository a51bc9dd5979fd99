"""What a model is to learn from: chosen under the assignment's lock, and read outside it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from grading.models import Assignment, Essay, Grade
from grading.services.base.digests import digest_of
from grading.services.modelling import model_sources


@dataclass(frozen=True)
class Chosen:
    """What a model is to learn from, as it stood at one moment."""

    at: datetime
    sources_digest: str
    # By essay.
    grade_ids: dict[int, int]
    ungraded_ids: list[int]


@dataclass(frozen=True)
class Inputs:
    read_at: datetime
    sources_digest: str
    settings: dict[str, Any]
    graded: list[Essay]
    grades: list[Grade]
    second_grades: dict[int, float]
    picked: set[int]
    # Each essay with a grade that it was given blind, which saving it again does not undo.
    blind: set[tuple[int, float]]
    ungraded: list[Essay]
    domain_texts: dict[int, str]

    @property
    def digest(self) -> str:
        identity = (self.sources_digest, [(essay.pk, essay.author_key) for essay in self.ungraded])
        return digest_of(identity)


def choose(assignment: Assignment) -> Chosen:
    grade_ids = dict(
        model_sources.graded_essays(assignment).order_by("pk").values_list("pk", "grade")
    )
    others = model_sources.class_essays(assignment).order_by("pk")
    ungraded_ids = [pk for pk in others.values_list("pk", flat=True) if pk not in grade_ids]
    digest = model_sources.sources_digest(assignment, [*grade_ids, *ungraded_ids])
    return Chosen(timezone.now(), digest, grade_ids, ungraded_ids)


def read(assignment: Assignment, settings: dict[str, Any], chosen: Chosen) -> Inputs:
    """Load what was chosen. The digest is from before any later change, so that one retrains."""
    essays = assignment.essays.only("assignment", "student", "group", "text").in_bulk(
        [*chosen.grade_ids, *chosen.ungraded_ids]
    )
    given = Grade.objects.filter(essay__assignment=assignment)
    grades, in_force = given.in_bulk(), given.filter(retracted_at=None)
    graded = [
        pk for pk, grade_id in chosen.grade_ids.items() if pk in essays and grade_id in grades
    ]
    second = in_force.filter(reason=Grade.Reason.SECOND)
    return Inputs(
        read_at=chosen.at,
        sources_digest=chosen.sources_digest,
        settings=settings,
        graded=[essays[pk] for pk in graded],
        grades=[grades[chosen.grade_ids[pk]] for pk in graded],
        second_grades=dict(second.values_list("essay", "value")),
        picked=set(in_force.filter(reason=Grade.Reason.PICKED).values_list("essay", flat=True)),
        blind={
            (grade.essay_id, grade.value)
            for grade in grades.values()
            if not (grade.saw_score or grade.retracted_at or grade.reason == Grade.Reason.SECOND)
        },
        ungraded=[essays[pk] for pk in chosen.ungraded_ids if pk in essays],
        domain_texts=dict(assignment.domain_texts.values_list("pk", "text")),
    )
