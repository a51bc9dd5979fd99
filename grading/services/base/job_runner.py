"""A worker's side of a job: claim it, hold its lease, run it, record how it ended."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from grading.models import Job
from grading.models.compiled import CompiledQuery
from grading.services.base import job_kinds, jobs, outages
from lsa_core import InputError
from lsa_core.progress import Progress

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 0.3


def warm_up(queue: str) -> None:
    """Import this queue's handlers now, so that the first job does not wait for that."""
    for kind in job_kinds.every():
        if kind.queue == queue:
            try:
                import_string(kind.handler)
            except Exception:
                logger.exception("Jobs of the kind '%s' will fail.", kind.name)


def run(job_id: int) -> None:
    job = _claim(job_id)
    if job is None:
        return
    try:
        with _lease_renewed(job), outages.leaving_no_files():
            import_string(job_kinds.named(job.kind).handler)(job, _reporter(job))
    except InputError as refusal:
        jobs.finish(job, error=str(refusal))
    except Exception as error:
        logger.exception("Job %s (%s) failed on try %s.", job.pk, job.kind, job.tries)
        outage = outages.behind(error)
        jobs.retry_or_fail(job, outage.value if outage else _reason(error), excused=bool(outage))
    except SystemExit:
        jobs.retry_or_fail(job, "The server was stopped while doing this.", excused=True)
        raise
    else:
        jobs.finish(job)
    # The same work, asked for meanwhile, could not be claimed while this job ran.
    for waiting in _due(job.kind, job.subject_id, timezone.now()):
        jobs.wake(waiting)


@CompiledQuery
def _due(kind: str, subject_id: int, now: datetime) -> QuerySet[Job]:
    queued = Job.objects.filter(kind=kind, subject_id=subject_id, state=Job.State.QUEUED)
    return queued.filter(run_after__lte=now)


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    due = Job.objects.filter(pk=job_id, state__in=jobs.WAITING, run_after__lte=now)
    try:
        with transaction.atomic():
            claimed = due.update(
                state=Job.State.RUNNING,
                tries=F("tries") + 1,
                lease_until=now + jobs.lease(),
                stage="",
                progress=0,
            )
            return Job.objects.get(pk=job_id) if claimed else None
    except IntegrityError:
        # Another job is running on the same subject.
        return None


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(jobs.lease().total_seconds() / 4):
            try:
                jobs.update_held(job, lease_until=timezone.now() + jobs.lease())
            except DatabaseError:
                logger.warning("The lease of job %s could not be renewed.", job.pk)
            finally:
                connection.close()

    threading.Thread(target=renew, name=f"lease-{job.pk}", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _reporter(job: Job) -> Progress:
    last_report = 0.0

    def report(stage: str, done: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            jobs.update_held(job, stage=stage[:200], progress=done)

    return report


def _reason(error: Exception) -> str:
    # An error's own message may quote an essay, so only its kind is shown.
    if isinstance(error, MemoryError):
        return "The server ran out of memory."
    return f"Something went wrong ({type(error).__name__}); the server's log has the details."
