"""The workers have not started yet, so their work is done here, without its pauses."""

from django.utils import timezone

from grading.models import Job
from grading.services.base import job_runner, jobs
from lsa_core import InputError


def run_jobs() -> None:
    waiting = Job.objects.filter(state__in=jobs.WAITING).order_by("pk")
    while job := waiting.first():
        waiting.update(run_after=timezone.now())
        job_runner.run(job.pk)
        job.refresh_from_db()
        if job.error:
            raise InputError(f"The sample course could not be made. {job.error}")
