"""The later attempts that wait for staff, each beside the one that counts until they decide."""

from dataclasses import dataclass
from enum import StrEnum

from grading import access
from grading.models import Assignment, Essay, User
from grading.services.base import coursework, locks
from grading.services.base.coursework import Coursework
from grading.services.base.digests import digest_of
from grading.services.essays import attempts
from grading.services.marks import dashboard, offers, suggestions
from lsa_core import InputError


class Which(StrEnum):
    GRADED = "graded"
    # Of a graded draft and the attempt before it, the higher after penalties. The draft wins a tie.
    HIGHER = "higher"
    ALL = "all"


@dataclass(frozen=True)
class WaitingDraft:
    essay: Essay
    # Several only where the members of a group had essays of their own.
    counting: list[Essay]
    # The highest of their marks that this viewer may see, and the later attempt's own grade.
    before: float | None
    grade: float | None
    # One of those marks is under review, or is a score that this viewer is kept from.
    has_hidden_mark: bool
    # Counting it would lower an author's mark, after any penalty.
    is_lower: bool

    @property
    def is_unchanged(self) -> bool:
        """Another file with the same words, such as the one that was handed back."""
        return any(map(self.essay.has_words_of, self.counting))


def waiting(assignment: Assignment, viewer: User) -> list[WaitingDraft]:
    """It shows no score that is not released."""
    later = assignment.essays.filter(awaits_choice=True).exclude(access.kept_from(viewer))
    ids = list(later.order_by("pk").values_list("pk", flat=True))
    rivals = {
        pk: [work for work in authors if work.awaits_choice(pk)]
        for pk, authors in coursework.behind(assignment, ids).items()
    }
    wanted = [*ids, *(work.counting_id or 0 for own in rivals.values() for work in own)]
    essays = {essay.pk: essay for essay in dashboard.rows(assignment, wanted)}
    kept_blind = suggestions.is_kept_blind(assignment, viewer)

    def mark(essay: Essay) -> float | None:
        if essay.blind:
            return None
        if essay.grade:
            return essay.grade.value
        return essay.release.earned if essay.release and not kept_blind else None

    def lowers(work: Coursework, pk: int, grade: float | None) -> bool:
        earlier = essays.get(work.counting_id or 0)
        if grade is None or earlier is None or (before := mark(earlier)) is None:
            return False
        now = offers.Offer(work, grade, work.penalty_on(pk))
        return now.value < offers.Offer(work, before, work.penalty).value

    found = []
    for pk in filter(essays.__contains__, ids):
        works = rivals.get(pk, [])
        earlier_ids = sorted({work.counting_id or 0 for work in works})
        counting = [essays[each] for each in earlier_ids if each in essays]
        marks = [value for value in map(mark, counting) if value is not None]
        grade = essays[pk].mark if essays[pk].grade_id else None
        hidden = any(mark(each) is None and (each.grade or each.release) for each in counting)
        lower = any(lowers(work, pk, grade) for work in works)
        found.append(
            WaitingDraft(essays[pk], counting, max(marks, default=None), grade, hidden, lower)
        )
    return found


def token_of(rows: list[WaitingDraft], which: Which) -> str:
    """Stands for the attempts that this choice takes in, as they were shown."""
    shown = [(row.essay.pk, row.before, row.grade, row.is_lower) for row in _taken_in(rows, which)]
    return digest_of(shown)


def _taken_in(rows: list[WaitingDraft], which: Which) -> list[WaitingDraft]:
    if which == Which.HIGHER:
        # Either choice might lower the student's mark, and would give the hidden one away.
        rows = [row for row in rows if not row.has_hidden_mark]
    return [row for row in rows if which == Which.ALL or row.grade is not None]


def count(assignment: Assignment, which: Which, *, token: str, by: User) -> tuple[int, int]:
    """Returns how many later attempts now count, and for how many the earlier was kept."""
    with locks.locked(assignment) as current:
        rows = _taken_in(waiting(current, by), which)
        if rows and token != token_of(rows, which):
            raise InputError(
                "The drafts or their grades changed after they were listed, so none was counted. "
                "Check the new list, and choose again."
            )
        lower = [row for row in rows if which == Which.HIGHER and row.is_lower]
        later = {row.essay.pk for row in rows} - {row.essay.pk for row in lower}
        attempts.choose_all(current, later | {each.pk for row in lower for each in row.counting})
    return len(later), len(lower)
