"""When a student's essay is due, and whether it came late."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from grading.models import Adjustment, Assignment


class RevisionDate(NamedTuple):
    """Named as an essay's columns. A revision may have no date, and is then never late."""

    is_revision: bool
    revision_due_at: datetime | None


def revision_after(latest_attempts: Iterable[Any]) -> RevisionDate:
    """For the attempt that follows these, of which each of its authors may have one.

    What follows an invited attempt is a revision, and so is a further try at that revision.
    """
    dates = [
        attempt.revise_by if attempt.invited else attempt.revision_due_at
        for attempt in latest_attempts
        if attempt.invited or attempt.is_revision
    ]
    return RevisionDate(bool(dates), max(dates) if dates and all(dates) else None)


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
