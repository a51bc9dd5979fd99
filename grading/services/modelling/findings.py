"""What a model version says of the class: disagreements, changed scores, a map, coverage.

Each looks at a bounded number of essays, so a large class is as quick as a small one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet

from grading.models import Assignment, Essay, Feedback, ModelDetail
from lsa_core.evaluation.report import Report

MOST_DISAGREEMENTS = 8
COVERAGE_SAMPLE = 150


@dataclass(frozen=True)
class Difference:
    essay: Essay
    # The grade, or the released score.
    given: float
    score: float


@dataclass(frozen=True)
class MapPoint:
    essay_id: int
    x: float
    y: float
    mark: float | None
    graded: bool


@dataclass(frozen=True)
class ClassCoverage:
    essays: int
    sampled: bool
    # In the order of the texts, with the percentage of essays that cover each.
    sections: list[tuple[str, int]]


def disagreements(shown: QuerySet[Essay], detail: ModelDetail, report: Report) -> list[Difference]:
    """Graded essays by how far the score was, from a model that had not seen their grade.

    Those models learn from the blind grades alone, so they are no judge of the other grades,
    which may be far more. The second look is.
    """
    gaps = np.abs(np.subtract(report.predictions, report.grades))
    if any(report.blind):
        gaps *= report.blind
    worst = [i for i in np.argsort(-gaps, kind="stable")[:MOST_DISAGREEMENTS].tolist() if gaps[i]]
    essays = _essays(shown, [detail.essay_ids[index] for index in worst])
    return [
        Difference(essay, report.grades[index], report.predictions[index])
        for index in worst
        if (essay := essays.get(detail.essay_ids[index]))
    ]


def changed_scores(shown: QuerySet[Essay], scores: Mapping[int, float]) -> list[Difference]:
    """Those of these essays whose released score still stands, and differs."""
    essays = _essays(shown, list(scores)).values()
    return [
        Difference(essay, essay.release.earned, scores[essay.pk])
        for essay in essays
        if essay.release and essay.release.automatic and essay.release.earned != scores[essay.pk]
    ]


def places(shown: QuerySet[Essay], detail: ModelDetail) -> list[MapPoint]:
    """Where the version put each essay, with its grade. Scores here would spoil blind grading."""
    at = {essay_id: (x, y) for essay_id, x, y in detail.map}
    rows = shown.filter(pk__in=at).values_list("pk", "grade__value", "blind")
    return [
        MapPoint(pk, *at[pk], None if blind else grade, grade is not None)
        for pk, grade, blind in rows
    ]


def coverage(assignment: Assignment) -> ClassCoverage:
    # Ordering by digest draws the same arbitrary sample each time.
    essays = assignment.essays.filter(counts=True).order_by("digest").values("pk")
    found = Feedback.objects.filter(essay__in=essays[:COVERAGE_SAMPLE])
    rows = [sections for sections in found.values_list("data__coverage", flat=True) if sections]
    covered: Counter[str] = Counter()
    for sections in rows:
        covered.update({section["title"]: int(section["covered"]) for section in sections})
    return ClassCoverage(
        len(rows),
        len(rows) == COVERAGE_SAMPLE,
        [(title, round(100 * count / len(rows))) for title, count in covered.items()],
    )


def _essays(shown: QuerySet[Essay], ids: Sequence[int]) -> dict[int, Essay]:
    """Without those that staff must grade with no score in sight."""
    essays = shown.filter(blind=False).select_related("student", "release")
    return essays.prefetch_related("partners").defer("text").in_bulk(ids)
