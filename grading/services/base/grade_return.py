"""Asking for an assignment's marks to be brought to its platform's gradebook."""

from grading.models import Assignment
from grading.services.base import job_kinds, jobs


def request(assignment: Assignment) -> None:
    """Call this whenever what students were shown may have changed."""
    if assignment.grade_columns.exists():
        jobs.request(job_kinds.RETURN_GRADES, assignment)
