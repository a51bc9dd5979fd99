"""The proofreading of an essay that staff are reading."""

from collections import Counter
from dataclasses import dataclass

from grading.models import Assignment, Essay
from grading.services.marks import anonymity
from grading.services.marks.corrections import dismissals, showing
from grading.services.marks.result_parts import Check
from lsa_core.proofreading.correction import Correction, Kind


@dataclass(frozen=True)
class ShownCorrection:
    correction: Correction
    # In the text as it is shown, which lacks any hidden name.
    start: int
    end: int
    word: str
    dismissal_id: int | None
    # That dismissal is of its word or its kind.
    everywhere: bool


@dataclass(frozen=True)
class Overview:
    check: Check
    entries: list[ShownCorrection]
    # How many of those that stand were not part of the release, so that the student lacks them.
    unreleased: int

    @property
    def undismissed(self) -> list[ShownCorrection]:
        return [entry for entry in self.entries if not entry.dismissal_id]

    @property
    def dismissed_here(self) -> list[ShownCorrection]:
        return [each for each in self.entries if each.dismissal_id and not each.everywhere]

    @property
    def kinds(self) -> list[tuple[Kind, int]]:
        return Counter(entry.correction.kind for entry in self.undismissed).most_common()


def of(essay: Essay) -> Overview | None:
    """None while the assignment has proofreading off."""
    if not essay.assignment.proofreading:
        return None
    dismissed, shown = dismissals.Dismissed(essay.assignment), anonymity.position_shown(essay)
    entries = []
    for each in showing.found_in(essay):
        everywhere = dismissed.everywhere(essay, each)
        entries.append(
            ShownCorrection(
                each,
                start=shown(each.start),
                end=shown(each.end),
                word=dismissals.word_of(essay.text, each),
                dismissal_id=everywhere or dismissed.singly(essay, each),
                everywhere=bool(everywhere),
            )
        )
    unreleased = 0
    if essay.release and not essay.assignment.practice:
        undismissed = [entry.correction for entry in entries if not entry.dismissal_id]
        unreleased = len(undismissed) - len(showing.released(essay.release, undismissed))
    return Overview(showing.check_of(essay), entries, unreleased)


def unchecked(assignment: Assignment, essay_ids: list[int]) -> int:
    """How many of these essays, released now, would go without their corrections."""
    if assignment.practice or not assignment.proofreading:
        return 0
    waiting = assignment.essays.filter(proofreading=None).values_list("pk", flat=True)
    return len(set(waiting).intersection(essay_ids))
