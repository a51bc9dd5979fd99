"""Accounts, courses, and who is in them."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse


class User(AbstractUser):
    """An account. `is_superuser` marks an administrator, who gains no sight of any course by it."""

    name = models.CharField(max_length=200, blank=True)
    time_zone = models.CharField(max_length=64, blank=True)
    can_teach = models.BooleanField(default=False, help_text="May start courses.")

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def address(self) -> str:
        """What tells two people of one name apart."""
        return self.email or self.username


class Course(models.Model):
    title = models.CharField(max_length=200)
    term = models.CharField(max_length=100, blank=True)
    join_token = models.CharField(max_length=64, blank=True, db_index=True)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.pk])


class Role(models.TextChoices):
    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"
    STUDENT = "student"


class Membership(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_role")]


class Student(models.Model):
    """A line of the class list, and an author of essays: an account, or a name and an id."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="students")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="students")
    name = models.CharField(max_length=200, blank=True)
    external_id = models.CharField(max_length=200, blank=True)
    email = models.CharField(max_length=254, blank=True)
    position = models.PositiveIntegerField(null=True, blank=True, help_text="In the class list.")

    class Meta:
        ordering = [models.F("position").asc(nulls_last=True), "name", "pk"]
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_line_each")]

    def __str__(self) -> str:
        return self.name or self.external_id or f"Student {self.pk}"
