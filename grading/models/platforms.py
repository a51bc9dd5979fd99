"""Learning platforms, and what ties their courses and gradebooks to ours."""

from django.db import models

from grading.models.assignments import Assignment
from grading.models.credentials import Identity
from grading.models.people import Course

URL_LENGTH = 1000


class Platform(models.Model):
    """One LTI 1.3 registration."""

    name = models.CharField(max_length=100)
    origins = models.JSONField(help_text="Where it is served: these may frame us and get grades.")
    issuer = models.CharField(max_length=255)
    client_id = models.CharField(max_length=255)
    deployment_ids = models.JSONField()
    authentication_url = models.CharField(max_length=URL_LENGTH)
    token_url = models.CharField(max_length=URL_LENGTH)
    keys_url = models.CharField(max_length=URL_LENGTH)
    private_key = models.TextField(help_text="Ours, as PEM, for what we send to it.")

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="registered_once")
        ]

    def __str__(self) -> str:
        return self.name


class PlatformCourse(models.Model):
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    deployment_id = models.CharField(max_length=255)
    context_id = models.CharField(max_length=255)
    course = models.OneToOneField(Course, models.CASCADE, related_name="on_platform")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "deployment_id", "context_id"], name="one_course_each"
            )
        ]


class GradeColumn(models.Model):
    """A column of the platform's gradebook, which LTI calls a line item."""

    platform_course = models.ForeignKey(PlatformCourse, models.CASCADE, related_name="columns")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="grade_columns")
    url = models.CharField(max_length=URL_LENGTH)
    title = models.CharField(max_length=200)
    problem = models.TextField(blank=True, help_text="Why the last try did not get through.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["platform_course", "url"], name="one_column")
        ]


class SentGrade(models.Model):
    """What a column was last told about one person.

    It is written before sending, since a call that times out may still have taken effect.
    """

    column = models.ForeignKey(GradeColumn, models.CASCADE, related_name="sent")
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="sent_grades")
    percent = models.FloatField(null=True, help_text="Empty clears the cell.")
    confirmed = models.BooleanField(default=False)
    refusal = models.TextField(blank=True)
    submitted_at = models.DateTimeField(null=True, help_text="Of the essay that it last accepted.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "identity"], name="one_cell")]
