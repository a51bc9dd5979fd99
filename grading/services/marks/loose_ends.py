"""What has changed since staff decided: marks that are out of date, and later attempts."""

from dataclasses import dataclass

from grading import access
from grading.models import Assignment, Essay, User
from grading.services.base import coursework
from grading.services.marks import dashboard, offers, releases, student_marks, suggestions

MOST_NAMED = 5


@dataclass(frozen=True)
class OutdatedMark:
    essay: Essay
    # What its authors see now.
    shown: str
    # What they would see instead. Empty while it cannot be released.
    offered: str


@dataclass(frozen=True)
class LooseEnds:
    outdated: int
    first_changes: list[OutdatedMark]
    # The release that would bring marks up to date, as far as one can.
    corrections: releases.Preview | None
    later_attempts: int


def of(assignment: Assignment, viewer: User) -> LooseEnds:
    later_attempts = assignment.essays.filter(awaits_choice=True).count()
    # An essay under review is blind, and its new mark goes out with the reply.
    outdated = assignment.essays.filter(outdated=True, blind=False).order_by("pk")
    outdated = outdated.exclude(access.kept_from(viewer))
    if not (ids := list(outdated.values_list("pk", flat=True))):
        return LooseEnds(0, [], None, later_attempts)
    corrections = releases.preview(assignment, only_outdated=True)
    named = [] if suggestions.is_kept_blind(assignment, viewer) else ids[:MOST_NAMED]
    essays, scale = dashboard.rows(assignment, named), assignment.scale
    ready = offers.for_essays(assignment, (e for e in essays if e.pk in corrections.essay_ids))
    suggestions.note_seen(viewer, (e for e in essays if e.pk in ready and not e.grade_id))
    changes = [
        OutdatedMark(essay, shown_for(essay), offers.in_words(ready.get(essay.pk, []), scale))
        for essay in essays
    ]
    return LooseEnds(len(ids), changes, corrections, later_attempts)


def shown_for(essay: Essay) -> str:
    """The marks that this essay's authors have now, perhaps from another attempt."""
    authors = coursework.behind(essay.assignment, [essay.pk]).get(essay.pk, [])
    marks = filter(None, map(student_marks.of, coursework.recipients(essay.pk, authors)))
    values = sorted({mark.value for mark in marks}, reverse=True)
    return " and ".join(essay.assignment.scale.label(value) for value in values)
