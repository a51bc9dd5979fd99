"""A revision's suggested grade, which starts from the grade of the draft before it.

It only fills in a grader's form. The model's own score is left as it is for the evidence, the
releases and practice, so none of those can give an earlier grade away.
"""

from dataclasses import dataclass

from grading.models import Essay, Grade
from grading.services.base import answer_keys
from grading.services.marks.redrafts.for_staff import EarlierAttempt
from grading.services.marks.rubric import Rubric
from grading.services.marks.suggestions import Suggestion
from grading.services.modelling.gains import OVERALL
from lsa_core.scale import Scale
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
    # How much better the model finds the revision. None if it has yet to compare the two.
    gain: float | None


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
        grade = draft.grade
        # A grade that is kept from the model is often for copying, and not for the writing.
        if grade is None or draft.blind or draft.problem or not grade.teaches:
            continue
        if rubric.summed and not rubric.can_total(grade.traits):
            continue
        if (kept := Changes(draft.text, essay.text).share_kept) >= LEAST_KEPT:
            # There are none until the model has scored the revision with that draft graded.
            gains = essay.assessment.gains.get(str(draft.pk), {})
            suggestion = _moved(rubric, grade, own, gains, kept)
            return FromEarlier(draft.attempt, grade, suggestion, kept, gains.get(OVERALL))
    return None


def moved(grade: float, gain: float, score: float, kept: float) -> float:
    """The grade plus the model's gain, fading to the model's score as less of the draft is kept.

    The fading never lowers a draft that got better, nor raises one that got worse.
    """
    value = kept * (grade + gain) + (1 - kept) * score
    return grade if (value - grade) * gain < 0 else value


def _moved(
    rubric: Rubric, grade: Grade, own: Suggestion, gains: dict[str, float], kept: float
) -> Suggestion:
    def on(scale: Scale, key: str, given: float, score: float) -> float:
        return float(scale.snap(moved(given, gains.get(key, 0), score, kept)))

    traits = dict(own.traits)
    for key in grade.traits.keys() & rubric.traits.keys():
        given = grade.traits[key]
        # A criterion that the model has yet to learn stays as it was.
        score = own.traits[key].value if key in own.traits else given
        value = on(rubric.traits[key].scale, key, given, score)
        traits[key] = Suggestion(value, value, value)
    if rubric.summed:
        value = rubric.total({key: one.value for key, one in traits.items()})
    else:
        value = on(rubric.scale, OVERALL, grade.value, own.value)
    return Suggestion(value, value, value, traits)
