"""People's grades."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.utils import timezone

from grading import access
from grading.models import Assignment, Essay, Grade, Role, State, Trait, User
from grading.services.base import essay_state, locks
from grading.services.marks import releases
from grading.services.modelling import versions
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.scale import Scale, weighted_total


class GradedMeanwhile(InputError):
    """Someone else graded the essay after this grader opened it."""


@dataclass(frozen=True)
class Entry:
    """What a grader decided. Traits are by key; a weighted total needs no `value`."""

    value: float | None = None
    traits: Mapping[str, float] = field(default_factory=dict)
    comment: str = ""
    reply: str = ""


def latest_id(essay: Essay) -> int:
    """What a grader passes back as `last_seen`, to learn if another got there first."""
    return essay.grades.filter(retracted_at=None).values_list("pk", flat=True).last() or 0


def give(
    essay: Essay, entry: Entry, *, by: User, picked: bool = False, last_seen: int | None = None
) -> Grade:
    """Record a grade. With a reply it answers the student's request, if it prevails."""
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.select_related("assessment", "grade"), essay)
        if last_seen is not None and last_seen != latest_id(essay):
            raise GradedMeanwhile(_graded_meanwhile(essay, assignment.scale))
        role = access.role_in(assignment.course_id, by) or Role.ASSISTANT
        request = essay.open_request()
        if request:
            _check_may_answer(essay, entry, role)
        traits = list(assignment.traits.all())
        assessment = essay.assessment
        unseen = assessment is not None and not assessment.learned_from and not essay.held
        grade = Grade.objects.create(
            essay=essay,
            value=overall(assignment, traits, entry),
            traits=_trait_grades(traits, entry),
            comment=printable(entry.comment),
            reason=_reason(essay, requested=request is not None, picked=picked),
            by=by,
            role=role,
            saw_score=assessment is not None and not (essay.blind or picked),
            score_then=assessment.score if assessment and unseen else None,
        )
        if request:
            request.reply, request.closed_by = printable(entry.reply), by
            request.closed_at = timezone.now()
            request.save()
        essay_state.refresh(assignment, [essay.pk])
        # An instructor's answer reaches the student at once; an assistant's awaits a release.
        if request and role == Role.INSTRUCTOR and essay.state != State.EXCUSED:
            releases.release_one(essay, by=by)
        versions.retrain_after_pause(assignment)
    return grade


def record_uploaded(assignment: Assignment, grades: Sequence[Grade]) -> None:
    """Save grades that came in a file, whose values have been checked against the scale."""
    with locks.locked(assignment) as current:
        Grade.objects.bulk_create(grades, batch_size=500)
        essay_state.refresh(current, [grade.essay_id for grade in grades])
        if current.model_id:
            versions.retrain_after_pause(current)


def retract(grade: Grade, *, by: User) -> None:
    """Take back a grade entered by mistake. It stays in the essay's history."""
    with locks.locked(grade.essay.assignment) as assignment:
        if grade.by != by and access.role_in(assignment.course_id, by) != Role.INSTRUCTOR:
            raise InputError("Only an instructor can take back someone else's grade.")
        if assignment.essays.filter(pk=grade.essay_id, release__grade=grade).exists():
            raise InputError("The student has been shown this grade. Withdraw its release first.")
        Grade.objects.filter(pk=grade.pk).update(retracted_at=timezone.now())
        essay_state.refresh(assignment, [grade.essay_id])
        versions.retrain_after_pause(assignment)


def overall(assignment: Assignment, traits: Sequence[Trait], entry: Entry) -> float:
    """The overall grade of an entry, once all of it is known to be on its scales."""
    given = _trait_grades(traits, entry)
    if traits and assignment.overall == Assignment.Overall.TOTAL:
        by_name = {trait.name: given[trait.key] for trait in traits if trait.key in given}
        return weighted_total([trait.for_engine() for trait in traits], by_name, assignment.scale)
    if entry.value is None:
        raise InputError(f"Give a grade on the scale of {assignment.scale}.")
    return _point_of(assignment.scale, entry.value, "The grade")


def _trait_grades(traits: Sequence[Trait], entry: Entry) -> dict[str, float]:
    by_key = {trait.key: trait for trait in traits}
    if not entry.traits.keys() <= by_key.keys():
        raise InputError("A grade is for a trait that this assignment's rubric does not have.")
    return {
        key: _point_of(by_key[key].scale, value, f"The grade for {by_key[key].name}")
        for key, value in entry.traits.items()
    }


def _point_of(scale: Scale, value: float, what: str) -> float:
    if not scale.contains(value):
        raise InputError(f"{what}, {value:g}, is not on the scale of {scale}.")
    return float(scale.snap(value))


def _check_may_answer(essay: Essay, entry: Entry, role: Role) -> None:
    if role != Role.INSTRUCTOR and essay.grade and essay.grade.role == Role.INSTRUCTOR:
        raise InputError("An instructor graded this essay, so an instructor must answer for it.")
    if not printable(entry.reply):
        raise InputError("The student asked for this review. Write them a reply with your grade.")


def _reason(essay: Essay, *, requested: bool, picked: bool) -> Grade.Reason:
    if requested:
        return Grade.Reason.REQUEST
    if essay.blind:
        return Grade.Reason.SPOT_CHECK
    return Grade.Reason.PICKED if picked else Grade.Reason.REVIEW


def _graded_meanwhile(essay: Essay, scale: Scale) -> str:
    other = essay.grades.filter(retracted_at=None).last()
    change = (
        f"{other.by or 'Someone'} graded this essay {scale.label(other.value)}"
        if other
        else "This essay's grade was taken back"
    )
    return f"{change} while you had it open. Yours is not saved yet: save again to add it."
