from django import template

from grading.services.base import job_kinds, workers

register = template.Library()


@register.inclusion_tag("partials/worker_notice.html")
def worker_notice() -> dict[str, bool]:
    unattended = workers.unattended_queues()
    return {"scoring": job_kinds.QUICK in unattended, "training": job_kinds.LONG in unattended}
