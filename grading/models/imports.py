"""Files of essays and domain texts on their way in."""

from typing import Any, cast
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse

from grading.models.assignments import Assignment
from grading.models.files import stored_name
from grading.models.people import Course, User


class Import(models.Model):
    """One upload of essays or grades. Its files and `contents` are kept only until it ends."""

    class State(models.TextChoices):
        READING = "reading", "Being read"
        PREVIEW = "preview", "Waiting for you"
        STORING = "storing", "Being imported"
        DONE = "done", "Imported"
        UNDOING = "undoing", "Being undone"
        UNDONE = "undone", "Undone"
        FAILED = "failed", "Could not be read"

    BUSY = (State.READING, State.STORING, State.UNDOING)

    # An import that makes a new exam has its `course`, and no `assignment` until it is stored.
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="imports")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="exam_imports")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    title = models.CharField(max_length=255, blank=True)
    state = models.CharField(max_length=16, choices=State, default=State.READING)
    error = models.TextField(blank=True)
    examples = models.BooleanField(default=False, help_text="From another class, only to train.")
    contents = models.FileField(upload_to=stored_name, blank=True, help_text="As read, in JSON.")
    columns = models.JSONField(default=dict, help_text="Chosen, by table; null leaves one out.")
    authors = models.JSONField(default=dict, help_text="Chosen students, by place; null is new.")
    left_out = models.JSONField(default=list, help_text="Names of documents.")
    exam_choices = models.JSONField(default=dict, help_text="Its title, and questions by column.")
    skip_problems = models.BooleanField(default=False)
    outcome = models.JSONField(default=dict, help_text="Counts of what it added and skipped.")
    new_student_ids = models.JSONField(default=list, help_text="What an undo takes off the list.")

    class Meta:
        ordering = ["-pk"]

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in self.BUSY

    @property
    def target(self) -> Assignment:
        """For an exam that is yet to be made, a stand-in that has no questions and no essays."""
        if self.assignment is None and self.course is not None:
            return Assignment(pk=0, course=self.course, is_exam=True)
        return cast(Assignment, self.assignment)

    @property
    def is_of_exam(self) -> bool:
        return self.target.is_exam

    @property
    def clock(self) -> ZoneInfo:
        """A platform writes times by the clock of whoever downloads them."""
        return ZoneInfo((self.created_by and self.created_by.time_zone) or "UTC")


def imported_to(courses: models.QuerySet[Any, Any]) -> models.Q:
    return models.Q(assignment__course__in=courses) | models.Q(course__in=courses)


class Upload(models.Model):
    name = models.CharField(max_length=1000)
    size = models.PositiveBigIntegerField()
    file = models.FileField(upload_to=stored_name, blank=True)

    class Meta:
        abstract = True
        ordering = ["pk"]


class ImportFile(Upload):
    source = models.ForeignKey(Import, models.CASCADE, related_name="files")


class DomainTextFile(Upload):
    """A file that is still to be read or, with a `problem`, could not be."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="domain_text_files")
    assignments = models.ManyToManyField(Assignment, related_name="+")
    staff_only = models.BooleanField(null=True, help_text="Null if the instructor did not say.")
    problem = models.TextField(blank=True)
