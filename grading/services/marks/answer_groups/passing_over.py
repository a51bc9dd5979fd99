"""Why an answer of an open group could no longer take its grade."""

from collections.abc import Collection
from dataclasses import dataclass

from grading.models import Assignment, Essay, State
from grading.services.marks import anonymity, evidence


@dataclass(frozen=True)
class PassedOver:
    essay: Essay
    why: str


def explained(assignment: Assignment, essay_ids: Collection[int]) -> list[PassedOver]:
    essays = assignment.essays.filter(pk__in=essay_ids).select_related("student", "assessment")
    return [PassedOver(one, _why(one)) for one in anonymity.with_authors(essays.order_by("pk"))]


def _why(essay: Essay) -> str:
    if essay.blind:
        return "Set aside to be graded on its own, with no suggestion."
    if essay.grade_id:
        return "Graded meanwhile, and that grade stands."
    if not essay.counts:
        return "Another attempt now counts."
    if essay.state in (State.EXCUSED, State.RELEASED):
        return f"{essay.get_state_display()} meanwhile."
    if essay.held:
        reasons = evidence.hold_reasons(essay) or ["It is a near copy of a classmate's."]
        return f"Held meanwhile, and still to be graded. {' '.join(reasons)}"
    return "Passed to a colleague, or left to be marked singly."
