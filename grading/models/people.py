"""Accounts, courses, and who is in them."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse

from lsa_core.files.names import without_direction_controls
from lsa_core.files.people import IdIssuer


class NameField(models.CharField):
    """A person's name, which cannot turn round the text after it on a page."""

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return value and without_direction_controls(value)

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        name = without_direction_controls(getattr(model_instance, self.attname))
        setattr(model_instance, self.attname, name)
        return name


class User(AbstractUser):
    """An account. `is_superuser` marks an administrator, who gains no sight of any course by it."""

    name = NameField(max_length=200, blank=True)
    former_names = models.JSONField(default=list, help_text="Their essays may be signed so.")
    time_zone = models.CharField(max_length=64, blank=True)
    can_teach = models.BooleanField(default=False, help_text="May start courses.")
    marks_blind = models.BooleanField(default=False, help_text="Wants no suggested grades.")
    wants_suggested_comments = models.BooleanField(default=True)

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

    @property
    def title_and_term(self) -> str:
        """Tells it from the same course in another term."""
        return f"{self.title} ({self.term})" if self.term else self.title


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

    UNTIED = models.Q(user__isnull=False, position=None, external_id="")
    # A line that only an upload made, and that nothing needs any more.
    UNUSED = models.Q(
        user=None,
        position=None,
        essays=None,
        group_essays=None,
        copied_essays=None,
        adjustments=None,
    )

    course = models.ForeignKey(Course, models.CASCADE, related_name="students")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="students")
    name = NameField(max_length=200, blank=True)
    other_names = models.JSONField(default=list, help_text="Which uploads may still use.")
    profile_name = NameField(max_length=200, blank=True, help_text="If they changed it since.")
    distinction = NameField(max_length=254, blank=True, help_text="Tells them from a namesake.")
    external_id = models.CharField(max_length=200, blank=True)
    id_source = models.CharField(max_length=50, default=IdIssuer.SCHOOL.value)
    other_ids = models.JSONField(default=list, help_text="Pairs of a source and its id.")
    groups = models.JSONField(default=list, help_text="Names of those that they hand in work with.")
    email = models.CharField(max_length=254, blank=True)
    position = models.PositiveIntegerField(null=True, blank=True, help_text="In the class list.")

    class Meta:
        ordering = [models.F("position").asc(nulls_last=True), "name", "pk"]
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_line_each")]

    def __str__(self) -> str:
        name = self.name or self.external_id or self.email or f"Student {self.pk}"
        details = [self.distinction, self.profile_name and f"now {self.profile_name}"]
        return f"{name} ({', '.join(filter(None, details))})" if any(details) else name

    @property
    def is_untied(self) -> bool:
        """An account that no instructor has tied to the class list."""
        return self.user_id is not None and self.position is None and not self.external_id
