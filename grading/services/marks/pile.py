"""A class's essays as a grader leafs through them.

Those that are done lie in the order in which they were first graded, and the queue follows them.
"""

from django.db.models import Min, Q, QuerySet
from django.db.models.functions import Coalesce

from grading import access
from grading.models import Assignment, Essay, State, User
from grading.services.base import essay_state
from grading.services.marks import dashboard


def before(essay: Essay, grader: User) -> Essay | None:
    if essay.awaits_choice:
        drafts = essay.assignment.essays.filter(awaits_choice=True, pk__lt=essay.pk).defer("text")
        return drafts.exclude(access.kept_from(grader)).order_by("pk").last()
    done = _done(essay, grader)
    if essay.pk in done:
        return _one_of(done[: done.index(essay.pk)][-1:])
    earlier = Q(urgency__gt=essay.urgency) | Q(urgency=essay.urgency, pk__lt=essay.pk)
    return dashboard.queue(essay.assignment, grader).filter(earlier).last() or _one_of(done[-1:])


def after(essay: Essay, grader: User) -> Essay | None:
    done = _done(essay, grader)
    if essay.pk in done[:-1]:
        return _one_of([done[done.index(essay.pk) + 1]])
    return next_draft(essay, grader) or dashboard.next_to_review(
        essay.assignment, grader, after=essay
    )


def later_attempts(assignment: Assignment, grader: User) -> QuerySet[Essay]:
    """The ungraded ones. They do not count yet, so they are a pile of their own."""
    waiting = assignment.essays.filter(awaits_choice=True, grade=None).defer("text")
    return waiting.exclude(pk__in=access.own_essay_ids(grader, assignment.pk)).order_by("pk")


def next_draft(essay: Essay, grader: User) -> Essay | None:
    """If this essay is one of the `later_attempts`: the next of them, going round to the first."""
    if not essay.awaits_choice:
        return None
    others = later_attempts(essay.assignment, grader).exclude(pk=essay.pk)
    return others.filter(pk__gt=essay.pk).first() or others.first()


def _done(essay: Essay, grader: User) -> list[int]:
    listed = essay.assignment.essays.filter(listed=True).exclude(access.kept_from(grader))
    done = listed.exclude(state__in=(*essay_state.TO_REVIEW, State.EXCUSED)).values("pk")
    in_order = done.annotate(first=Coalesce(Min("grades"), 0)).order_by("first", "pk")
    return [row["pk"] for row in in_order]


def _one_of(ids: list[int]) -> Essay | None:
    return Essay.objects.filter(pk__in=ids).defer("text").first()
