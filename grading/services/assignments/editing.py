"""Making, changing and deleting assignments."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from grading.models import Assignment, Course, DomainText, Feedback, Guide, Trait
from grading.services.assignments import exam_settings, rescaling
from grading.services.assignments.conversion import Way
from grading.services.base import essay_state, exam_parts, job_kinds, jobs, locks
from grading.services.marks.rubric import PERCENT, Rubric, usual_percents
from grading.services.modelling import (
    feedback,
    model_sources,
    reading_queue,
    retraining,
    unlearning,
    versions,
)
from lsa_core import InputError
from lsa_core import scale as scales
from lsa_core.text.size import check_essay_length, check_readings

NOT_SETTINGS = ("model", "model_pinned", "save_key", "label_percents")


class ChangedMeanwhile(InputError):
    """Someone changed the settings after this editor read them."""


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


def create_once(course: Course, save_key: str, make: Callable[[], Assignment]) -> Assignment:
    """Call `make`, unless the same form was sent before, as by a double click."""
    with transaction.atomic():
        locks.lock_course(course.pk)
        made = course.assignments.filter(save_key=save_key).first() or make()
        Assignment.objects.filter(pk=made.pk).update(save_key=save_key)
    return made


def version_of(assignment: Assignment) -> str:
    """What an editor passes back as `last_seen`, to learn if the settings changed meanwhile."""
    fields = model_to_dict(assignment, exclude=[*NOT_SETTINGS, "domain_texts"])
    traits = [model_to_dict(trait) for trait in assignment.traits.all()]
    texts = sorted(text.pk for text in assignment.domain_texts.all())
    stored = json.dumps([fields, traits, texts], sort_keys=True, default=str)
    return hashlib.sha256(stored.encode()).hexdigest()[:16]


def change(
    assignment: Assignment,
    settings: Settings,
    way: Way | None = None,
    token: str = "",
    *,
    last_seen: str = "",
    save_key: str = "",
) -> None:
    """Save all of it or none. Raises `rescaling.ChoiceNeeded` if grades would change meaning."""
    with locks.locked(assignment) as current:
        if save_key and save_key == current.save_key:
            return
        if last_seen and last_seen != version_of(current):
            raise ChangedMeanwhile(
                "The settings were changed after you read them, so yours are not saved."
            )
        exam_settings.check_change(current, settings.fields)
        rubric, shaping = Rubric.of(current), model_sources.model_settings(current)
        due_at, practice = current.due_at, current.practice
        texts = _domain_text_ids(current)
        current.save_key = save_key
        _save(current, settings, rubric)
        exam_settings.follow(current)
        if not current.is_exam:
            rescaling.carry_over(current, rubric, way, token)
        now_texts = _domain_text_ids(current)
        _follow_with_model(current, shaping, other_texts=now_texts != texts)
        reading_queue.follow(current)
        if texts - now_texts:
            redo_feedback(current)
        elif now_texts != texts:
            feedback.rebuild(current)
        if (current.due_at, current.practice) != (due_at, practice):
            essay_state.refresh(current)


def _follow_with_model(
    assignment: Assignment, before: dict[str, Any], *, other_texts: bool
) -> None:
    now = model_sources.model_settings(assignment)
    # Scores outlive their model while it is rebuilt, as after an erasure.
    scored = assignment.model_id or assignment.essays.filter(assessment__isnull=False).exists()
    if scored and now["scales"] != before["scales"]:
        versions.retire(assignment)
    elif now != before or other_texts:
        # Going back to a version must not keep its old settings in force.
        assignment.model_pinned = False
        assignment.save(update_fields=["model_pinned"])
        retraining.retrain_after_pause(assignment)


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
        if exam := current.exam:
            exam_settings.check_questions_can_change(exam)
        unlearning.forget_search_space(current)
        current.delete()
        if exam:
            exam_settings.follow(exam)
            exam_parts.rewrite_scripts(exam)
            essay_state.refresh(exam)


def _domain_text_ids(assignment: Assignment) -> set[int]:
    return set(assignment.domain_texts.values_list("pk", flat=True))


def _save(assignment: Assignment, settings: Settings, before: Rubric | None = None) -> None:
    for name, value in settings.fields.items():
        setattr(assignment, name, value)
    check_essay_length(settings.fields.get("prompt", ""), "The prompt")
    least, most = assignment.min_words, assignment.max_words
    if least and most and least > most:
        raise InputError(f"The fewest words ({least:,}) cannot be more than the most ({most:,}).")
    # Totals that were out of 100 go on meaning the same as letters: half marks are no C.
    were_percent = before is not None and bool(before.summed) and before.scale.high == PERCENT.high
    assignment.totals_by_percent = (
        (assignment.totals_by_percent or were_percent)
        and assignment.overall == Assignment.Overall.TOTAL
        and bool(usual_percents(assignment.scale))
    )
    assignment.save()
    _save_traits(assignment, settings)
    if settings.domain_texts is not None:
        if any(text.course_id != assignment.course_id for text in settings.domain_texts):
            raise InputError("An assignment can use only its own course's readings.")
        chosen = DomainText.objects.filter(pk__in=[text.pk for text in settings.domain_texts])
        if chosen.exclude(assignments=assignment).exists():
            texts = list(chosen.values_list("text", flat=True))
            check_readings(texts, "The set of this assignment's readings")
        assignment.domain_texts.set(settings.domain_texts)


def _save_traits(assignment: Assignment, settings: Settings) -> None:
    assignment.traits.filter(pk__in=settings.removed_traits).delete()
    stored = assignment.traits.in_bulk()
    for position, (pk, given) in enumerate(settings.traits):
        if pk is not None and pk not in stored:
            raise InputError(
                f"The criterion '{given.name}' was removed meanwhile. Reload the page."
            )
        trait = Trait(assignment=assignment) if pk is None else stored[pk]
        trait.name, trait.scale, trait.weight = given.name, given.scale, given.weight
        trait.levels, trait.level_names = dict(given.levels), dict(given.level_names)
        trait.position = position
        trait.save()
    traits = list(assignment.traits.all())
    names = [trait.name.casefold() for trait in traits]
    if twice := [trait.name for trait in traits if names.count(trait.name.casefold()) > 1]:
        raise InputError(f"Two criteria are named '{twice[0]}'. Give each a name of its own.")
    if assignment.overall == Assignment.Overall.TOTAL and not any(t.weight for t in traits):
        raise InputError(
            "A weighted total needs at least one criterion with a weight above zero. "
            "Add one, or give the essay's grade separately."
        )
