"""Whether anything is there to do the background work."""

from time import monotonic

from django.utils import timezone

from grading.models import Heartbeat
from grading.services.base import jobs
from grading.services.base.job_kinds import QUEUES

_expected_until = 0.0


def report_alive(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"heard_at": timezone.now()})


def allow_time_to_start() -> None:
    """For a web server that is starting: its workers may be too, and take longer."""
    global _expected_until
    _expected_until = monotonic() + jobs.lease().total_seconds()


def silent_queues() -> list[str]:
    recent = Heartbeat.objects.filter(heard_at__gt=timezone.now() - jobs.lease())
    attended = set(recent.values_list("queue", flat=True))
    return [queue for queue in QUEUES if queue not in attended]


def unattended_queues() -> list[str]:
    """Those to tell staff of, whose workers have had their time to answer."""
    return [] if monotonic() < _expected_until else silent_queues()
