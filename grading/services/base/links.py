"""Links that work once, for a while."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from grading.models import OneTimeLink
from lsa_core.errors import InputError

Purpose = OneTimeLink.Purpose

LIFETIMES = {
    Purpose.FIRST_ADMINISTRATOR: timedelta(days=7),
    Purpose.INVITATION: timedelta(days=14),
    Purpose.RESET: timedelta(days=2),
    Purpose.SIGN_IN: timedelta(days=1),
    Purpose.CONNECT: timedelta(minutes=15),
}


def new_token() -> str:
    # No "-" or "_", at which mail programs and double clicks cut a link short.
    return secrets.token_hex(16)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(purpose: Purpose, **details: object) -> str:
    """The token is returned here and can never be read again."""
    token, now = new_token(), timezone.now()
    OneTimeLink.objects.filter(expires_at__lte=now).delete()
    OneTimeLink.objects.create(
        digest=digest(token), purpose=purpose, expires_at=now + LIFETIMES[purpose], **details
    )
    return token


def unused(purpose: Purpose) -> QuerySet[OneTimeLink]:
    links = OneTimeLink.objects.filter(purpose=purpose, expires_at__gt=timezone.now())
    return links.exclude(user__is_active=False).exclude(course__archived=True)


def find(purpose: Purpose, token: str) -> OneTimeLink | None:
    return unused(purpose).filter(digest=digest(token)).first()


def use_up(link: OneTimeLink) -> None:
    """Of two requests that bring the same link at once, one is refused."""
    deleted, _ = OneTimeLink.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise InputError("This link has already been used. Ask for a new one.")
