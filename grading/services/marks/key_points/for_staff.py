"""The key points as one grader has them beside one answer."""

from dataclasses import dataclass

from grading.models import Essay, KeyPoint, Tick, User
from grading.services.base.answer_keys import Key, Ticks
from grading.services.key_points import checking, suggested
from grading.services.marks import suggestions
from grading.services.marks.comments.places import ShownText
from grading.services.marks.running_total import RunningTotal
from lsa_core.key_points.points import Finding

# A suggested tick is pointed out as unsure while it is less likely than this to be right.
SURE = 0.7


@dataclass(frozen=True)
class Hint:
    """What was found of one point. Its place is in the text as staff see it."""

    tick: Tick
    probability: float
    start: int
    end: int
    sentence: str
    objection: str

    @property
    def is_unsure(self) -> bool:
        return max(self.probability, 1 - self.probability) < SURE


@dataclass(frozen=True)
class Panel:
    blind: bool
    # By point's key.
    hints: dict[str, Hint]
    # The ticks that the grader's form starts from. A held answer's are left to the grader.
    offered: Ticks
    total: float | None
    # What the grader should know of how they were found.
    caution: str


def open_for(key: Key, essay: Essay, user: User, *, picked: bool = False) -> Panel:
    """For a page that is about to be shown, since it notes that the ticks have been in view."""
    if suggestions.hides_ticks(essay, user, picked=picked):
        return Panel(blind=True, hints={}, offered={}, total=None, caution="")
    found, shown = suggested.of(key, essay.pk), ShownText(essay)
    hints = {
        point.key: hint(point, found.findings[point.key], shown)
        for point in key.points
        if point.key in found.findings
    }
    if hints:
        suggestions.note_shown(user, {essay.pk})
    offered = {} if essay.held else {at: each.tick.value for at, each in hints.items()}
    return Panel(False, hints, offered, key.total(offered), _caution(essay, found))


def hint(point: KeyPoint, finding: Finding, shown: ShownText) -> Hint:
    start, end = shown.shown(finding.start, finding.end)
    objection = finding.objection.message if finding.objection else ""
    tick = as_offered(point, finding.status)
    return Hint(tick, finding.probability, start, end, shown.text[start:end], objection)


def as_offered(point: KeyPoint, tick: str) -> Tick:
    """To contradict a misconception is only not to make it."""
    return Tick.MISSING if point.is_misconception and tick != Tick.MADE else Tick(tick)


def running_total(key: Key, ticks: Ticks) -> RunningTotal:
    left = key.unticked(ticks)

    def at_best(best: bool) -> float:
        rest = {p.key: Tick.MADE if p.is_misconception != best else Tick.MISSING for p in left}
        return key.scheme.total(key.made({**ticks, **rest}), key.assignment.scale)

    return RunningTotal(key.assignment.scale, at_best(False), at_best(True), len(left))


def _caution(essay: Essay, found: suggested.Suggested) -> str:
    if essay.problem:
        return ""
    if not found.is_complete:
        return "Some points have not been looked for in this answer yet. Tick those yourself."
    if not found.by_words:
        return ""
    closer = "These were found by their words alone. A closer reading is on its way."
    return checking.why_words(essay.assignment) or closer
