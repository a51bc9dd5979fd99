"""Whether anything is there to do the background work."""

from django.utils import timezone

from grading.models import Heartbeat
from grading.services.base import jobs
from grading.services.base.job_kinds import QUEUES


def report_alive(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"heard_at": timezone.now()})


def unattended_queues() -> list[str]:
    recent = Heartbeat.objects.filter(heard_at__gt=timezone.now() - jobs.lease())
    attended = set(recent.values_list("queue", flat=True))
    return [queue for queue in QUEUES if queue not in attended]
