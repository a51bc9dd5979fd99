"""The feedback that a student revises from. All of it is from a release."""

from dataclasses import dataclass

from grading.models import Essay
from grading.services.essays.allowances import Allowance
from grading.services.marks import results
from grading.services.marks.comments import released
from grading.services.marks.redrafts import following
from grading.services.marks.result_parts import Mark, TextComment
from lsa_core.text.changes import Changes


@dataclass(frozen=True)
class EarlierFeedback:
    essay: Essay
    mark: Mark | None
    comments: list[TextComment]

    @property
    def quoted(self) -> list[tuple[TextComment, str]]:
        return [(each, self.essay.text[each.start : each.end]) for each in self.comments]

    @property
    def opens_criteria(self) -> bool:
        """Beside comments on the text, the rubric's own words would push the editor far down."""
        traits = self.mark.traits if self.mark else []
        return not self.comments or any(trait.comment for trait in traits)


def feedback_in(allowance: Allowance) -> EarlierFeedback | None:
    """That of their last attempt with a released mark."""
    essay = next((each for each in reversed(allowance.attempts) if each.release), None)
    return EarlierFeedback(essay, results.mark_of(essay), released.of(essay)) if essay else None


def followed_into(feedback: EarlierFeedback, text: str) -> list[following.Followed]:
    if not feedback.comments:
        return []
    before = feedback.essay.text
    return following.comments(feedback.comments, Changes(before, text), before, text)
