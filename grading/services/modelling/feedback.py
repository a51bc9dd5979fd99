"""When the guide that feedback comes from is built again. The building is in `guides`."""

from grading.models import Assignment, Guide
from grading.services.base import job_kinds, jobs
from lsa_core import ENGINE_VERSION


def rebuild(assignment: Assignment) -> None:
    """Call this when the readings change. The job does nothing if the guide is up to date."""
    built = Guide.objects.filter(assignment=assignment)
    if assignment.essays.filter(counts=True).exists() or built.exists():
        jobs.request(job_kinds.GUIDE, assignment)


def rebuild_for_newer_engine() -> None:
    behind = Assignment.objects.filter(guide__engine_version__lt=ENGINE_VERSION)
    for assignment in behind.filter(course__archived=False):
        jobs.catch_up(job_kinds.GUIDE, assignment, ENGINE_VERSION)
