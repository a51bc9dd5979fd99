"""Ways into an account other than its password, and the count of tries."""

from django.db import models

from grading.models.people import Course, Role, User


class OneTimeLink(models.Model):
    """Only the token's digest is kept, so a copy of the database opens no link."""

    class Purpose(models.TextChoices):
        FIRST_ADMINISTRATOR = "first_administrator"
        INVITATION = "invitation"
        RESET = "reset"
        SIGN_IN = "sign_in"
        CONNECT = "connect"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=32, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    invitee = models.CharField(max_length=200, blank=True, help_text="Tells invitations apart.")
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="links_issued")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]


class ApiToken(models.Model):
    """Only the token's digest is kept. Revoking a token deletes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]


class Identity(models.Model):
    """Who an account is at the school's sign-in service or learning platform."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_each"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_subject_each"),
        ]


class Tally(models.Model):
    """How much of a rate limit has been spent in its current period."""

    key = models.CharField(max_length=64, primary_key=True)
    spent = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)
