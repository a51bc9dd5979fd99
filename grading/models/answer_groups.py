"""The screenfuls of like answers that staff are shown, to grade at once."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from grading.models.assignments import Assignment
from grading.models.essays import Essay
from grading.models.grades import Grade
from grading.models.people import User

# A group that was left on a screen for longer is anyone's again.
KEPT_FOR = timedelta(minutes=15)


class AnswerGroup(models.Model):
    """`suggested` and `given` are each a grade, or a list with a truth for each key point."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="answer_groups")
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    by_ticks = models.BooleanField(default=False)
    blind = models.BooleanField(default=False, help_text="Made without grades or key points.")
    meaning = models.CharField(max_length=64, help_text="Digest of the scales and key points.")
    suggested = models.JSONField(null=True)
    example = models.ForeignKey(Essay, models.SET_NULL, null=True, related_name="+")
    redoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    shown_at = models.DateTimeField(default=timezone.now)
    given = models.JSONField(null=True, help_text="Empty if every answer was an exception.")
    closed_at = models.DateTimeField(null=True)
    undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "by"],
                condition=models.Q(closed_at=None),
                name="one_open_group",
            )
        ]


class GroupedAnswer(models.Model):
    group = models.ForeignKey(AnswerGroup, models.CASCADE, related_name="members")
    essay = models.ForeignKey(Essay, models.CASCADE, related_name="groupings")
    card = models.PositiveSmallIntegerField(help_text="Identical answers share one.")
    taken_out = models.BooleanField(default=False, help_text="It may have a `grade` of its own.")
    grade = models.ForeignKey(Grade, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["card", "pk"]


def on_another_screen(assignment: Assignment, user: User) -> models.Q:
    """Selects the answers in the groups that this person's colleagues have open."""
    groups = AnswerGroup.objects.filter(assignment=assignment, closed_at=None).exclude(by=user)
    recent = groups.filter(shown_at__gt=timezone.now() - KEPT_FOR)
    return models.Q(pk__in=GroupedAnswer.objects.filter(group__in=recent).values("essay"))
