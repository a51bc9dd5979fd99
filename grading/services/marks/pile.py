"""A class's essays as a grader leafs through them.

Those that are done lie in the order in which they were first graded, and the queue follows them.
"""

from django.db.models import Min, Q
from django.db.models.functions import Coalesce

from grading import access
from grading.models import Essay, State, User
from grading.services.base import essay_state
from grading.services.marks import dashboard


def before(essay: Essay, grader: User) -> Essay | None:
    done = _done(essay, grader)
    if essay.pk in done:
        return _one_of(done[: done.index(essay.pk)][-1:])
    earlier = Q(urgency__gt=essay.urgency) | Q(urgency=essay.urgency, pk__lt=essay.pk)
    return dashboard.queue(essay.assignment, grader).filter(earlier).last() or _one_of(done[-1:])


def after(essay: Essay, grader: User) -> Essay | None:
    done = _done(essay, grader)
    if essay.pk in done[:-1]:
        return _one_of([done[done.index(essay.pk) + 1]])
    return dashboard.next_to_review(essay.assignment, grader, after=essay)


def _done(essay: Essay, grader: User) -> list[int]:
    listed = essay.assignment.essays.filter(listed=True).exclude(access.kept_from(grader))
    done = listed.exclude(state__in=(*essay_state.TO_REVIEW, State.EXCUSED)).values("pk")
    in_order = done.annotate(first=Coalesce(Min("grades"), 0)).order_by("first", "pk")
    return [row["pk"] for row in in_order]


def _one_of(ids: list[int]) -> Essay | None:
    return Essay.objects.filter(pk__in=ids).defer("text").first()
