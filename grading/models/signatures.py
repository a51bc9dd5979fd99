"""How uploaded essays named their authors."""

from django.db import models

from grading.models.essays import Essay
from grading.models.people import NameField, Student


class Signature(models.Model):
    """What an essay's file said of one author. It goes with the essay, so that undoing an import
    also forgets what the import taught about who is who."""

    essay = models.ForeignKey(Essay, models.CASCADE, related_name="signatures")
    student = models.ForeignKey(Student, models.CASCADE, related_name="signatures")
    name = NameField(max_length=200, blank=True)
    ids = models.JSONField(default=list, help_text="Pairs of a source and its id.")
    key = models.CharField(max_length=64, blank=True, help_text="Recognises the same upload again.")
    identifies = models.BooleanField(default=True, help_text="False if the name is someone else's.")
