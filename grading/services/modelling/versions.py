"""Which of its models an assignment uses, and which it keeps."""

from django.db.models import Q

from grading.models import Assessment, Assignment, ModelVersion, Release
from grading.services.base import essay_state, job_kinds, jobs, locks
from grading.services.modelling import (
    blind_evidence,
    methods,
    model_sources,
    reading_queue,
    retraining,
)
from lsa_core import InputError
from lsa_core.version import READER_VERSION

VERSIONS_KEPT = 8
TRIES_FOR_AN_ESSAY = 6
GIVEN_UP = "Suggesting a grade failed several times, so this essay needs a person's."


def fits(version: ModelVersion, assignment: Assignment) -> bool:
    """Whether this version's scores are on the assignment's present scales."""
    return bool(version.settings["scales"] == model_sources.model_settings(assignment)["scales"])


def go_back(version: ModelVersion) -> None:
    """Use an earlier version until someone presses Train."""
    with locks.locked(version.assignment) as assignment:
        if not assignment.versions.filter(pk=version.pk).exists():
            raise InputError(f"{version} has been removed.")
        if not version.is_measured:
            raise InputError(f"{version} was never checked against your grades.")
        if not fits(version, assignment):
            raise InputError(f"{version} was trained on another scale or rubric.")
        if version.settings.get("reader", READER_VERSION) != READER_VERSION:
            raise InputError(f"{version} was trained before essays were read as they now are.")
        if methods.needs_readings(version) and not reading_queue.can_check_grammar(assignment):
            raise InputError(f"{version} is neural, but {methods.why_not_neural(assignment)}")
        put_in_use(assignment, version, pinned=True)


def put_in_use(assignment: Assignment, version: ModelVersion, *, pinned: bool = False) -> None:
    """Switch a locked assignment to this version, and rescore what is unreleased."""
    if assignment.model and assignment.model.settings["method"] != version.settings["method"]:
        blind_evidence.forget_scores(assignment)
    before = assignment.model.verdict if assignment.model else ""
    assignment.model, assignment.model_pinned = version, pinned
    assignment.save(update_fields=["model", "model_pinned"])
    blind_evidence.reconsider(assignment, before)
    _try_again_what_was_given_up(assignment)
    scorable = assignment.essays.filter(Q(release=None) | Q(assessment=None), problem="")
    scorable.exclude(student=None, grade__isnull=False).update(needs_score=True)
    jobs.request(job_kinds.SCORE, assignment)


def _try_again_what_was_given_up(assignment: Assignment) -> None:
    """The fault may have been the last model's. One try only, as it may kill a worker."""
    given_up = assignment.essays.filter(problem=GIVEN_UP, grade=None)
    ids = list(given_up.values_list("pk", flat=True))
    given_up.update(problem="", scoring_tries=TRIES_FOR_AN_ESSAY - 1)
    essay_state.refresh(assignment, ids)


def retire(assignment: Assignment) -> None:
    """Stop using the model and its unreleased scores, as after a change of scale."""
    with locks.locked(assignment) as current:
        current.model, current.model_pinned = None, False
        current.save(update_fields=["model", "model_pinned"])
        current.essays.exclude(release__automatic=True).update(assessment=None)
        blind_evidence.forget_scores(current)
        essay_state.refresh(current)
        retraining.retrain_after_pause(current)


def prune(assignment: Assignment) -> None:
    """Delete old versions that are not in use. A released score keeps its own evidence."""
    newest = list(assignment.versions.values_list("pk", flat=True)[:VERSIONS_KEPT])
    old = assignment.versions.exclude(pk__in=[*newest, assignment.model_id or 0])
    released = Release.objects.filter(essay__assignment=assignment, assessment__isnull=False)
    current = assignment.essays.filter(assessment__isnull=False)
    superseded = Assessment.objects.filter(model__in=old)
    for needed in (released, current):
        superseded = superseded.exclude(pk__in=needed.values("assessment"))
    superseded.only("pk").delete()
    old.delete()
