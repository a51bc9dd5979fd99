from celery import shared_task

from grading.services.base import job_runner


@shared_task(ignore_result=True)
def run_job(job_id: int) -> None:
    job_runner.run(job_id)
