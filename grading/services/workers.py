"""Whether anything is there to do the background work."""

from django.conf import settings
from django.core.cache import cache

from grading.services.job_kinds import QUEUES


def report_alive(queue: str) -> None:
    cache.set(f"worker-alive:{queue}", True, settings.JOB_LEASE_SECONDS)


def unattended_queues() -> list[str]:
    alive = cache.get_many([f"worker-alive:{queue}" for queue in QUEUES])
    return [queue for queue in QUEUES if f"worker-alive:{queue}" not in alive]
