"""Which model an assignment uses, and when it gets a new one."""

import hashlib
import json
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from grading.models import (
    Assessment,
    Assignment,
    Essay,
    Grade,
    Job,
    ModelDetail,
    ModelVersion,
    Release,
)
from grading.services.base import answer_keys, essay_state, job_kinds, jobs, locks
from grading.services.modelling import blind_evidence, methods, reading_queue
from lsa_core import ENGINE_VERSION, InputError, limits
from lsa_core.version import READER_VERSION

VERSIONS_KEPT = 8
TRIES_FOR_AN_ESSAY = 6
GIVEN_UP = "Suggesting a grade failed several times, so this essay needs a person's."


def graded_essays(assignment: Assignment) -> QuerySet[Essay]:
    """What a model learns from: essays with a person's grade that is not kept from it."""
    teaching = assignment.essays.filter(grade__teaches=True, problem="")
    return teaching.filter(~answer_keys.outdated_totals(assignment, "grade__"))


def class_essays(assignment: Assignment) -> QuerySet[Essay]:
    """Those that show a model what is typical of the class, whether or not they are graded."""
    return assignment.essays.filter(Q(counts=True) | Q(student=None), problem="")


def grades_wanted(assignment: Assignment, without: Iterable[Essay] = ()) -> int:
    """How many more graded essays a model needs, with these essays left out."""
    gone, enough = Q(pk__in=without), limits.FEWEST_GRADED_ESSAYS
    graded = graded_essays(assignment).exclude(gone)
    if (count := graded[:enough].count()) == enough:
        return 0
    others = class_essays(assignment).exclude(gone).exclude(pk__in=graded).exclude(word_count=0)
    return limits.grades_wanted(count, others[:enough].count())


def sources_digest(assignment: Assignment, read_ids: Iterable[int]) -> str:
    """Stands for all that a model which read these essays must follow.

    A later essay is no reason to retrain until it is graded. Who wrote the earlier ones matters,
    as the model would take an author's next draft for a copy of someone else's.
    """
    earlier = assignment.essays.filter(pk__lte=max(read_ids)).order_by("pk")
    graded = graded_essays(assignment).order_by("pk")
    given = Grade.objects.filter(essay__in=graded, retracted_at=None)
    for_report = given.filter(reason__in=(Grade.Reason.SECOND, Grade.Reason.PICKED))
    sources = (
        ENGINE_VERSION,
        model_settings(assignment),
        list(graded.values_list("pk", "group", "grade__value", "grade__traits")),
        list(earlier.values_list("pk", "student")),
        list(for_report.values_list("essay", "reason", "value")),
        list(assignment.domain_texts.values_list("pk")),
    )
    return hashlib.sha256(json.dumps(sources, sort_keys=True).encode()).hexdigest()


def why_not_trainable(assignment: Assignment) -> str:
    found = graded_essays(assignment).aggregate(
        essays=Count("pk"), grades=Count("grade__value", distinct=True)
    )
    is_few = found["essays"] < limits.FEWEST_GRADED_ESSAYS
    if is_few and grades_wanted(assignment):
        return (
            f"Training needs at least {limits.FEWEST_GRADED_ESSAYS} essays, with "
            f"{limits.FEWEST_GRADES} of them graded, and this assignment has "
            f"{class_essays(assignment).count()}, with {found['essays']} graded."
        )
    if found["essays"] > limits.GRADED_ESSAYS:
        return f"Training takes at most {limits.GRADED_ESSAYS:,} graded essays."
    if found["grades"] < 2 and not is_few:
        return (
            "Every graded essay has the same grade, so there is no difference to learn. "
            "Add some weaker or stronger essays."
        )
    return ""


def train_now(assignment: Assignment) -> Job:
    if refusal := why_not_trainable(assignment):
        raise InputError(refusal)
    with locks.locked(assignment) as current:
        Assignment.objects.filter(pk=current.pk).update(model_pinned=False)
        return jobs.request(job_kinds.TRAIN, current)


def retrain_after_pause(assignment: Assignment) -> None:
    """Call this after any change that might bear on the model: it alone decides whether to train.

    Where training is slow, each call puts it off again, so it starts once grading pauses. The
    verdict does not wait for that.
    """
    blind_evidence.reconsider(assignment)
    answer_keys.follow_grades(assignment)
    if _is_due(assignment):
        jobs.request(job_kinds.TRAIN, assignment, delay=pause(assignment))


def _catch_up(assignment: Assignment) -> None:
    """The same for upkeep. Any job wakes a worker, whose next start would bring upkeep back."""
    blind_evidence.reconsider(assignment)
    if _is_due(assignment):
        goal = ENGINE_VERSION, model_settings(assignment)
        if jobs.catch_up(job_kinds.TRAIN, assignment, goal, delay=pause(assignment)):
            answer_keys.follow_grades(assignment)


def pause(assignment: Assignment) -> timedelta:
    """None for a quick training, and nearer to the longest pause the more a training costs."""
    words = max(_words(assignment), 1)
    slow_share = max(0, 1 - settings.QUICK_TRAINING_WORDS / words)
    return timedelta(seconds=settings.RETRAIN_PAUSE_SECONDS * slow_share)


def trains_quickly(assignment: Assignment) -> bool:
    return _words(assignment) <= settings.QUICK_TRAINING_WORDS


def _words(assignment: Assignment) -> int:
    """What a training reads, and so what it costs."""
    read = (class_essays(assignment), assignment.domain_texts.all())
    return sum(texts.aggregate(words=Sum("word_count"))["words"] or 0 for texts in read)


def _is_due(assignment: Assignment) -> bool:
    if assignment.model_pinned or why_not_trainable(assignment):
        return False
    last = jobs.latest(job_kinds.TRAIN, assignment)
    if last and last.state == Job.State.QUEUED:
        # One that is about to start, as after Train, reads this change too, and is not put off.
        return last.run_after > timezone.now()
    in_use = ModelDetail.objects.filter(version=assignment.model_id or 0)
    if found := in_use.values_list("version__sources_digest", "essay_ids", "ungraded_ids").first():
        digest, graded_ids, ungraded_ids = found
        return digest != sources_digest(assignment, graded_ids + ungraded_ids)
    # While there are only uploaded grades, the first model waits for Train: more files may come.
    given = Grade.objects.filter(essay__assignment=assignment)
    return last is not None or given.exclude(reason__in=Grade.FROM_FILES).exists()


def retrain_for_newer_engine() -> None:
    """An archived course waits until it is used again."""
    behind = Assignment.objects.filter(model__engine_version__lt=ENGINE_VERSION)
    for assignment in behind.filter(course__archived=False):
        _catch_up(assignment)


def follow_method(assignment: Assignment) -> None:
    """Retrain if the encoder has come, gone or changed, or the class's language is another."""
    if model := assignment.model:
        now = model_settings(assignment)
        if any(model.settings.get(name) != now.get(name) for name in ("method", "reader")):
            _catch_up(assignment)


def retrain_for_new_authors(assignment: Assignment) -> None:
    """With no pause, since until then the model takes an author's next draft for someone's copy."""
    retrain_after_pause(assignment)
    end_pause(assignment)


def end_pause(assignment: Assignment) -> None:
    """A run of grading is over, so the training that waits for a pause can start."""
    queued = Job.objects.filter(kind=job_kinds.TRAIN.name, state=Job.State.QUEUED)
    if queued.filter(subject_id=assignment.pk).exists():
        jobs.request(job_kinds.TRAIN, assignment)


def model_settings(assignment: Assignment) -> dict[str, Any]:
    """The settings that shape a model, as JSON. Under "scales": those that give scores meaning."""

    def ends(scaled: Any) -> list[Any]:
        scale = scaled.scale
        return [scale.low, scale.high, scale.step, list(scale.labels)]

    traits = list(assignment.traits.all())
    scales: dict[str, Any] = {
        "overall": ends(assignment),
        **{trait.key: ends(trait) for trait in traits},
    }
    if assignment.overall == Assignment.Overall.TOTAL:
        scales["weights"] = [trait.weight for trait in sorted(traits, key=lambda trait: trait.pk)]
    if assignment.totals_by_percent:
        scales["totals_by_percent"] = True
    # A total's criteria are scored on their levels, so a model must follow when those move.
    levels = {
        trait.key: sorted({*trait.level_names, *trait.levels})
        for trait in traits
        if trait.level_names and "weights" in scales
    }
    return {
        "scales": scales,
        **({"levels": levels} if levels else {}),
        "traits": {trait.key: [trait.name, trait.weight] for trait in traits},
        "method": (method := methods.in_effect(assignment)),
        **({"key": points} if (points := _key_points(assignment, method)) else {}),
        **({"reader": READER_VERSION} if method == methods.NEURAL else {}),
        **{
            name: getattr(assignment, name)
            for name in ("prompt", "language", "overall", "mechanics", "max_words")
        },
    }


def _key_points(assignment: Assignment, method: str) -> list[list[Any]]:
    key = None if method == Assignment.Method.CLASSIC else answer_keys.of(assignment)
    return [[point.key, point.version, point.worth] for point in key.points] if key else []


def fits(version: ModelVersion, assignment: Assignment) -> bool:
    """Whether this version's scores are on the assignment's present scales."""
    return bool(version.settings["scales"] == model_settings(assignment)["scales"])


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
        retrain_after_pause(current)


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
