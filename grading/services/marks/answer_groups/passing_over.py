"""Why an answer of an open group could no longer take its grade."""

from collections.abc import Collection
from dataclasses import dataclass

from grading.models import AnswerGroup, Essay, State
from grading.services.marks import anonymity, evidence


@dataclass(frozen=True)
class PassedOver:
    essay: Essay
    why: str


def explained(group: AnswerGroup, essay_ids: Collection[int]) -> list[PassedOver]:
    essays = group.assignment.essays.filter(pk__in=essay_ids).select_related(
        "student", "assessment"
    )
    named = anonymity.with_authors(essays.order_by("pk"))
    return [PassedOver(one, _why(one, group)) for one in named]


def _why(essay: Essay, group: AnswerGroup) -> str:
    if essay.blind:
        return "Set aside to be graded on its own, with no suggestion."
    if essay.grade_id:
        return "Graded meanwhile, and that grade stands."
    if not essay.counts:
        return "Another attempt now counts."
    if essay.state in (State.EXCUSED, State.RELEASED):
        return f"{essay.get_state_display()} meanwhile."
    # The model's hold keeps an answer only from a suggestion, and is hidden from a blind marker.
    if essay.held and (essay.problem or group.suggested is not None):
        reasons = evidence.hold_reasons(essay) or ["It is a near copy of a classmate's."]
        return f"Held meanwhile, and still to be graded. {' '.join(reasons)}"
    return "Passed to a colleague, or left to be marked singly."
