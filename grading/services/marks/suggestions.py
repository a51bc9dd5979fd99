"""Who is shown the model's suggested grades, and who has had which in view.

Only a grade given blind is evidence for the model, so whatever shows staff an essay's score,
be it a page, a list, an export or the API, says so to `note_seen`.
`test_every_road` tries each route, and fails for one that does not.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from grading import access
from grading.models import Assignment, Essay, ModelVersion, Role, Sighting, User, score_seen_by
from grading.models.compiled import CompiledQuery
from grading.services.base import bulk
from grading.services.modelling import blind_checks


@dataclass(frozen=True)
class Suggestion:
    value: float
    low: float
    high: float
    # By the criterion's key.
    traits: Mapping[str, "Suggestion"] = field(default_factory=dict)


@dataclass(frozen=True)
class Opening:
    """How an essay opens for one grader."""

    # Nothing that the model made of the essay may be shown.
    blind: bool
    # What the grader's form starts from.
    suggestion: Suggestion | None
    prefers_blind: bool
    # Whether their preference decides it.
    may_choose: bool


def open_for(essay: Essay, user: User, *, picked: bool = False) -> Opening:
    """For a marking page that is about to be shown, since it notes that the score has been in view.

    That page has no score once the essay is graded, so a slip can be corrected and stay blind.
    """
    ungraded, model = essay.grade_id is None, essay.assignment.model
    # An unusable score would only mislead, and blind grades are how the model can recover.
    unusable = ungraded and model is not None and model.verdict == ModelVersion.Verdict.NOT_USABLE
    must = picked or essay.blind or unusable or is_kept_blind(essay.assignment, user)
    blind = must or (user.marks_blind and ungraded)
    if ungraded and not blind:
        note_seen(user, [essay])
    return Opening(
        blind=blind,
        suggestion=_suggestion(essay) if ungraded and not blind else None,
        prefers_blind=user.marks_blind,
        may_choose=ungraded and not must,
    )


def _suggestion(essay: Essay) -> Suggestion | None:
    if (found := essay.assessment) is None or essay.held:
        return None
    traits = {
        key: Suggestion(one["score"], one["low"], one["high"]) for key, one in found.traits.items()
    }
    return Suggestion(found.score, found.low, found.high, traits)


def hides_ticks(essay: Essay, user: User, *, picked: bool = False) -> bool:
    """Suggested ticks do not come from the model, so its verdict has no bearing on them."""
    prefers_blind = user.marks_blind and essay.grade_id is None
    return picked or essay.blind or prefers_blind or is_kept_blind(essay.assignment, user)


def is_kept_blind(assignment: Assignment, user: User) -> bool:
    return (
        assignment.blind_assistants
        and access.role_in(assignment.course_id, user) != Role.INSTRUCTOR
    )


def are_worth_hiding(assignment: Assignment, user: User) -> bool:
    """Whether a list should keep its scores back until asked, so that grades can still be blind."""
    if (model := assignment.model) is None or user.marks_blind:
        return user.marks_blind
    if model.verdict == ModelVersion.Verdict.UNPROVEN:
        return not blind_checks.is_small_class(assignment)
    return model.verdict == ModelVersion.Verdict.NOT_USABLE


def would_export_spoil_blind_grades(assignment: Assignment, user: User) -> bool:
    """A table of marks has every score, and an exam's has those of all its questions."""
    return any(part.model and are_worth_hiding(part, user) for part in _scored_parts(assignment))


def _scored_parts(assignment: Assignment) -> Iterable[Assignment]:
    return assignment.questions.select_related("model") if assignment.is_exam else [assignment]


def prefer_blind(user: User, blind: bool) -> None:
    user.marks_blind = blind
    user.save(update_fields=["marks_blind"])


def note_seen(user: User, essays: Iterable[Essay]) -> None:
    """These essays' scores are being shown, except where there is none or it is set aside."""
    note_shown(user, {essay.pk for essay in essays if essay.assessment_id and not essay.blind})


def note_shown(user: User, shown: set[int]) -> None:
    """These essays' scores, or their suggested ticks, are being shown."""
    # Most have been seen before, and then a page need not wait for its turn to write.
    if rows := [Sighting(essay_id=pk, user=user) for pk in sorted(shown - seen_by(user, shown))]:
        try:
            with transaction.atomic():
                Sighting.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
        except IntegrityError:
            # One was deleted meanwhile, and the rest are still seen.
            for row in rows:
                with suppress(IntegrityError), transaction.atomic():
                    Sighting.objects.bulk_create([row], ignore_conflicts=True)


def note_all_seen(user: User, assignment: Assignment) -> None:
    """For a file that has the whole class's scores."""
    for part in _scored_parts(assignment):
        note_seen(user, part.essays.filter(counts=True).only("assignment", "assessment", "blind"))


def seen_by(user: User, essay_ids: Iterable[int]) -> set[int]:
    return {pk for ids in bulk.chunks(essay_ids) for pk in _seen(user, list(ids))}


@CompiledQuery
def _seen(user: User, essay_ids: list[int]) -> QuerySet[Essay, int]:
    return Essay.objects.filter(score_seen_by(user), pk__in=essay_ids).values_list("pk", flat=True)
