"""The lists and passages on a student's pages."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django import template
from django.db.models import QuerySet
from django.utils import timezone

from grading import access
from grading.models import Assignment, Course, DomainText, User
from grading.models.compiled import CompiledQuery
from grading.services.essays import allowances, drafts, replies
from grading.services.exams import reviews as exam_reviews
from grading.services.marks import results
from grading.services.marks.result_parts import Point, Result
from lsa_core.scale import Scale

register = template.Library()

register.filter("mark_shown", results.mark_of)
register.filter("marked_attempt", results.marked_attempt)


@register.simple_tag
def assignments_for(user: User, course: Course | None) -> list[dict[str, Any]]:
    """A course's assignments or, with none, those still to do anywhere. The next due is first."""
    assignments = access.gradebook_items_set_for(user).order_by("-pk")
    listed = allowances.for_each(assignments.filter(course=course) if course else assignments, user)
    unsubmitted = drafts.unsubmitted(user).values_list("assignment__exam", "assignment")
    drafted = {exam_id or assignment_id for exam_id, assignment_id in unsubmitted}
    now = timezone.now()
    listed.sort(key=lambda own: (not own.to_do, own.due_at - now if own.due_at else timedelta.max))
    return [
        {"allowance": own, "drafted": own.assignment.pk in drafted}
        for own in listed
        if course or own.to_do
    ]


@register.filter
def reviews(own: allowances.Allowance) -> list[dict[str, Any]]:
    """The requests about all of a student's attempts, newest first, each with its `essay`."""
    if own.assignment.is_exam:
        return exam_reviews.shown(own)
    asked = [{**one, "essay": essay} for essay in own.attempts for one in replies.shown(essay)]
    return sorted(asked, key=lambda one: one["created_at"], reverse=True)


@register.simple_tag
def readings_for(user: User, assignment: Assignment) -> list[DomainText]:
    return _readings(user, assignment)


@CompiledQuery
def _readings(user: User, assignment: Assignment) -> QuerySet[DomainText]:
    readable = access.domain_texts_readable_by(user).filter(assignments=assignment)
    return readable.only("title", "word_count")


@register.simple_tag
def attempts_in(own: allowances.Allowance) -> list[dict[str, Any]]:
    results.load_marks(own.attempts)
    covered = results.sections_covered(own.attempts)
    return [
        {"essay": essay, "mark": results.mark_of(essay), "covered": covered.get(essay.pk)}
        for essay in own.attempts
    ]


@register.simple_tag
def stretches_in(result: Result, text: str) -> list[Mapping[str, Any]]:
    """What to mark in the essay, each with its words, in the order that they come."""
    return [
        flag | {"kind": "uncounted", "words": text[flag["start"] : flag["end"]]}
        for flag in result.flags
        if flag["start"] is not None
    ]


@register.filter
def along(point: Point, scale: Scale) -> str:
    return f"{(point.value - scale.low) / (scale.high - scale.low):.1%}"
