"""An LTI launch, from the platform's first call to a message that can be trusted.

Browsers block cookies in frames, so the steps are tied together by signed values instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import signing
from django.urls import reverse

from grading.lms import id_tokens, remote
from grading.lms.claims import TEST_USER, Message
from grading.models import Platform, Role
from grading.services.base import links, throttle
from lsa_core.errors import InputError

LIFETIMES = {"state": timedelta(minutes=10), "ticket": timedelta(minutes=30)}
# Remembered for longer than a state and its ticket can live.
ONCE = throttle.Limit("uses of a launch", most=1, minutes=60)


@dataclass(frozen=True)
class Launch:
    platform: Platform
    message: Message
    nonce: str

    @property
    def ticket(self) -> str:
        """Carries a verified launch through the pages that follow it."""
        contents = [self.platform.pk, self.nonce, self.message.model_dump()]
        return signing.dumps(contents, salt="ticket", compress=True)


def launch_url() -> str:
    return settings.SITE_URL + reverse("lti_launch")


def begin(parameters: Mapping[str, Any]) -> tuple[str, str]:
    """Where on the platform to send the browser, and the nonce that its answer must carry."""
    platform = _registered(parameters.get("iss", ""), parameters.get("client_id"))
    if not parameters.get("login_hint"):
        raise InputError("The platform did not say who is signing in.")
    nonce = links.new_token()
    hints = {
        key: parameters[key] for key in ("login_hint", "lti_message_hint") if key in parameters
    }
    url = remote.with_query(
        platform.authentication_url,
        scope="openid",
        response_type="id_token",
        response_mode="form_post",
        prompt="none",
        client_id=platform.client_id,
        redirect_uri=launch_url(),
        state=signing.dumps([platform.pk, nonce], salt="state"),
        nonce=nonce,
        **hints,
    )
    return url, nonce


def verify(parameters: Mapping[str, Any]) -> Launch:
    platform, nonce = _unsign(parameters.get("state", ""), "state")
    if error := parameters.get("error"):
        raise InputError(f"{platform} did not sign you in. It said: {error[:100]}.")
    message = id_tokens.verify(
        Message,
        parameters.get("id_token", ""),
        keys_url=platform.keys_url,
        issuer=platform.issuer,
        client_id=platform.client_id,
        nonce=nonce,
    )
    _check(platform, message)
    use_once("message", nonce)
    return Launch(platform, message, nonce)


def resume(ticket: str) -> Launch:
    platform, nonce, claims = _unsign(ticket, "ticket")
    return Launch(platform, Message.model_validate(claims, by_name=True), nonce)


def use_once(step: str, nonce: str) -> None:
    try:
        throttle.spend(ONCE, (step, nonce))
    except throttle.TooOften:
        raise InputError("This sign-in has already been used.") from None


def require_own_address(platform: Platform, url: str) -> None:
    if remote.origin(url) not in platform.origins:
        raise InputError(
            f"{platform} gave an address at {remote.origin(url) or 'an unencrypted host'}, which "
            "is not registered for it. This site's administrator can add it."
        )


def _registered(issuer: str, client_id: str | None) -> Platform:
    found = [
        platform
        for platform in Platform.objects.all()
        if platform.issuer == issuer and client_id in (None, platform.client_id)
    ]
    if len(found) != 1:
        raise InputError(
            f"No single platform is registered here with the issuer '{issuer[:255]}' and the "
            f"client ID '{(client_id or '')[:255]}'. This site's administrator can register it."
        )
    return found[0]


def _unsign(value: str, kind: str) -> list[Any]:
    """The platform that a signed value is about, and the rest of its contents."""
    try:
        platform_id, *rest = signing.loads(value, salt=kind, max_age=LIFETIMES[kind])
        return [Platform.objects.get(pk=platform_id), *rest]
    except signing.SignatureExpired:
        raise InputError("This sign-in has expired.") from None
    except (signing.BadSignature, Platform.DoesNotExist):
        raise InputError("This sign-in is malformed, or did not begin at this site.") from None


def _check(platform: Platform, message: Message) -> None:
    if message.deployment_id not in platform.deployment_ids:
        raise InputError(
            f"The deployment ID {message.deployment_id} is not registered for {platform}. "
            "This site's administrator can add it."
        )
    if (message.deep_linking if message.is_choosing else message.link) is None:
        raise InputError("This sign-in is malformed: it does not say what to open.")
    if TEST_USER in message.roles:
        # Canvas makes a new one at each reset, and their essays would count among the class's.
        raise InputError(
            "Student View's test student cannot open Gradeserver, since they would join the real "
            "class. Leave Student View, and open the link again."
        )
    if message.role is None:
        raise InputError("Only this course's instructors, assistants and students can open it.")
    if message.is_choosing and message.role != Role.INSTRUCTOR:
        raise InputError("Only an instructor can choose an assignment.")
    if message.deep_linking:
        require_own_address(platform, message.deep_linking.deep_link_return_url)
    if message.gradebook.lineitem:
        require_own_address(platform, message.gradebook.lineitem)
