"""The later attempts that wait for staff, each beside the one that counts until they decide."""

from dataclasses import dataclass
from enum import StrEnum

from grading import access
from grading.models import Assignment, Essay, User
from grading.services.base import coursework, locks
from grading.services.essays import attempts
from grading.services.marks import dashboard, suggestions


class Which(StrEnum):
    GRADED = "graded"
    # Of each graded draft and the attempt before it, the higher. A tie goes to the draft.
    HIGHER = "higher"
    ALL = "all"


@dataclass(frozen=True)
class Waiting:
    essay: Essay
    # Several only where the members of a group had essays of their own.
    counting: list[Essay]
    # The highest of their marks that this viewer may see, and the later attempt's own grade.
    before: float | None
    grade: float | None
    # One of those marks is under review, or is a score that this viewer is kept from.
    has_hidden_mark: bool

    @property
    def is_lower(self) -> bool:
        return self.grade is not None and self.before is not None and self.grade < self.before


def waiting(assignment: Assignment, viewer: User) -> list[Waiting]:
    """It shows no score that is not released."""
    later = assignment.essays.filter(awaits_choice=True).exclude(access.kept_from(viewer))
    ids = list(later.order_by("pk").values_list("pk", flat=True))
    rivals = {
        pk: {work.counting_id or 0 for work in authors if work.awaits_choice(pk)}
        for pk, authors in coursework.behind(assignment, ids).items()
    }
    wanted = [*ids, *(pk for own in rivals.values() for pk in own)]
    essays = {essay.pk: essay for essay in dashboard.rows(assignment, wanted)}
    kept_blind = suggestions.is_kept_blind(assignment, viewer)

    def mark(essay: Essay) -> float | None:
        if essay.blind:
            return None
        if essay.grade:
            return essay.grade.value
        return essay.release.earned if essay.release and not kept_blind else None

    found = []
    for pk in filter(essays.__contains__, ids):
        counting = [essays[each] for each in sorted(rivals.get(pk, ())) if each in essays]
        marks = [value for value in map(mark, counting) if value is not None]
        grade = essays[pk].mark if essays[pk].grade_id else None
        hidden = any(mark(each) is None and (each.grade or each.release) for each in counting)
        found.append(Waiting(essays[pk], counting, max(marks, default=None), grade, hidden))
    return found


def count(assignment: Assignment, which: Which, *, by: User) -> tuple[int, int]:
    """Returns how many later attempts now count, and for how many the earlier was kept."""
    with locks.locked(assignment) as current:
        rows = [row for row in waiting(current, by) if which == Which.ALL or row.grade is not None]
        if which == Which.HIGHER:
            # Either choice might lower the student's mark, and would give the hidden one away.
            rows = [row for row in rows if not row.has_hidden_mark]
        lower = [row for row in rows if which == Which.HIGHER and row.is_lower]
        later = {row.essay.pk for row in rows} - {row.essay.pk for row in lower}
        attempts.choose_all(current, later | {each.pk for row in lower for each in row.counting})
    return len(later), len(lower)
