"""Personal tokens, with which a person's programs act as that person."""

from datetime import timedelta

from django.utils import timezone

from grading.models import ApiToken, User
from grading.services.base import links
from lsa_core import InputError

# Lets people, and scanners of code, tell what a stray token opens.
PREFIX = "gradeserver_"
MOST_TOKENS = 20
# Noting every use would turn every read into a write.
USE_NOTED_EVERY = timedelta(minutes=10)


def create(user: User, name: str) -> str:
    """The token is returned here and can never be read again."""
    if user.api_tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account has at most {MOST_TOKENS} tokens. Revoke one first.")
    token = PREFIX + links.new_token()
    user.api_tokens.create(name=name, digest=links.digest(token))
    return token


def revoke(token: ApiToken) -> None:
    token.delete()


def owner_of(token: str) -> User | None:
    live = ApiToken.objects.filter(digest=links.digest(token), user__is_active=True)
    if (found := live.select_related("user").first()) is None:
        return None
    now = timezone.now()
    if found.used_at is None or found.used_at < now - USE_NOTED_EVERY:
        ApiToken.objects.filter(pk=found.pk).update(used_at=now)
    return found.user
