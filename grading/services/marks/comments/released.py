"""The copy of an essay's comments that a release keeps, which is all that its student sees."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Max

from grading.models import Assignment, Comment, Essay, Release
from grading.services.base import bulk, essay_state
from grading.services.marks.result_parts import TextComment

Copy = list[dict[str, Any]]


def of(essay: Essay) -> list[TextComment]:
    """The essay must be as one of its authors has it."""
    return [TextComment(**each) for each in essay.release.comments] if essay.release else []


def copies(assignment: Assignment, essay_ids: Collection[int]) -> defaultdict[int, Copy]:
    """By essay: what a release would keep now."""
    found: defaultdict[int, Copy] = defaultdict(list)
    comments = Comment.objects.filter(essay__in=essay_ids).prefetch_related("saved__criterion")
    traits = list(assignment.traits.all()) if comments else []
    for one in comments:
        found[one.essay_id].append(
            {"start": one.start, "end": one.end, "text": one.text, "criterion": one.heading(traits)}
        )
    return found


def versions(assignment: Assignment, essay_ids: Collection[int]) -> list[object]:
    """Changes whenever a comment on one of these essays does."""
    wanted = set(essay_ids)
    by_essay = Comment.objects.filter(essay__assignment=assignment).order_by("essay")
    rows = by_essay.values_list("essay").annotate(Count("pk"), Max("changed_at"))
    return [row for row in rows if row[0] in wanted]


def compare(locked: Assignment, essay_ids: Collection[int]) -> None:
    """After these essays' comments change: a release that says otherwise is out of date."""
    for ids in bulk.chunks(essay_ids):
        standing = Release.objects.filter(essay__in=ids, withdrawn_at=None)
        if not (live := list(standing.select_related("grade"))):
            continue
        now = copies(locked, ids)
        for release in live:
            on_text = _said(release.comments) != _said(now[release.essay_id])
            overall = release.grade is not None and release.grade.comment != release.comment
            release.comments_changed = on_text or overall
        Release.objects.bulk_update(live, ["comments_changed"])
        essay_state.refresh(locked, {release.essay_id for release in live})


def _said(copy: Copy) -> list[tuple[int, int, str]]:
    # Tidying the bank changes only a comment's heading, which is no reason to release again.
    return sorted((each["start"], each["end"], each["text"]) for each in copy)
