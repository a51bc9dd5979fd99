"""When a student's essay is due, and whether it came late."""

from datetime import datetime, timedelta

from grading.models import Adjustment, Assignment


def due_at(assignment: Assignment, adjustment: Adjustment | None) -> datetime | None:
    """The class's date may have moved past an extension, or gone, since that was given."""
    if assignment.due_at and adjustment and adjustment.due_at:
        return max(assignment.due_at, adjustment.due_at)
    return assignment.due_at


def late_from(due: datetime) -> datetime:
    """Pages show times to the minute, so all of the due minute is on time."""
    return due.replace(second=0, microsecond=0) + timedelta(minutes=1)


def is_past(due: datetime | None, moment: datetime) -> bool:
    return due is not None and moment >= late_from(due)
