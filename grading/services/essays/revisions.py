"""Changing a revision's own due date, which it took from its invitation when it was stored.

Each function works inside a locked assignment.
"""

from collections.abc import Iterable
from datetime import datetime
from itertools import takewhile

from grading.models import Assignment
from grading.services.base import bulk, coursework, deadlines, essay_state
from grading.services.base.coursework import Coursework


def move_date(work: Coursework, due_at: datetime | None) -> None:
    """Of the revision that they were last asked for, whether or not it has come.

    Earlier drafts keep their dates. A group has one revision, and so one date.
    """
    is_revision, before = work.next_revision
    minutes = [date and deadlines.late_from(date) for date in (before, due_at)]
    if not is_revision or minutes[0] == minutes[1]:
        return
    essays = work.assignment.essays
    if invitation := work.invitation_before(None):
        essays.filter(pk=invitation.id).update(revise_by=due_at, invited_alone=True)
    since = takewhile(lambda one: one.is_revision and not one.invited, reversed(work.before(None)))
    revised = essays.filter(pk__in=[one.id for one in since])
    revised.update(revision_due_at=due_at)
    if due_at is None or (before and due_at > before):
        # As with any extension, the platform that an essay came from no longer says it is late.
        revised.update(marked_late=False)
    essay_state.refresh(work.assignment, work.attempts)


def date_again(locked: Assignment, essay_ids: Iterable[int]) -> None:
    """For essays that now follow other attempts than when they were stored."""
    behind = coursework.behind(locked, essay_ids)
    in_order = sorted((own[0].attempts[pk].attempt, pk) for pk, own in behind.items())
    changed = []
    for _, pk in in_order:
        works = behind[pk]
        date = deadlines.revision_after(one for work in works for one in work.before(pk)[-1:])
        stored = works[0].attempts[pk]
        if date != (stored.is_revision, stored.revision_due_at):
            changed.append({"id": pk, **date._asdict()})
            for work in works:
                work.attempts[pk] = stored._replace(**date._asdict())
    bulk.save_columns(locked, changed)
    if changed:
        essay_state.refresh(locked, (row["id"] for row in changed))
