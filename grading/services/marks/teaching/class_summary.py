"""What to teach next, from one assignment's essays."""

from dataclasses import dataclass

from grading import access
from grading.models import Assignment, Essay, State, User
from grading.services.base import answer_keys
from grading.services.marks import anonymity, suggestions
from grading.services.marks.corrections import showing
from grading.services.marks.result_parts import Check
from grading.services.marks.teaching import key_points, patterns, spread
from grading.services.marks.teaching.patterns import Pattern
from grading.services.marks.teaching.spread import Spread

# Of a larger class, a fair sample says the same, and keeps the page quick.
MOST_ESSAYS = 1000


@dataclass(frozen=True)
class ClassSummary:
    handed_in: int
    # How many of them all the rest is about.
    read: int
    proofread: int
    # How many of the grades in the spreads are suggested ones that were released.
    released_scores: int
    overall: Spread | None
    criteria: list[Spread]
    weakest: Spread | None
    errors: list[Pattern]
    comments: list[Pattern]
    points: key_points.PointsSummary | None


def of(assignment: Assignment, viewer: User) -> ClassSummary:
    """Of the attempts that count. A group's essay is one, and the excused are left out."""
    counting = access.essays_staffed_by(viewer).filter(assignment=assignment, counts=True)
    counting = counting.exclude(state=State.EXCUSED).select_related(None)
    loaded = counting.select_related("grade", "release", "proofreading").prefetch_related(
        "comments"
    )
    sample = anonymity.with_authors(loaded).order_by("digest", "pk")[:MOST_ESSAYS]
    essays = sorted(sample, key=lambda essay: (access.author_shown(essay).casefold(), essay.pk))
    marks = _marks(assignment, essays, viewer)
    criteria = spread.by_criterion(assignment, marks)
    checks = [showing.check_of(essay) for essay in essays]
    key = answer_keys.of(assignment)
    return ClassSummary(
        handed_in=counting.count(),
        read=len(essays),
        proofread=sum(check in (Check.SPELLING, Check.COMPLETE) for check in checks),
        released_scores=sum(essay.grade is None for essay in marks),
        overall=spread.overall(assignment, marks),
        criteria=criteria,
        weakest=spread.weakest(criteria),
        errors=patterns.errors(assignment, essays),
        comments=patterns.comments(essays),
        points=key_points.of(key, essays, viewer) if key else None,
    )


def _marks(assignment: Assignment, essays: list[Essay], viewer: User) -> spread.Marks:
    """People's grades, and suggested ones that were released. None that must be given blind."""
    shown = [essay for essay in essays if not essay.blind]
    graded = {essay: essay.grade for essay in shown if essay.grade}
    if suggestions.is_kept_blind(assignment, viewer):
        return graded
    released = {essay: essay.release for essay in shown if essay.release and not essay.grade}
    return {**graded, **released}
