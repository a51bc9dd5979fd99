"""Checking a point that was added, in the answers that had been ticked without it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from grading import access
from grading.models import Assignment, Essay, Grade, KeyPoint, Role, User
from grading.services.base import answer_keys, essay_state, locks
from grading.services.base.answer_keys import Key
from grading.services.key_points import suggested
from grading.services.marks import anonymity, suggestions
from grading.services.marks.comments.places import ShownText
from grading.services.marks.key_points import for_staff
from grading.services.marks.key_points.for_staff import Hint
from grading.services.modelling import retraining
from lsa_core import InputError


@dataclass(frozen=True)
class ToCheck:
    essay: Essay
    # As staff see it.
    text: str
    # None for a grader who is kept blind, or if the point has not been looked for yet.
    hint: Hint | None


def waiting(key: Key, point: KeyPoint, viewer: User) -> QuerySet[Essay]:
    """Those for which this person's tick would prevail. An example teaches again once it has it."""
    in_use = Q(counts=True) | Q(student=None)
    essays = key.assignment.essays.filter(key.awaiting_ticks, in_use, blind=False)
    if access.role_in(key.assignment.course_id, viewer) != Role.INSTRUCTOR:
        essays = essays.filter(grade__role=Role.ASSISTANT)
    return essays.exclude(grade__ticks__has_key=point.key).exclude(access.own_work(viewer))


def counts(assignment: Assignment, viewer: User) -> list[tuple[KeyPoint, int]]:
    """Each point that waits, of the assignment or of an exam's questions, and in how many."""
    found = []
    for part in assignment.questions if assignment.is_exam else [assignment]:
        key = answer_keys.of(part)
        if key and part.essays.filter(key.awaiting_ticks).exists():
            found += [(point, waiting(key, point, viewer).count()) for point in key.points]
    return [(point, count) for point, count in found if count]


def first(key: Key, point: KeyPoint, viewer: User, most: int) -> list[ToCheck]:
    """The answers likeliest to make the point, examples last, for a page about to show them."""
    essays = waiting(key, point, viewer).order_by("pk")
    ids, findings = list(essays.values_list("pk", flat=True)), {}
    if not suggestions.is_kept_blind(key.assignment, viewer):
        found = suggested.of_essays(key, ids)
        findings = {pk: one for pk in ids if (one := found[pk].findings.get(point.key))}
        ids.sort(key=lambda pk: -findings[pk].probability if pk in findings else 1)
    examples = set(essays.filter(student=None).values_list("pk", flat=True))
    ids.sort(key=examples.__contains__)
    loaded = anonymity.with_authors(essays).in_bulk(ids[:most])
    suggestions.note_shown(viewer, loaded.keys() & findings.keys())
    listed = []
    for essay in filter(None, map(loaded.get, ids[:most])):
        shown, finding = ShownText(essay), findings.get(essay.pk)
        hint = for_staff.hint(point, finding, shown) if finding else None
        listed.append(ToCheck(essay, shown.text, hint))
    return listed


def record(point: KeyPoint, ticks: Mapping[int, str], *, by: User) -> int:
    """`ticks` is by the grade that each answer had. One that has another by now is passed over.

    Each is a new grade, with the same comments. Returns how many there are.
    """
    with locks.locked(point.assignment) as assignment:
        key = answer_keys.of(assignment)
        if key is None or point not in key.points:
            raise InputError("This key point has been deleted.")
        essays = waiting(key, point, by).filter(grade__in=ticks)
        grades = list(Grade.objects.filter(pk__in=essays.values("grade")))
        seen = suggestions.seen_by(by, (grade.essay_id for grade in grades))
        role = access.role_in(assignment.course_id, by) or Role.ASSISTANT
        for grade in grades:
            added = answer_keys.decide(key, {point.key: ticks[grade.pk]}, grade.value).ticks
            grade.ticks |= added
            if key.sets_grade and (total := key.total(grade.ticks)) is not None:
                grade.value = total
            grade.pk, grade.by, grade.role, grade.created_at = None, by, role, timezone.now()
            grade.reason, grade.carried, grade.kept = Grade.Reason.REVIEW, "", False
            grade.saw_score, grade.score_then = grade.saw_score or grade.essay_id in seen, None
        Grade.objects.bulk_create(grades)
        essay_state.refresh(assignment, [grade.essay_id for grade in grades])
        retraining.retrain_after_pause(assignment)
    return len(grades)
