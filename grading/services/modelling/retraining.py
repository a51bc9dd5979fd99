"""When an assignment gets a new model."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from grading.models import Assignment, Grade, Job, ModelDetail
from grading.services.base import answer_keys, job_kinds, jobs, locks
from grading.services.modelling import blind_evidence, model_sources
from lsa_core import ENGINE_VERSION, InputError


def train_now(assignment: Assignment) -> Job:
    if refusal := model_sources.why_not_trainable(assignment):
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
        goal = ENGINE_VERSION, model_sources.model_settings(assignment)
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
    read = (model_sources.class_essays(assignment), assignment.domain_texts.all())
    return sum(texts.aggregate(words=Sum("word_count"))["words"] or 0 for texts in read)


def _is_due(assignment: Assignment) -> bool:
    if assignment.model_pinned or model_sources.why_not_trainable(assignment):
        return False
    last = jobs.latest(job_kinds.TRAIN, assignment)
    if last and last.state == Job.State.QUEUED:
        # One that is about to start, as after Train, reads this change too, and is not put off.
        return last.run_after > timezone.now()
    in_use = ModelDetail.objects.filter(version=assignment.model_id or 0)
    if found := in_use.values_list("version__sources_digest", "essay_ids", "ungraded_ids").first():
        digest, graded_ids, ungraded_ids = found
        return digest != model_sources.sources_digest(assignment, graded_ids + ungraded_ids)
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
        now = model_sources.model_settings(assignment)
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
