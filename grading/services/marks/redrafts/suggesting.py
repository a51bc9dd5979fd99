"""A revision's suggested grade, which starts from the grade of the draft before it.

It only fills in a grader's form. The model's own score is left as it is for the evidence and for
practice, so neither can give an earlier grade away.
"""

from dataclasses import dataclass

from grading.models import Essay, Grade
from grading.models.scoring import OVERALL
from grading.services.base import answer_keys
from grading.services.marks.redrafts.for_staff import EarlierAttempt
from grading.services.marks.rubric import Rubric
from grading.services.marks.suggestions import Suggestion
from lsa_core.text.changes import Changes

# Two essays on one subject can share nearly this much by chance.
LEAST_KEPT = 0.25


@dataclass(frozen=True)
class FromEarlier:
    attempt: int
    grade: Grade
    # Its ranges are of no width: the model's are for its own score, and do not hold for this.
    suggestion: Suggestion
    share_kept: float
    # How much better the model finds the revision.
    gain: float


def from_earlier(
    essay: Essay, own: Suggestion | None, earlier: EarlierAttempt | None
) -> FromEarlier | None:
    """`own` is the model's suggestion, if this grader is shown one. Ticks are left alone."""
    if own is None or earlier is None or essay.assessment is None:
        return None
    if (key := answer_keys.of(essay.assignment)) and key.sets_grade:
        return None
    rubric = Rubric.of(essay.assignment)
    for draft in reversed(earlier.choices):
        grade, gains = draft.grade, essay.assessment.gains.get(str(draft.pk))
        # A grade that is kept from the model is often for copying, and not for the writing.
        if grade is None or gains is None or draft.blind or not grade.teaches:
            continue
        if rubric.summed and not rubric.can_total(grade.traits):
            continue
        if (kept := Changes(draft.text, essay.text).share_kept) >= LEAST_KEPT:
            suggestion = _moved(rubric, grade, own, gains)
            return FromEarlier(draft.attempt, grade, suggestion, kept, gains[OVERALL])
    return None


def _moved(rubric: Rubric, grade: Grade, own: Suggestion, gains: dict[str, float]) -> Suggestion:
    traits = dict(own.traits)
    for key in grade.traits.keys() & rubric.traits.keys():
        # A criterion that the model has yet to learn stays as it was.
        value = float(rubric.traits[key].scale.snap(grade.traits[key] + gains.get(key, 0)))
        traits[key] = Suggestion(value, value, value)
    if rubric.summed:
        value = rubric.total({key: one.value for key, one in traits.items()})
    else:
        value = float(rubric.scale.snap(grade.value + gains[OVERALL]))
    return Suggestion(value, value, value, traits)
