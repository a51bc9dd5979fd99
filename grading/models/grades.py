"""What people decide: grades, and what is shown to students."""

from django.db import models
from django.utils import timezone

from grading.models.essays import Essay
from grading.models.people import Role, Student, User


class Grade(models.Model):
    """A person's grade. A correction is a new row, and a mistake is retracted, never erased."""

    class Reason(models.TextChoices):
        UPLOADED = "uploaded", "Uploaded"
        SECOND = "second", "Second grade"
        PICKED = "picked", "Picked for training"
        SPOT_CHECK = "spot_check", "Random check"
        REVIEW = "review", "Review"
        REQUEST = "request", "Student's request"
        GROUP = "group", "In a group"

    FROM_FILES = (Reason.UPLOADED, Reason.SECOND)

    class Carried(models.TextChoices):
        """How a change of scale, rubric or key points made this row from an earlier grade."""

        CONVERTED = "converted"
        RETOTALLED = "retotalled"
        # It lacks a trait of the new total, so it counts for nothing until a person finishes it.
        UNFINISHED = "unfinished"

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="grades")
    value = models.FloatField()
    traits = models.JSONField(default=dict, blank=True)
    trait_comments = models.JSONField(default=dict, blank=True, help_text="By trait key.")
    ticks = models.JSONField(default=dict, blank=True, help_text="By key point's key: a `Tick`.")
    by_points = models.BooleanField(default=False, help_text="Its value is its ticks' total.")
    comment = models.TextField(blank=True)
    reason = models.CharField(max_length=16, choices=Reason)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    role = models.CharField(max_length=16, choices=Role, default=Role.INSTRUCTOR)
    teaches = models.BooleanField(default=True, help_text="The model learns from it.")
    carried = models.CharField(max_length=16, choices=Carried, blank=True)
    saw_score = models.BooleanField(default=False, help_text="Ever, by any road; or in a group.")
    kept = models.BooleanField(default=False, help_text="It was confirmed at a second look.")
    score_then = models.FloatField(
        null=True, help_text="The score from a model that had not learned from this essay."
    )
    source = models.ForeignKey("Import", models.SET_NULL, null=True, related_name="grades")
    created_at = models.DateTimeField(default=timezone.now)
    retracted_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]


class Pick(models.Model):
    """An essay set aside to be graded with no score shown."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="picks")
    reason = models.CharField(max_length=16, choices=Grade.Reason)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["essay", "reason"], name="picked_once")]


class Sighting(models.Model):
    """A member of staff has had a score of this essay in view, so cannot grade it blind."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="sightings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["essay", "user"], name="sighted_once")]


def score_seen_by(user: User) -> models.Q:
    """Selects the essays whose score this person has had in view, as anyone may a released one."""
    sighted = Sighting.objects.filter(essay=models.OuterRef("pk"), user=user)
    released = Release.objects.filter(essay=models.OuterRef("pk"), automatic=True)
    return models.Q(models.Exists(sighted)) | models.Q(models.Exists(released))


class Release(models.Model):
    """What a student was shown, and when. It keeps its own copy of all that it shows."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="releases")
    # Each member of a group has a release of their own. Empty means the essay's `student`.
    partner = models.ForeignKey(Student, models.CASCADE, null=True, related_name="+")
    grade = models.ForeignKey(Grade, models.SET_NULL, null=True, related_name="+")
    assessment = models.ForeignKey("Assessment", models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(help_text="The mark is the model's score, not a grade.")
    earned = models.FloatField(help_text="The mark before any penalty.")
    penalty = models.FloatField(default=0)
    value = models.FloatField(help_text="The mark after it.")
    traits = models.JSONField(default=dict, blank=True)
    trait_comments = models.JSONField(default=dict, blank=True, help_text="By trait key.")
    comment = models.TextField(blank=True)
    proofread = models.CharField(max_length=16, blank=True, help_text="How far, if at all.")
    corrections = models.JSONField(default=list, help_text="Each: start, end and kind.")
    comments = models.JSONField(default=list, help_text="On its words. Each is a `TextComment`.")
    key_points = models.JSONField(default=list, help_text="Each is a `ShownPoint`, and its id.")
    comments_changed = models.BooleanField(default=False, help_text="Staff now have others.")
    token = models.CharField(max_length=64, blank=True, help_text="Of a bulk release's preview.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
