"""When another attempt at an exam comes to count, an unchanged answer is not marked twice."""

from collections.abc import Collection
from operator import attrgetter

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Comment, Essay, Grade

_marking = attrgetter("value", "traits", "ticks", "comment", "trait_comments")


def carry_marking_to(script_ids: Collection[int]) -> None:
    """Give these scripts' answers the grade and comments of the same words in the attempt that has
    counted so far, unless their own are newer. Their exam must be locked, and then refreshed."""
    chosen = Essay.objects.filter(script__in=script_ids, counts=False)
    same = ("assignment", "student", "digest")
    heir_of = {tuple(row): pk for pk, *row in chosen.values_list("pk", *same)}
    graded = Essay.objects.filter(
        assignment__in=chosen.values("assignment"),
        student__in=chosen.values("student"),
        counts=True,
        grade__isnull=False,
    )
    twins = {pk: heir_of.get(tuple(row)) for pk, *row in graded.values_list("pk", *same)}
    own, counted = _grades_of(chosen), _grades_of(graded)
    heirs = {pk: to for pk, to in twins.items() if to and _supersedes(counted[pk], own.get(to))}
    Grade.objects.bulk_create([_copy_of(counted[pk], heir) for pk, heir in heirs.items()], 500)
    comments = [each for each in Comment.objects.filter(essay__in=graded) if each.essay_id in heirs]
    for comment in comments:
        comment.pk, comment.essay_id = None, heirs[comment.essay_id]
    Comment.objects.bulk_create(comments, 500, ignore_conflicts=True)


def _grades_of(answers: QuerySet[Essay]) -> dict[int, Grade]:
    return {grade.essay_id: grade for grade in Grade.objects.filter(pk__in=answers.values("grade"))}


def _supersedes(grade: Grade, other: Grade | None) -> bool:
    # A change of scale gives every grade one date, but keeps their order.
    return other is None or (grade.pk > other.pk and _marking(grade) != _marking(other))


def _copy_of(grade: Grade, essay_id: int) -> Grade:
    """The original goes on teaching the model, and being evidence of it, so the copy does not."""
    grade.pk, grade.essay_id, grade.created_at, grade.carried = None, essay_id, timezone.now(), ""
    grade.teaches, grade.saw_score, grade.score_then = False, True, None
    if grade.reason != Grade.Reason.UPLOADED:
        grade.reason = Grade.Reason.REVIEW
    return grade
