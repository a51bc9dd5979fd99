"""What is made of an essay's language, which needs no grades and no model."""

from django.db import models

from grading.models.assignments import Assignment
from grading.models.essays import Essay
from grading.models.jobs import Job
from lsa_core.proofreading.correction import Correction, Kind


class Proofreading(models.Model):
    """The errors found in an essay. An essay that waits for its first check has no row."""

    class Extent(models.TextChoices):
        COMPLETE = "complete", "Spelling, punctuation and grammar were checked."
        SPELLING = "spelling", "Spelling was checked, but grammar was not."
        IMPOSSIBLE = "impossible", "This essay could not be checked for errors."

    essay = models.OneToOneField(
        Essay, models.CASCADE, primary_key=True, related_name="proofreading"
    )
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="proofreadings")
    extent = models.CharField(max_length=16, choices=Extent)
    language = models.CharField(max_length=8)
    inputs_digest = models.CharField(max_length=64, help_text="Of all but the essay's text.")
    found = models.JSONField(
        default=list, help_text="Each: start, end, kind, message, suggestions."
    )

    class Meta:
        indexes = [models.Index(fields=["assignment", "inputs_digest"], name="proofread_from")]

    @property
    def corrections(self) -> list[Correction]:
        """In the text's order, and with none on the spelling of the prompt's or readings' words."""
        return [
            Correction(start, end, Kind(kind), message, tuple(suggestions))
            for start, end, kind, message, suggestions in self.found
        ]


class Reading(models.Model):
    """All that the encoder made of an essay, kept so that it never has to read it again."""

    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="reading")
    digest = models.CharField(max_length=64, db_index=True, help_text="The essay's.")
    reader_version = models.PositiveIntegerField()
    data = models.BinaryField()


class Unread(models.Model):
    """An essay's place in the queue for reading. It is apart, so that it needs no essay's lock."""

    essay = models.OneToOneField(Essay, models.CASCADE, primary_key=True, related_name="unread")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="unread")
    awaited = models.BooleanField(default=False, help_text="Someone is watching for the result.")
    job = models.ForeignKey(
        Job, models.SET_NULL, null=True, related_name="+", help_text="Holds it while it runs."
    )
    tries = models.PositiveSmallIntegerField(default=0)


class Download(models.Model):
    """How one machine that runs workers stands with the pretrained models."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    machine = models.CharField(max_length=64, primary_key=True)
    state = models.CharField(max_length=16, choices=State)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    heard_at = models.DateTimeField()

    @property
    def percent(self) -> int:
        return round(100 * self.progress)
