"""Asking for background work, and seeing that it gets done."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone

from grading.models import Assignment, Course, Essay, Job, Unread
from grading.models.compiled import CompiledQuery
from grading.services.base import job_kinds
from grading.services.base.digests import digest_of
from grading.services.base.job_kinds import Kind

logger = logging.getLogger(__name__)

WAITING = (Job.State.QUEUED, Job.State.RETRYING)
READING = (job_kinds.READ, job_kinds.READ_AWAITED)
REST_AFTER_FAILURE = timedelta(seconds=30)
UPKEEP_RESTS_AFTER_FAILURE = timedelta(days=1)
LONGEST_BACKOFF = timedelta(hours=1)
MOST_EXCUSED_TRIES = 8
TRIES_TO_QUEUE = 10
KEEP_FINISHED = timedelta(days=1)
WORKER_DIED = "The worker stopped while doing this, perhaps for lack of memory."


def lease() -> timedelta:
    return timedelta(seconds=settings.JOB_LEASE_SECONDS)


def request(kind: Kind, subject: Model, *, delay: timedelta = timedelta()) -> Job:
    """See that this work starts after the caller commits, and no sooner than `delay` from now.

    Requests for the same work share one queued job. The subject is a course, an assignment,
    or a row that belongs to one.
    """
    now = timezone.now()
    when: dict[str, Any] = {"run_after": now + delay} | ({"woken_at": None} if delay else {})
    with transaction.atomic(savepoint=False):
        # The lock keeps workers from claiming the job until the caller's changes are visible.
        job, created = _queued.first(kind.name, subject.pk), False
        if job is None:
            new = {"woken_at": now, "shared": kind.shared, **when, **_owner(subject)}
            job, created = _queue(kind, subject, new)
        # A job that is due keeps its time: a worker on its way to claim it would miss a later one.
        if not created and (delay or job.run_after > now):
            Job.objects.filter(pk=job.pk).update(**when)
            job.refresh_from_db(fields=list(when))
    if created and not delay:
        transaction.on_commit(partial(_send, job))
    elif job.woken_at is None and not delay:
        transaction.on_commit(lambda: wake(job), robust=True)
    return job


@CompiledQuery
def _queued(kind: str, subject_id: int) -> QuerySet[Job]:
    queued = Job.objects.filter(kind=kind, subject_id=subject_id, state=Job.State.QUEUED)
    return queued.select_for_update()


def _queue(
    kind: Kind, subject: Model, fields: dict[str, Any], tries: int = TRIES_TO_QUEUE
) -> tuple[Job, bool]:
    """The queued job, and whether it is new: another request may have made it just now."""
    try:
        with transaction.atomic():
            return Job.objects.create(kind=kind.name, subject_id=subject.pk, **fields), True
    except IntegrityError:
        if job := _queued.first(kind.name, subject.pk):
            return job, False
        if tries == 1:
            raise
        # A worker has already claimed that one, and would not see this request's changes.
        return _queue(kind, subject, fields, tries - 1)


def catch_up(
    kind: Kind,
    subject: Model,
    goal: object,
    *,
    delay: timedelta = timedelta(),
    finished_by: Kind | None = None,
) -> bool:
    """As `request`, for upkeep, which finds the same thing undone each time that a worker starts.

    Returns whether it asked. It does not while a job is pursuing this `goal`, or for a day after
    one failed to reach it, or the job of the kind `finished_by` that it led to.
    """
    digest = digest_of(goal)
    earlier = Job.objects.filter(subject_id=subject.pk).order_by("pk")
    if (last := earlier.filter(kind=kind.name).last()) and last.goal == digest:
        sequel = earlier.filter(kind=finished_by.name).last() if finished_by else None
        if _keeps_upkeep_away(last) or (sequel and _keeps_upkeep_away(sequel)):
            return False
    with transaction.atomic():
        Job.objects.filter(pk=request(kind, subject, delay=delay).pk).update(goal=digest)
    return True


def _keeps_upkeep_away(job: Job) -> bool:
    if job.state == Job.State.FAILED and job.finished_at:
        return timezone.now() < job.finished_at + UPKEEP_RESTS_AFTER_FAILURE
    return job.is_open


def go_on_later(kind: Kind, subject: Model, stage: str, done: float) -> None:
    """For a running job that makes way for other work. Its successor shows how far it has got."""
    successor = Job.objects.filter(pk=request(kind, subject).pk, state=Job.State.QUEUED)
    successor.update(stage=stage, progress=done)


def latest(kind: Kind, subject: Model) -> Job | None:
    """The job to show for this work: the one running, or else the last one asked for."""
    jobs = Job.objects.filter(kind=kind.name, subject_id=subject.pk)
    return jobs.filter(state=Job.State.RUNNING).first() or jobs.order_by("pk").last()


def wake(job: Job) -> bool:
    Job.objects.filter(pk=job.pk, state__in=WAITING).update(woken_at=timezone.now())
    return _send(job)


def _send(job: Job) -> bool:
    try:
        current_app.send_task(
            "grading.tasks.run_job", [job.pk], queue=job_kinds.named(job.kind).queue, retry=False
        )
    except Exception:
        # Whatever is wrong with the broker, the job is stored and the sweep wakes it later.
        logger.warning("Job %s could not be sent to the broker.", job.pk)
        return False
    return True


def retry_or_fail(job: Job, error: str, *, excused: bool = False) -> None:
    """A try is excused if the job was not at fault, so that it can outlast an outage."""
    excused_tries = min(job.excused_tries + excused, MOST_EXCUSED_TRIES)
    if job.tries - excused_tries >= job_kinds.named(job.kind).tries:
        finish(job, error=f"{error} It was tried {job.tries} times.")
    else:
        backoff = min(timedelta(seconds=2 ** (job.tries - 1)), LONGEST_BACKOFF)
        update_held(
            job,
            state=Job.State.RETRYING,
            error=error,
            excused_tries=excused_tries,
            run_after=timezone.now() + backoff,
            woken_at=None,
        )


def finish(job: Job, *, error: str = "") -> None:
    state = Job.State.FAILED if error else Job.State.DONE
    update_held(job, state=state, error=error, stage="", progress=1, finished_at=timezone.now())


def update_held(job: Job, **fields: object) -> None:
    """Change a job only while this try still holds it: its lease may have passed to another."""
    Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, tries=job.tries).update(**fields)


def sweep() -> None:
    """Wake what was never delivered, and take back what a dead worker held."""
    now = timezone.now()
    for job in Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now):
        retry_or_fail(job, WORKER_DIED)
    # Essays do not wait for ever on a job that was given up.
    _request_owed(set(Unread.objects.values_list("assignment", flat=True).distinct()), *READING)
    _request_owed(_owed_scoring(), job_kinds.SCORE)
    unheard = Q(woken_at=None) | Q(woken_at__lt=now - lease() / 3)
    for job in Job.objects.filter(unheard, state__in=WAITING, run_after__lte=now):
        if not wake(job):
            break
    _forget_superseded()


def _owed_scoring() -> set[int]:
    owed = set(Essay.objects.filter(needs_copy_check=True).values_list("assignment", flat=True))
    for need, able in (("needs_score", "model"), ("needs_feedback", "guide")):
        waiting = Essay.objects.filter(assignment=OuterRef("pk"), unread=None, **{need: True})
        assignments = Assignment.objects.filter(Exists(waiting), **{f"{able}__isnull": False})
        owed.update(assignments.values_list("pk", flat=True))
    return owed


def _request_owed(owed: set[int], kind: Kind, *equals: Kind) -> None:
    """For each of these assignments, unless a job of this kind or its `equals` has it in hand."""
    names = [each.name for each in (kind, *equals)]
    just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - REST_AFTER_FAILURE)
    in_hand = Job.objects.filter(Q(state__in=Job.OPEN) | just_failed, kind__in=names)
    for assignment in Assignment.objects.filter(pk__in=owed).exclude(
        pk__in=in_hand.values("subject_id")
    ):
        try:
            request(kind, assignment)
        except IntegrityError:
            logger.info("Assignment %s was deleted during the sweep.", assignment.pk)


def _forget_superseded() -> None:
    later = Job.objects.filter(
        kind=OuterRef("kind"), subject_id=OuterRef("subject_id"), pk__gt=OuterRef("pk")
    )
    old = Job.objects.filter(Exists(later), finished_at__lt=timezone.now() - KEEP_FINISHED)
    if old.exists():
        old.delete()


def _owner(subject: Model) -> dict[str, int | None]:
    """Jobs go when the course or assignment that they are about does."""
    if isinstance(subject, Course):
        return {"course_id": subject.pk}
    if isinstance(subject, Assignment):
        return {"assignment_id": subject.pk}
    return {name: getattr(subject, name, None) for name in ("course_id", "assignment_id")}
