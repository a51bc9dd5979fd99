"""When another attempt at an exam comes to count, an unchanged answer is not marked twice."""

from collections.abc import Collection
from operator import attrgetter

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import Comment, Essay, Grade, Release
from grading.services.base import bulk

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
    rows = graded.values_list("pk", *same)
    twins = {pk: to for pk, *row in rows if (to := heir_of.get(tuple(row)))}
    own, counted = _grades_of(chosen), _grades_of(graded)
    heirs = {pk: to for pk, to in twins.items() if _supersedes(counted[pk], own.get(to))}
    Grade.objects.bulk_create([_copy_of(counted[pk], heir) for pk, heir in heirs.items()], 500)
    alike = {
        pk: to
        for pk, to in twins.items()
        if to in own and _marking(counted[pk]) == _marking(own[to])
    }
    _carry_comments(heirs | alike)


def copies_of(comment: Comment) -> QuerySet[Comment]:
    """It and its copies in other attempts are one comment: they change, and go, together."""
    answer = comment.essay
    if not answer.script_id:
        return Comment.objects.filter(pk=comment.pk)
    return Comment.objects.filter(
        key=comment.key,
        essay__assignment=answer.assignment_id,
        essay__student=answer.student_id,
        essay__digest=answer.digest,
    )


def _carry_comments(heirs: dict[int, int]) -> None:
    for ids in bulk.chunks(heirs):
        theirs = Comment.objects.filter(essay__in=[heirs[pk] for pk in ids])
        had = set(theirs.values_list("essay", "key"))
        comments = Comment.objects.filter(essay__in=ids)
        new = [each for each in comments if (heirs[each.essay_id], each.key) not in had]
        for comment in new:
            comment.pk, comment.essay_id = None, heirs[comment.essay_id]
        Comment.objects.bulk_create(new, 500)
        outdated = Release.objects.filter(essay__in={each.essay_id for each in new})
        outdated.filter(withdrawn_at=None).update(comments_changed=True)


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
