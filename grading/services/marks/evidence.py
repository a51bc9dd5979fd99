"""What staff are shown of how an essay got its score."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from grading import access
from grading.models import Assessment, Essay, NearCopy, User
from lsa_core.screening.flags import Reason

PART_NAMES = {
    "baseline": "Starting point",
    "content": "Content",
    "neighbours": "Nearest graded essays",
    "length": "Length",
    "vocabulary": "Vocabulary",
    "sentences": "Sentence variety",
    "mechanics": "Spelling and mechanics",
}


@dataclass(frozen=True)
class ScorePart:
    name: str
    points: float


@dataclass(frozen=True)
class Neighbour:
    # None once it has been removed.
    essay: Essay | None
    cosine: float
    grade: float


def parts(explanation: dict[str, float]) -> list[ScorePart]:
    """An explanation to two places, whose figures add up just as they are shown."""
    shown = [
        ScorePart(name, round(explanation[key], 2) + 0.0)
        for key, name in PART_NAMES.items()
        if key in explanation
    ]
    rest = sum(explanation.values()) - sum(part.points for part in shown)
    return [*shown, ScorePart("Rounding to the scale", round(rest, 2) + 0.0)]


def key_points(essay: Essay, assessment: Assessment) -> list[ScorePart]:
    """For staff: what each point that the key still has did to the content."""
    effects = assessment.key_points
    points = essay.assignment.key_points.all() if effects else ()
    return [ScorePart(p.text, round(effects[p.key], 2) + 0.0) for p in points if p.key in effects]


def nearest(essay: Essay, assessment: Assessment, viewer: User) -> list[dict[str, Any]]:
    """The stored neighbours whose grades this person may see."""
    own = set(essay.assignment.essays.filter(access.kept_from(viewer)).values_list("pk", flat=True))
    return [one for one in assessment.neighbours if one["essay_id"] not in own]


def neighbours(essay: Essay, assessment: Assessment, viewer: User) -> list[Neighbour]:
    near = nearest(essay, assessment, viewer)
    essays = essay.assignment.essays.select_related("student", "assessment")
    found = essays.in_bulk([one["essay_id"] for one in near])
    return [Neighbour(found.get(one["essay_id"]), one["cosine"], one["grade"]) for one in near]


def stretches(essay: Essay) -> list[dict[str, Any]]:
    """What the model set aside, and what it counted but was unsure of."""
    flags = essay.assessment.flags if essay.assessment else []
    return [
        flag | {"kind": "warning" if flag["reason"] == Reason.UNSURE else "uncounted"}
        for flag in flags
        if flag["start"] is not None
    ]


def hold_reasons(essay: Essay) -> list[str]:
    flags = essay.assessment.flags if essay.assessment else []
    reasons = [essay.problem, *(flag["message"] for flag in flags if flag["holds"])]
    return list(dict.fromkeys(filter(None, reasons)))


def copies_of(essay: Essay) -> QuerySet[NearCopy]:
    return NearCopy.objects.filter(Q(first=essay) | Q(second=essay)).order_by("-share")
