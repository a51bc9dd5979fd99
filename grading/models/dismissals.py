"""What staff decide about automatic corrections."""

from django.db import models

from grading.models.assignments import Assignment
from grading.models.essays import Essay
from lsa_core.proofreading.correction import Kind

LONGEST_WORD = 100


class Dismissal(models.Model):
    """One correction of an essay or, with no essay, all those on a word or of a kind."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="dismissals")
    essay = models.ForeignKey(Essay, models.CASCADE, null=True, related_name="dismissals")
    place = models.CharField(max_length=64, blank=True, help_text="A digest of the words there.")
    word = models.CharField(max_length=LONGEST_WORD, blank=True)
    kind = models.CharField(max_length=32, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"“{self.word}”" if self.word else Kind(self.kind).label
