"""All that a student may see of their own essay. Pages, the API and printed sheets start here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import prefetch_related_objects

from grading.models import Assessment, Assignment, Essay, Feedback, ModelVersion, Release, Trait
from grading.services.essays import allowances, replies
from grading.services.marks import influences, student_marks
from grading.services.marks.comments import released as released_comments
from grading.services.marks.corrections import for_students
from grading.services.marks.corrections.dismissals import Dismissed
from grading.services.marks.key_points import for_students as key_points
from grading.services.marks.result_parts import (
    Mark,
    Point,
    Result,
    Source,
    Status,
    TraitMark,
)
from grading.services.marks.rubric import Rubric
from grading.services.modelling import score_bar, versions
from lsa_core.scale import Scale
from lsa_core.screening.flags import Reason

Verdict = ModelVersion.Verdict

# A copy is a fact about another's essay too, and a stretch that the model is unsure of did count.
FOR_STAFF = (Reason.NEAR_COPY, Reason.UNSURE)
# Where these fall would give away a key that is not shared: the key's own words are no copy, so
# in a pasted reading they alone would be left unmarked.
WITHOUT_A_PLACE = {
    Reason.FROM_SOURCE: "Some of this is a reading's words, which did not count as your own.",
    Reason.KEY_TERMS: "Some of this only lists terms, so it did not count.",
}


def mark_of(essay: Essay) -> Mark | None:
    """The part of a result that lists show."""
    if essay.release:
        return _released(essay, essay.release)
    assessment = _own_assessment(essay) if essay.assignment.practice else None
    if assessment is None or assessment.model is None or essay.held or assessment.held:
        return None
    if assessment.model.verdict == Verdict.NOT_USABLE or essay.needs_copy_check:
        return None
    if essay.assignment.model_id != assessment.model_id and score_bar.is_unusable(essay.assignment):
        return None
    return _estimate(essay, assessment, exact=assessment.model.verdict == Verdict.READY)


def marked_attempt(allowance: allowances.Allowance) -> Essay | None:
    """The attempt that gave the student their mark."""
    mark = student_marks.of(allowance.work)
    return next((essay for essay in allowance.attempts if mark and essay.pk == mark.essay_id), None)


def load_marks(attempts: list[Essay]) -> None:
    """Fetch at once what `mark_of` would fetch for each of these."""
    prefetch_related_objects(
        attempts, "release__assessment", "assessment__model", "assignment__traits"
    )


def results_of(essays: Sequence[Essay]) -> list[Result]:
    """For many essays, as on a class's sheets: what their assignments share is read once."""
    proofread = {
        each.assignment_id: each.assignment for each in essays if each.assignment.proofreading
    }
    dismissed = {pk: Dismissed(assignment) for pk, assignment in proofread.items()}
    kept_back = key_points.kept_back(essays)
    return [_result(essay, dismissed.get(essay.assignment_id), kept_back) for essay in essays]


def result_of(essay: Essay) -> Result:
    return _result(essay, None, key_points.kept_back([essay]))


def _result(essay: Essay, dismissed: Dismissed | None, kept_back: set[int]) -> Result:
    mark = mark_of(essay)
    shown = _is_shown(essay)
    assessment = None
    if shown:
        assessment = (essay.release and essay.release.assessment) or _own_assessment(essay)
    feedback = getattr(essay, "feedback", None) if shown else None
    found = feedback.data if feedback else {}
    proofread = for_students.of(essay, dismissed)
    points, points_coming = key_points.of(essay, kept_back)
    return Result(
        status=_status(essay, mark, assessment),
        mark=mark,
        unread=essay.problem if essay.read_in_part else "",
        influences=influences.of(essay, assessment, mark, proofread),
        flags=_flags(essay, assessment, mark, essay.pk in kept_back) if assessment else [],
        coverage=found.get("coverage", []),
        readings=found.get("readings", []),
        has_feedback=feedback is not None,
        feedback_coming=points_coming or (shown and feedback is None and essay.needs_feedback),
        comments=released_comments.of(essay),
        key_points=points,
        key_points_kept_back=essay.pk in kept_back,
        proofreading=proofread,
        requests=replies.shown(essay),
    )


def sections_covered(attempts: Sequence[Essay]) -> dict[int, tuple[int, int]]:
    """By essay whose feedback may be seen: how many sections it covers, and of how many."""
    shown = Feedback.objects.filter(essay__in=[essay for essay in attempts if _is_shown(essay)])
    return {
        essay_id: (sum(section["covered"] for section in coverage), len(coverage))
        for essay_id, coverage in shown.values_list("essay", "data__coverage")
        if coverage
    }


def _is_shown(essay: Essay) -> bool:
    return essay.release_id is not None or essay.assignment.practice


def _own_assessment(essay: Essay) -> Assessment | None:
    """A model that has learned this essay's grade would give that grade away before its release."""
    if essay.assessment is None or not essay.assessment.learned_from:
        return essay.assessment
    earlier = essay.assessments.filter(learned_from=False).select_related("model").last()
    usable = earlier and earlier.model and versions.fits(earlier.model, essay.assignment)
    return earlier if usable else None


def _status(essay: Essay, mark: Mark | None, assessment: Assessment | None) -> Status:
    if essay.release:
        return Status.RELEASED
    if not essay.assignment.practice:
        return Status.NOT_RELEASED
    if mark:
        return Status.ESTIMATED
    unscored = essay.assignment.model_id and essay.needs_score and essay.assessment_id is None
    if not essay.problem and (unscored or essay.needs_copy_check):
        return Status.SCORING
    return Status.HELD if essay.held or (assessment and assessment.held) else Status.FEEDBACK_ONLY


def _released(essay: Essay, release: Release) -> Mark:
    scale = essay.assignment.scale
    # A range belongs to the score that was earned, and would mislead beside a reduced one.
    scored = release.assessment
    ends = (scored.low, scored.high) if scored and not release.penalty else ()
    return Mark(
        **_place(scale, release.value, *ends),
        source=Source.MODEL if release.automatic else Source.PERSON,
        traits=_released_traits(essay.assignment, release),
        before_penalty=_point(scale, release.earned if release.penalty else None),
        penalty=release.penalty,
        comment=release.comment,
        released_at=release.created_at,
    )


def _released_traits(assignment: Assignment, release: Release) -> list[TraitMark]:
    traits, comments = list(assignment.traits.all()), release.trait_comments
    marks = [
        _trait(trait, release.traits.get(trait.key), comment=comments.get(trait.key, ""))
        for trait in traits
        if trait.key in release.traits or trait.key in comments
    ]
    if any(mark.weighting for mark in marks):
        rubric = Rubric.of(assignment, traits)
        # Weights that were changed after this release are not the ones that gave its mark.
        if not (
            rubric.can_total(release.traits) and rubric.total(release.traits) == release.earned
        ):
            return [replace(mark, weighting="") for mark in marks]
    return marks


def _estimate(essay: Essay, assessment: Assessment, *, exact: bool) -> Mark:
    score = assessment.score if exact else None
    return Mark(
        **_place(essay.assignment.scale, score, assessment.low, assessment.high),
        source=Source.ESTIMATE,
        traits=[
            _trait(trait, found["score"] if exact else None, found["low"], found["high"])
            for trait in essay.assignment.traits.all()
            if (found := assessment.traits.get(trait.key))
        ],
    )


def _trait(trait: Trait, value: float | None, *ends: float, comment: str = "") -> TraitMark:
    label = "" if value is None else trait.scale.label(value)
    return TraitMark(
        **_place(trait.scale, value, *ends),
        name=trait.name,
        level=trait.level_names.get(label, ""),
        description=trait.levels.get(label, ""),
        comment=comment,
        next_level="" if value is None else _next_level(trait, value),
        weighting=trait.weighting,
    )


def _next_level(trait: Trait, value: float) -> str:
    above = [level for level in trait.rubric_levels if level.low > value and level.description]
    if not above:
        return ""
    return f"Next level, {above[-1].name or above[-1].points}: {above[-1].description}"


def _place(
    scale: Scale, value: float | None, low: float | None = None, high: float | None = None
) -> dict[str, Any]:
    places = {"point": value, "low": low, "high": high}
    places["out_of"] = None if scale.labels else scale.high
    return {name: _point(scale, place) for name, place in places.items()}


def _point(scale: Scale, value: float | None) -> Point | None:
    return None if value is None else Point(value, scale.label(value))


def _flags(
    essay: Essay, assessment: Assessment, mark: Mark | None, is_kept_back: bool
) -> list[dict[str, Any]]:
    # Doubts about the model's score as a whole are beside the point once a person has graded.
    graded = mark is not None and mark.source == Source.PERSON
    flags = [
        {name: flag[name] for name in ("reason", "message", "start", "end")}
        for flag in assessment.flags
        if flag["reason"] not in FOR_STAFF and not (graded and flag["start"] is None)
    ]
    telling = {flag["reason"] for flag in flags} & WITHOUT_A_PLACE.keys()
    has_the_key = essay.release and not is_kept_back
    if not telling or has_the_key or not key_points.withheld_keys(essay.assignment):
        return flags
    return [flag for flag in flags if flag["reason"] not in telling] + [
        {"reason": reason, "message": WITHOUT_A_PLACE[reason], "start": None, "end": None}
        for reason in sorted(telling)
    ]
