"""Random essays, set aside to be graded blind when the model's verdict needs more evidence."""

import random

from django.db.models import QuerySet

from grading import access
from grading.models import (
    Assignment,
    Essay,
    Grade,
    ModelVersion,
    Pick,
    State,
    User,
    score_seen_by,
)
from grading.services.base import essay_state, locks
from lsa_core import InputError

# When the verdict asks for none: enough to show a model that is badly wrong, at one sitting.
UNASKED = 10
# Checks would take half of such a class, so its teacher is led to read every essay.
SMALL_CLASS = 40
ALL_SEEN = (
    "You have had the suggested grade of every ungraded essay in view, so your grades for them "
    "cannot show that the model works. A colleague who has not seen them can grade some blind, "
    "or you can mark the rest with their suggestions."
)


def is_small_class(assignment: Assignment) -> bool:
    return assignment.essays.filter(listed=True)[: SMALL_CLASS + 1].count() <= SMALL_CLASS


def _picks(assignment: Assignment) -> QuerySet[Pick]:
    return Pick.objects.filter(essay__assignment=assignment, reason=Grade.Reason.SPOT_CHECK)


def waiting(assignment: Assignment) -> QuerySet[Essay]:
    """In the order drawn, since a check may end early and must still be a random sample."""
    drawn = assignment.essays.filter(picks__reason=Grade.Reason.SPOT_CHECK, grade=None)
    return drawn.order_by("picks__pk")


def left(assignment: Assignment) -> int:
    """Of those waiting, how many the verdict is likely to need."""
    count = waiting(assignment).count()
    return min(count, assignment.model.more or count) if assignment.model else count


def next_for(assignment: Assignment, grader: User) -> Essay | None:
    """Two graders are sent to different essays while there is a choice."""
    with locks.locked(assignment) as current:
        drawn = list(waiting(current).exclude(access.own_work(grader)).defer("text"))
        free = [essay for essay in drawn if essay.grader_id in (None, grader.pk)]
        if essay := next(iter(free or drawn), None):
            Essay.objects.filter(pk=essay.pk, grader=None).update(grader=grader)
    return essay


def unseen(assignment: Assignment, grader: User) -> QuerySet[Essay]:
    """The scored essays that this person could still grade blind."""
    return candidates(assignment).exclude(access.own_work(grader)).exclude(score_seen_by(grader))


def candidates(assignment: Assignment) -> QuerySet[Essay]:
    scored = assignment.essays.filter(counts=True, state=State.SCORED, release=None)
    return scored.filter(assessment__learned_from=False)


def draw(assignment: Assignment, grader: User) -> None:
    """Set aside as many as the verdict asks for, unless some are waiting already."""
    with locks.locked(assignment) as current:
        model = current.model
        if waiting(current).exists():
            return
        if model is None or not candidates(current).exists():
            raise InputError("A blind check needs ungraded essays that have a suggested grade.")
        # The grade of an essay whose score was once in view can bar a model, but not clear it.
        is_cleared = model.verdict == ModelVersion.Verdict.READY
        pool = candidates(current) if is_cleared else unseen(current, grader)
        if not (ids := list(pool.values_list("pk", flat=True))):
            raise InputError(ALL_SEEN)
        drawn = random.SystemRandom().sample(ids, min(model.more or UNASKED, len(ids)))
        Pick.objects.bulk_create(
            [Pick(essay_id=pk, reason=Grade.Reason.SPOT_CHECK) for pk in drawn],
            ignore_conflicts=True,
        )
        essay_state.refresh(current, drawn)


def stop(assignment: Assignment) -> None:
    """Put the drawn essays that have no grade yet back with the rest."""
    with locks.locked(assignment) as current:
        ids = list(waiting(current).values_list("pk", flat=True))
        _picks(current).filter(essay__in=ids).delete()
        essay_state.refresh(current, ids)
