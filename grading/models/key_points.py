"""An assignment's answer key, and what is found of its points in each answer."""

from django.db import models

from grading.models.assignments import Assignment, DomainText
from grading.models.essays import Essay


class Tick(models.TextChoices):
    """How an answer stands to a point. A misconception is made by an answer that says it."""

    MADE = "made"
    MISSING = "missing"
    CONTRADICTED = "contradicted"


class AnswerKey(models.Model):
    """What holds for all of an assignment's points."""

    assignment = models.OneToOneField(
        Assignment, models.CASCADE, primary_key=True, related_name="answer_key"
    )
    cap = models.PositiveIntegerField(null=True, help_text="Any so many of the capped points.")
    sets_grade = models.BooleanField(default=True, help_text="The points' total is the grade.")
    # Outside practice: with a released mark, even while someone can still hand in.
    shared = models.BooleanField(default=False, help_text="In practice, before any release.")
    model_answer = models.TextField(blank=True, help_text="Students never see it.")
    followed_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the key and readings that the passages are for."
    )


class KeyPoint(models.Model):
    """Grades hold their ticks, and suggestions their findings, under its `key`."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="key_points")
    position = models.PositiveIntegerField(default=0)
    text = models.TextField()
    other_wordings = models.JSONField(default=list)
    worth = models.FloatField(default=1, help_text="In marks. A misconception's is negative.")
    capped = models.BooleanField(default=True, help_text="If not, it counts beyond the cap.")
    version = models.PositiveIntegerField(default=1, help_text="Raised when it is reworded.")

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> str:
        return str(self.pk)

    @property
    def wordings(self) -> list[str]:
        return [self.text, *self.other_wordings]

    @property
    def is_misconception(self) -> bool:
        return self.worth < 0


class PointEvidence(models.Model):
    """The costly reading of one answer for one point, kept so that it is done once."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="point_evidence")
    point = models.ForeignKey(KeyPoint, models.CASCADE, related_name="evidence")
    stamp = models.CharField(max_length=64, help_text="Of the wordings, prompt and language.")
    neural = models.BooleanField(help_text="Its meaning was read, and not only its words.")
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "point"], name="examined_once")]


class SuggestedTicks(models.Model):
    """What the computer makes of an answer. A person's ticks are in a `Grade`, and only there."""

    essay = models.OneToOneField(
        Essay, models.CASCADE, primary_key=True, related_name="suggested_ticks"
    )
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="suggested_ticks")
    findings = models.JSONField(help_text="By point's key: its version, and the engine's finding.")


class PointPassage(models.Model):
    """Where one reading explains a point. Students get it only while that reading is shared."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="point_passages")
    point = models.ForeignKey(KeyPoint, models.CASCADE, related_name="passages")
    reading = models.ForeignKey(DomainText, models.CASCADE, related_name="+")
    section = models.TextField(blank=True)
    text = models.TextField()
    closeness = models.FloatField()
