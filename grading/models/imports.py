"""Files of essays on their way in."""

from django.db import models

from grading.models.assignments import Assignment
from grading.models.people import User


class Import(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="imports")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
