"""When another attempt at an exam comes to count, an unchanged answer is not marked twice."""

from collections.abc import Collection

from django.utils import timezone

from grading.models import Comment, Essay, Grade


def carry_marking_to(script_ids: Collection[int]) -> None:
    """Give these scripts' ungraded answers the grade and comments of the same words in the attempt
    that has counted so far. Their exam must be locked, and be refreshed afterwards."""
    ungraded = Essay.objects.filter(script__in=script_ids, counts=False, grade=None)
    same = ("assignment", "student", "digest")
    heir_of = {tuple(row): pk for pk, *row in ungraded.values_list("pk", *same)}
    graded = Essay.objects.filter(
        assignment__in=ungraded.values("assignment"),
        student__in=ungraded.values("student"),
        counts=True,
        grade__isnull=False,
    )
    heirs = {pk: heir_of.get(tuple(row)) for pk, *row in graded.values_list("pk", *same)}
    grades = Grade.objects.filter(pk__in=graded.values("grade"))
    comments = Comment.objects.filter(essay__in=graded)
    Grade.objects.bulk_create(
        [_copy_of(grade, heir) for grade in grades if (heir := heirs[grade.essay_id])], 500
    )
    copied = []
    for comment in comments:
        if heir := heirs[comment.essay_id]:
            comment.pk, comment.essay_id, comment.teaches = None, heir, False
            copied.append(comment)
    Comment.objects.bulk_create(copied, 500, ignore_conflicts=True)


def _copy_of(grade: Grade, essay_id: int) -> Grade:
    """The original goes on teaching the model, and being evidence of it, so the copy does not."""
    grade.pk, grade.essay_id, grade.created_at, grade.carried = None, essay_id, timezone.now(), ""
    grade.teaches, grade.saw_score, grade.score_then = False, True, None
    if grade.reason != Grade.Reason.UPLOADED:
        grade.reason = Grade.Reason.REVIEW
    return grade
