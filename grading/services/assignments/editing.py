"""Making, changing and deleting assignments."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from grading.models import Assignment, Course, DomainText, Feedback, Guide, Trait
from grading.services.assignments import rescaling
from grading.services.base import essay_state, job_kinds, jobs, locks
from grading.services.modelling import versions
from lsa_core import InputError
from lsa_core import scale as scales


@dataclass(frozen=True)
class Settings:
    """What to set. Anything that is not mentioned stays as it is."""

    # Fields of the assignment, with its `scale` as one.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # In their order, each with its id, or None if it is new.
    traits: Sequence[tuple[int | None, scales.Trait]] = ()
    removed_traits: Collection[int] = ()
    domain_texts: Sequence[DomainText] | None = None


def create(course: Course, settings: Settings) -> Assignment:
    assignment = Assignment(course=course)
    with transaction.atomic():
        _save(assignment, settings)
    return assignment


def change(
    assignment: Assignment, settings: Settings, way: rescaling.Way | None = None, token: str = ""
) -> None:
    """Save all of it or none. Raises `rescaling.ChoiceNeeded` if grades would change meaning."""
    with locks.locked(assignment) as current:
        rubric, shaping = rescaling.Rubric.of(current), versions.model_settings(current)
        due_at, texts = current.due_at, _domain_text_ids(current)
        _save(current, settings)
        rescaling.carry_over(current, rubric, way, token)
        now_shaping = versions.model_settings(current)
        now_texts = _domain_text_ids(current)
        other_texts = now_texts != texts
        # Scores outlive their model while it is rebuilt, as after an erasure.
        scored = current.model_id or current.essays.filter(assessment__isnull=False).exists()
        if scored and now_shaping["scales"] != shaping["scales"]:
            versions.retire(current)
        elif current.model_id and (now_shaping != shaping or other_texts):
            # Going back to a version must not keep its old settings in force.
            Assignment.objects.filter(pk=current.pk).update(model_pinned=False)
            current.model_pinned = False
            versions.retrain_after_pause(current)
        if texts - now_texts:
            redo_feedback(current)
        elif other_texts:
            jobs.request(job_kinds.SCORE, current)
        if current.due_at != due_at:
            essay_state.refresh(current)


def redo_feedback(assignment: Assignment) -> None:
    """Take feedback from students' sight at once, as it may quote a text that they have lost."""
    with locks.locked(assignment) as current:
        Guide.objects.filter(assignment=current).delete()
        current.essays.filter(feedback__isnull=False).update(needs_feedback=True)
        Feedback.objects.filter(essay__assignment=current).delete()
        jobs.request(job_kinds.SCORE, current)


def delete(assignment: Assignment) -> None:
    """Delete it with its essays, grades, models and files. Domain texts stay with the course."""
    with locks.locked(assignment) as current:
        current.delete()


def _domain_text_ids(assignment: Assignment) -> set[int]:
    return set(assignment.domain_texts.values_list("pk", flat=True))


def _save(assignment: Assignment, settings: Settings) -> None:
    for name, value in settings.fields.items():
        setattr(assignment, name, value)
    least, most = assignment.min_words, assignment.max_words
    if least and most and least > most:
        raise InputError(f"The fewest words ({least:,}) cannot be more than the most ({most:,}).")
    assignment.save()
    _save_traits(assignment, settings)
    if settings.domain_texts is not None:
        if any(text.course_id != assignment.course_id for text in settings.domain_texts):
            raise InputError("An assignment can use only its own course's domain texts.")
        assignment.domain_texts.set(settings.domain_texts)


def _save_traits(assignment: Assignment, settings: Settings) -> None:
    assignment.traits.filter(pk__in=settings.removed_traits).delete()
    stored = assignment.traits.in_bulk()
    for position, (pk, given) in enumerate(settings.traits):
        if pk is not None and pk not in stored:
            raise InputError(f"The trait '{given.name}' was removed meanwhile. Reload the page.")
        trait = Trait(assignment=assignment) if pk is None else stored[pk]
        trait.name, trait.scale, trait.weight = given.name, given.scale, given.weight
        trait.levels, trait.position = dict(given.levels), position
        trait.save()
    traits = list(assignment.traits.all())
    names = [trait.name.casefold() for trait in traits]
    if twice := [trait.name for trait in traits if names.count(trait.name.casefold()) > 1]:
        raise InputError(f"Two traits are named '{twice[0]}'. Give each a name of its own.")
    if assignment.overall == Assignment.Overall.TOTAL and not any(t.weight for t in traits):
        raise InputError(
            "A weighted total needs at least one trait with a weight above zero. "
            "Add a trait, or grade the overall mark by itself."
        )
