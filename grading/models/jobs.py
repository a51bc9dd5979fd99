from django.db import models
from django.utils import timezone

from grading.models.assignments import Assignment
from grading.models.people import Course


class Job(models.Model):
    """The truth about background work. The broker only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        RETRYING = "retrying"
        DONE = "done"
        FAILED = "failed"

    OPEN = (State.QUEUED, State.RUNNING, State.RETRYING)

    kind = models.CharField(max_length=32)
    subject_id = models.PositiveBigIntegerField(help_text="The row that this kind works on.")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="jobs")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="jobs")
    shared = models.BooleanField(default=False, help_text="Others may run on the same subject.")
    goal = models.CharField(max_length=64, blank=True, help_text="What upkeep wanted of it.")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    excused_tries = models.PositiveSmallIntegerField(default=0, help_text="Ended by an outage.")
    run_after = models.DateTimeField(default=timezone.now)
    woken_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "subject_id"], condition=models.Q(state="queued"), name="one_queued"
            ),
            models.UniqueConstraint(
                fields=["kind", "subject_id"],
                condition=models.Q(state="running", shared=False),
                name="one_running",
            ),
        ]
        indexes = [
            models.Index(fields=["state", "run_after"], name="job_due"),
            models.Index(fields=["kind", "subject_id", "-id"], name="job_latest"),
        ]

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN

    @property
    def percent(self) -> int:
        return round(100 * self.progress)


class Heartbeat(models.Model):
    """When a worker for this queue was last heard from."""

    queue = models.CharField(max_length=32, primary_key=True)
    heard_at = models.DateTimeField()
