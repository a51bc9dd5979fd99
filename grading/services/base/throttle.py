"""Rate limits, counted in the database so that every server shares them.

Nothing that a person needs is counted by network address: a whole school may share one.
"""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from grading.models import Tally
from lsa_core.errors import InputError


@dataclass(frozen=True)
class Limit:
    what: str
    most: int
    minutes: int


SIGN_IN = Limit("tries at this account's password", most=10, minutes=15)
ONE_PASSWORD = Limit("wrong tries of this password", most=20, minutes=60)
JOINS = Limit("people joining by this link", most=2000, minutes=60)
DEAD_LINKS = Limit("tries at links that do not work", most=30, minutes=15)
SUBMISSIONS = Limit("submissions", most=20, minutes=10)
PRACTICE = Limit("practice attempts", most=12, minutes=60)


class TooOften(InputError):
    def __init__(self, limit: Limit, wait: timedelta) -> None:
        self.retry_after = math.ceil(wait.total_seconds())
        minutes = math.ceil(self.retry_after / 60)
        super().__init__(
            f"The limit of {limit.most} {limit.what} in {limit.minutes} minutes has been reached. "
            f"Try again in {minutes} minute{'' if minutes == 1 else 's'}."
        )


def spend(limit: Limit, who: object) -> None:
    """Count one use, or raise TooOften. A transaction that rolls back takes the count with it."""
    key, now = _key(limit, who), timezone.now()
    period = {"spent": 0, "ends_at": now + timedelta(minutes=limit.minutes)}
    Tally.objects.bulk_create([Tally(key=key, **period)], ignore_conflicts=True)
    own = Tally.objects.filter(key=key)
    unspent = own.filter(ends_at__gt=now, spent__lt=limit.most)
    if unspent.update(spent=F("spent") + 1):
        return
    with transaction.atomic():
        tally, _ = Tally.objects.select_for_update().get_or_create(key=key, defaults=period)
        if tally.ends_at <= now:
            own.update(**period)
        if not unspent.update(spent=F("spent") + 1):
            raise TooOften(limit, tally.ends_at - now)


def forget_ended() -> None:
    Tally.objects.filter(ends_at__lte=timezone.now()).delete()


def check(limit: Limit, who: object) -> None:
    """Raise TooOften if the limit is spent, without counting a use."""
    now = timezone.now()
    spent = Tally.objects.filter(key=_key(limit, who), ends_at__gt=now, spent__gte=limit.most)
    if tally := spent.first():
        raise TooOften(limit, tally.ends_at - now)


def forgive(limit: Limit, who: object) -> None:
    Tally.objects.filter(key=_key(limit, who)).delete()


def _key(limit: Limit, who: object) -> str:
    # People type passwords into the name field, so what they typed is not stored.
    return salted_hmac(limit.what, str(who), algorithm="sha256").hexdigest()
