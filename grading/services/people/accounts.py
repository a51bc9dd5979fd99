"""Making accounts, getting into them, and what an administrator may change about them."""

import logging
import unicodedata

from django.contrib.auth import SESSION_KEY, authenticate
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.urls import reverse

from grading.models import Identity, OneTimeLink, User
from grading.services.base import links, throttle
from grading.services.base.links import Purpose
from grading.services.people import class_lists
from lsa_core.errors import InputError

logger = logging.getLogger(__name__)
FORMER_NAMES_KEPT = 20


class NewAccount:
    def __init__(self, name: str, username: str, password: str) -> None:
        self.name, self.username = name, canonical(username)
        # Hashing is slow by design, and inside a transaction it would hold up every writer.
        self.password_hash = make_password(password)


def canonical(username: str) -> str:
    """Phones capitalise the first letter, so case must not tell two accounts apart."""
    return unicodedata.normalize("NFKC", username).strip().lower()


def create(account: NewAccount, *, administrator: bool = False) -> User:
    username = account.username
    user = User(
        username=username,
        email=username if "@" in username else "",
        name=account.name,
        password=account.password_hash,
        is_superuser=administrator,
        can_teach=administrator,
    )
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise InputError(
            f"There is already an account for {username}. If it is yours, sign in instead."
        ) from None
    return user


def check_password(
    username: str, password: str, known_browser: str = "", *, address: str = ""
) -> User:
    """A browser that has signed in to this account before has its own allowance of tries,
    so that someone guessing elsewhere cannot lock the owner out."""
    username = canonical(username)
    allowance = (username, known_browser)
    # A wrong password is often nearly a right one, so too little of it is kept to work it out.
    guess = (links.digest(password)[:4], known_browser)
    try:
        throttle.spend(throttle.SIGN_IN, allowance)
        throttle.check(throttle.ONE_PASSWORD, guess)
    except throttle.TooOften as refusal:
        logger.warning("A sign-in from %s was refused. %s", address, refusal)
        raise
    user = authenticate(username=username, password=password)
    if user is None:
        # Not the name, since people type passwords there.
        logger.warning("A sign-in from %s had a wrong name or password.", address)
        throttle.spend(throttle.ONE_PASSWORD, guess)
        raise InputError("That name and password do not match an account that is in use.")
    throttle.forgive(throttle.SIGN_IN, allowance)
    return user


@transaction.atomic
def update_profile(user: User, *, name: str, time_zone: str) -> None:
    former_name = str(user)
    if user.name not in ("", name, *user.former_names):
        user.former_names = [*user.former_names, user.name][-FORMER_NAMES_KEPT:]
    user.name, user.time_zone = name, time_zone
    user.save(update_fields=["name", "former_names", "time_zone"])
    if str(user) != former_name:
        class_lists.follow_profile(user, former_name)


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """This also ends the account's other sessions, and every link and token into it."""
    user.set_password(password)
    user.save(update_fields=["password"])
    _revoke_links_and_tokens(user)
    throttle.forgive(throttle.SIGN_IN, (user.username, ""))


def first_administrator_path() -> str | None:
    if User.objects.filter(is_superuser=True).exists():
        return None
    return reverse("welcome", args=[links.issue(Purpose.FIRST_ADMINISTRATOR)])


@transaction.atomic
def create_first_administrator(link: OneTimeLink, account: NewAccount) -> User:
    links.use_up(link)
    # Every start until now has printed one.
    links.unused(Purpose.FIRST_ADMINISTRATOR).delete()
    return create(account, administrator=True)


@transaction.atomic
def reset_path(user: User, by: User | None = None) -> str:
    user.links.filter(purpose=Purpose.RESET).delete()
    return reverse("reset", args=[links.issue(Purpose.RESET, user=user, created_by=by)])


@transaction.atomic
def reset_password(link: OneTimeLink, password: str) -> User:
    assert link.user
    links.use_up(link)
    set_password(link.user, password)
    return link.user


def sign_in_path(user: User) -> str:
    return reverse("enter", args=[links.issue(Purpose.SIGN_IN, user=user)])


@transaction.atomic
def set_rights(user: User, *, can_teach: bool, administrator: bool, active: bool, by: User) -> None:
    if user == by and not (administrator and active):
        raise InputError(
            "You cannot take away your own administration. Ask another administrator to do it."
        )
    user.can_teach, user.is_superuser = can_teach, administrator
    user.save(update_fields=["can_teach", "is_superuser"])
    _set_active(user, active)
    # A link must not outlast the right that issued it.
    if not active:
        user.links_issued.all().delete()
    elif not administrator:
        user.links_issued.filter(course=None).delete()


@transaction.atomic
def recover_administrator(user: User) -> str:
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    _set_active(user, True)
    return reset_path(user)


def _set_active(user: User, active: bool) -> None:
    """Nothing that opened the account before a switch, off or on, opens it afterwards."""
    user.is_active = active
    if User.objects.filter(pk=user.pk).exclude(is_active=active).update(is_active=active):
        _revoke_links_and_tokens(user)
        end_sessions(user)


def _revoke_links_and_tokens(user: User) -> None:
    user.links.all().delete()
    user.api_tokens.all().delete()


def end_sessions(user: User) -> None:
    # Django keeps a session's owner only inside its signed contents.
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()


def connection_code(user: User) -> str:
    return links.issue(Purpose.CONNECT, user=user)


def known_as(issuer: str, subject: str) -> User | None:
    user = User.objects.filter(identities__issuer=issuer, identities__subject=subject).first()
    if user and not user.is_active:
        raise InputError("Your account on this site is switched off. Ask its administrator.")
    return user


def connect(user: User, issuer: str, subject: str) -> None:
    try:
        with transaction.atomic():
            Identity.objects.get_or_create(user=user, issuer=issuer, subject=subject)
    except IntegrityError:
        raise InputError(
            "One of these two accounts is already connected to another. Nothing was changed."
        ) from None


@transaction.atomic
def create_for_identity(issuer: str, subject: str, *, name: str, email: str) -> User:
    """The email address is only shown. It never finds an account, since it proves nothing."""
    user = User.objects.create_user(
        f"school-{links.new_token()[:12]}", email=email[:254], name=(name or email)[:200]
    )
    connect(user, issuer, subject)
    return user
