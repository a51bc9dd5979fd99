"""People's grades."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from grading import access
from grading.models import (
    Assignment,
    Essay,
    Grade,
    Release,
    ReviewRequest,
    Role,
    State,
    Trait,
    User,
)
from grading.services.base import answer_keys, essay_state, locks
from grading.services.essays import replies
from grading.services.marks import releases, suggestions
from grading.services.marks.rubric import Rubric
from grading.services.modelling import retraining
from lsa_core import InputError
from lsa_core.files.documents.paragraphs import printable
from lsa_core.scale import Scale


class GradedMeanwhile(InputError):
    """Someone else graded the essay after this grader opened it."""


OWN_ESSAY = "This is your own essay, so someone else must grade it."


@dataclass(frozen=True)
class Entry:
    """What a grader decided. Traits and ticks are by key, and a total of them needs no `value`."""

    value: float | None = None
    traits: Mapping[str, float] = field(default_factory=dict)
    comment: str = ""
    reply: str = ""
    trait_comments: Mapping[str, str] = field(default_factory=dict)
    ticks: answer_keys.Ticks = field(default_factory=dict)


def latest_id(essay: Essay) -> int:
    """What a grader passes back as `last_seen`, to learn if another got there first."""
    return essay.grades.filter(retracted_at=None).values_list("pk", flat=True).last() or 0


def give(
    essay: Essay, entry: Entry, *, by: User, picked: bool = False, last_seen: int | None = None
) -> Grade:
    """Record a grade. With a reply it answers the student's request, if it prevails.

    The same grade sent twice, as by a double click, is recorded once.
    """
    with locks.locked(essay.assignment) as assignment:
        essay = locks.present(assignment.essays.select_related("assessment", "grade"), essay)
        if refusal := why_not_gradable(essay, by):
            raise InputError(refusal)
        traits, key = list(assignment.traits.all()), answer_keys.of(assignment)
        role = access.role_in(assignment.course_id, by) or Role.ASSISTANT
        grade = Grade(essay=essay, by=by, role=role, **_checked(assignment, traits, key, entry))
        if last_seen is not None and last_seen != latest_id(essay):
            return _saved_already(grade, last_seen)
        request = request_to_answer(essay)
        if request:
            request.reply = printable(entry.reply) or request.reply
            if not request.reply:
                raise InputError(
                    "The student asked for this review. Write them a reply with your grade."
                )
        _record_circumstances(grade, by, requested=request is not None, picked=picked)
        grade.save()
        if request:
            request.closed_by, request.closed_at = by, timezone.now()
            request.save()
        essay_state.refresh(assignment, [essay.pk])
        # An instructor's answer reaches the student at once; an assistant's awaits a release.
        if request and grade.role == Role.INSTRUCTOR and essay.state != State.EXCUSED:
            releases.release_reply(essay, by=by)
        retraining.retrain_after_pause(assignment)
    return grade


def give_together(
    assignment: Assignment, entries: Mapping[int, Entry], *, by: User
) -> dict[int, Grade]:
    """Record the grades of a group of like answers, by their ids. Any that has one is passed over.

    Each is swayed by the others, so none is blind, whether or not a grade was suggested.
    """
    with locks.locked(assignment) as current:
        traits, key = list(current.traits.all()), answer_keys.of(current)
        role = access.role_in(current.course_id, by) or Role.ASSISTANT
        how = {"by": by, "role": role, "reason": Grade.Reason.GROUP, "saw_score": True}
        ungraded = current.essays.filter(grade=None).exclude(access.own_work(by))
        given = {}
        for pk, essay in ungraded.select_related("assessment").in_bulk(list(entries)).items():
            decided = _checked(current, traits, key, entries[pk])
            circumstances = {"teaches": would_teach(essay), "score_then": _score_then(essay)}
            given[pk] = Grade(essay=essay, **how, **decided, **circumstances)
        Grade.objects.bulk_create(given.values(), batch_size=500)
        essay_state.refresh(current, given)
        retraining.retrain_after_pause(current)
    return given


def request_to_answer(essay: Essay) -> ReviewRequest | None:
    """The open request, or one whose reply has not gone out and must be made to fit a new grade."""
    return essay.open_request() or replies.unsent(essay)


def starting_point(essay: Essay, by: User) -> Grade | None:
    """The grade that this grader's form is filled in from."""
    grades = list(essay.grades.exclude(reason=Grade.Reason.SECOND))
    if essay.grade is None:
        last = [grade for grade in grades if grade.created_at == grades[-1].created_at]
        unfinished = [grade for grade in last if grade.carried == Grade.Carried.UNFINISHED]
        return max(unfinished, key=lambda one: (one.role == Role.INSTRUCTOR, one.pk), default=None)
    own = [grade for grade in grades if grade.by_id == by.pk and grade.retracted_at is None]
    # An assistant who wrote after the instructor goes on from their own words.
    return own[-1] if own and own[-1].pk > essay.grade.pk else essay.grade


def record_uploaded(assignment: Assignment, grades: Sequence[Grade]) -> None:
    """Save grades that came in a file, whose values have been checked against the scale."""
    with locks.locked(assignment) as current:
        doubtful = current.essays.filter(Q(held=True) | Q(grade__teaches=False))
        essays = doubtful.select_related("grade").defer("text").in_bulk()
        for grade in grades:
            grade.teaches = grade.essay_id not in essays or would_teach(essays[grade.essay_id])
        # A file may be an export that has come back with its scores looked over.
        for by in {grade.by for grade in grades if grade.by}:
            own = [grade for grade in grades if grade.by == by]
            seen = suggestions.seen_by(by, (grade.essay_id for grade in own))
            for grade in own:
                grade.saw_score |= grade.essay_id in seen
        Grade.objects.bulk_create(grades, batch_size=500)
        essay_state.refresh(current, [grade.essay_id for grade in grades])
        retraining.retrain_after_pause(current)


def would_teach(essay: Essay) -> bool:
    """A held essay's grade is often for copying or padding, and not for how well it is written.

    A correction teaches if the grade before it did.
    """
    return essay.grade.teaches if essay.grade else not essay.held


def set_teaching(grade: Grade, teaches: bool, *, by: User) -> None:
    """Keep a grade from the model, or let it teach. The student's mark stays as it is."""
    with locks.locked(grade.essay.assignment) as assignment:
        _check_may_change(grade, by, "decide whether someone else's grade teaches the model")
        Grade.objects.filter(pk=grade.pk).update(teaches=teaches)
        grade.teaches = teaches
        retraining.retrain_after_pause(assignment)


def retract(grade: Grade, *, by: User) -> None:
    """Take back a grade entered by mistake. It stays in the essay's history."""
    essay = grade.essay
    with locks.locked(essay.assignment) as assignment:
        _check_may_change(grade, by, "take back someone else's grade")
        if assignment.essays.filter(pk=essay.pk, release__grade=grade).exists():
            raise InputError("The student has been shown this grade. Withdraw its release first.")
        if essay.grades.filter(pk=grade.pk, retracted_at=None).update(retracted_at=timezone.now()):
            if grade.reason == Grade.Reason.REQUEST:
                replies.reopen_unsent(essay)
            essay_state.refresh(assignment, [essay.pk])
            retraining.retrain_after_pause(assignment)


def retract_untouched(assignment: Assignment, grades: QuerySet[Grade], *, by: User) -> int:
    """Take back those that nobody has since followed with another, confirmed, released or asked
    to have reviewed. Returns how many."""
    with locks.locked(assignment) as current:
        later = Grade.objects.filter(essay=OuterRef("essay"), pk__gt=OuterRef("pk"))
        shown = Release.objects.filter(grade=OuterRef("pk"), withdrawn_at=None)
        asked = ReviewRequest.objects.filter(essay=OuterRef("essay"), closed_at=None)
        untouched = grades.filter(
            *(~Exists(rows) for rows in (later.filter(retracted_at=None), shown, asked)),
            essay__assignment=current,
            retracted_at=None,
            kept=False,
        ).exclude(essay__in=list(access.own_essay_ids(by, current.pk)))
        if access.role_in(current.course_id, by) != Role.INSTRUCTOR:
            untouched = untouched.filter(by=by)
        essay_ids = list(untouched.values_list("essay", flat=True))
        untouched.update(retracted_at=timezone.now())
        essay_state.refresh(current, essay_ids)
        retraining.retrain_after_pause(current)
    return len(essay_ids)


def overall(assignment: Assignment, traits: Sequence[Trait], entry: Entry) -> float:
    """The overall grade of an entry, once all of it is known to be on its scales."""
    given, rubric = _trait_grades(traits, entry), Rubric.of(assignment, traits)
    if rubric.summed:
        return rubric.total(given)
    if entry.value is None:
        lacking = [trait.name for trait in traits if trait.key not in given]
        also = f" There is also no grade for {', '.join(lacking)}." if lacking else ""
        raise InputError(f"Give an overall grade on the scale of {assignment.scale}.{also}")
    return _point_of(assignment.scale, entry.value, "The grade")


def _checked(
    assignment: Assignment, traits: Sequence[Trait], key: answer_keys.Key | None, entry: Entry
) -> dict[str, Any]:
    """The fields of a `Grade` that an entry decides."""
    decided = answer_keys.decide(key, entry.ticks, entry.value)
    return {
        "value": overall(assignment, traits, replace(entry, value=decided.value)),
        "ticks": decided.ticks,
        "by_points": decided.by_points,
        "traits": _trait_grades(traits, entry),
        "trait_comments": _trait_comments(traits, entry),
        "comment": printable(entry.comment),
    }


def _trait_grades(traits: Sequence[Trait], entry: Entry) -> dict[str, float]:
    by_key = {trait.key: trait for trait in traits}
    if not entry.traits.keys() <= by_key.keys():
        raise InputError("A grade is for a criterion that this assignment's rubric does not have.")
    return {
        key: _point_of(by_key[key].scale, value, f"The grade for {by_key[key].name}")
        for key, value in entry.traits.items()
    }


def _trait_comments(traits: Sequence[Trait], entry: Entry) -> dict[str, str]:
    if not entry.trait_comments.keys() <= {trait.key for trait in traits}:
        raise InputError("A comment is for a criterion that this rubric does not have.")
    written = {key: printable(text).strip() for key, text in entry.trait_comments.items()}
    return {key: text for key, text in written.items() if text}


def _point_of(scale: Scale, value: float, what: str) -> float:
    if not scale.contains(value):
        raise InputError(f"{what}, {value:g}, is not on the scale of {scale}.")
    return float(scale.snap(value))


def why_not_gradable(essay: Essay, by: User) -> str:
    if _is_own(essay, by):
        return OWN_ESSAY
    by_instructor = essay.grade is not None and essay.grade.role == Role.INSTRUCTOR
    outranked = by_instructor and access.role_in(essay.assignment.course_id, by) != Role.INSTRUCTOR
    if outranked and request_to_answer(essay):
        return "An instructor graded this essay, so an instructor must answer for it."
    return ""


def _is_own(essay: Essay, by: User) -> bool:
    return essay.pk in access.own_essay_ids(by, essay.assignment_id)


def _check_may_change(grade: Grade, by: User, act: str) -> None:
    if _is_own(grade.essay, by):
        raise InputError(OWN_ESSAY)
    if grade.by != by and access.role_in(grade.essay.assignment.course_id, by) != Role.INSTRUCTOR:
        raise InputError(f"Only an instructor can {act}.")


def _record_circumstances(grade: Grade, by: User, *, requested: bool, picked: bool) -> None:
    essay = grade.essay
    grade.reason = _reason(essay, requested=requested, picked=picked)
    grade.teaches = would_teach(essay)
    # The grade that they started from may be a suggestion that someone else accepted.
    start = None if essay.blind else starting_point(essay, by)
    grade.saw_score = bool((start and start.saw_score) or suggestions.seen_by(by, [essay.pk]))
    grade.score_then = _score_then(essay)


def _score_then(essay: Essay) -> float | None:
    found = essay.assessment
    return found.score if found and not found.learned_from and not essay.held else None


def _reason(essay: Essay, *, requested: bool, picked: bool) -> Grade.Reason:
    if requested:
        return Grade.Reason.REQUEST
    if essay.blind or (picked and essay.picks.filter(reason=Grade.Reason.SPOT_CHECK).exists()):
        return Grade.Reason.SPOT_CHECK
    return Grade.Reason.PICKED if picked else Grade.Reason.REVIEW


def _saved_already(grade: Grade, last_seen: int) -> Grade:
    """The grade that came in since `last_seen`, if it is this very one. Else it is a conflict."""
    other = grade.essay.grades.filter(retracted_at=None).last()
    if other is None or other.pk < last_seen:
        change = "This essay's grade was taken back"
    elif all(
        getattr(other, at) == getattr(grade, at)
        for at in ("by", "value", "traits", "trait_comments", "ticks", "comment")
    ):
        return other
    else:
        grader = "You, in another window," if other.by == grade.by else other.by or "Someone"
        change = f"{grader} graded this essay {grade.essay.assignment.scale.label(other.value)}"
    raise GradedMeanwhile(
        f"{change} while you had it open. This grade is not saved yet: save again to add it."
    )
