"""OpenID Connect sign-in: the authorization code flow, with PKCE."""

import base64
import hashlib
import secrets
from typing import Any, TypedDict
from urllib.parse import quote_plus

from django.conf import settings
from django.urls import reverse
from pydantic import BaseModel

from grading.lms import id_tokens, remote
from grading.lms.id_tokens import PersonClaims
from grading.services.base import links
from lsa_core.errors import InputError


class Provider(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class SignInTokens(BaseModel):
    id_token: str
    access_token: str


class PendingSignIn(TypedDict):
    """What the browser's session must remember while the person is at the provider."""

    state: str
    nonce: str
    verifier: str


def discover() -> Provider:
    issuer = settings.OIDC_ISSUER.rstrip("/")
    provider = remote.fetch(Provider, "GET", f"{issuer}/.well-known/openid-configuration")
    if provider.issuer.rstrip("/") != issuer:
        raise InputError(
            f"The sign-in service calls itself {provider.issuer}, not {issuer}. "
            "This site's administrator must correct GRADESERVER_OIDC_ISSUER."
        )
    return provider


def begin(provider: Provider) -> tuple[str, PendingSignIn]:
    """Where to send the browser, and what to remember."""
    verifier = secrets.token_urlsafe(48)
    attempt = PendingSignIn(state=links.new_token(), nonce=links.new_token(), verifier=verifier)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    url = remote.with_query(
        provider.authorization_endpoint,
        response_type="code",
        scope="openid profile email",
        client_id=settings.OIDC_CLIENT_ID,
        redirect_uri=_redirect_uri(),
        state=attempt["state"],
        nonce=attempt["nonce"],
        code_challenge=challenge.decode().rstrip("="),
        code_challenge_method="S256",
    )
    return url, attempt


def finish(provider: Provider, attempt: PendingSignIn, code: str) -> PersonClaims:
    tokens = _exchange(provider, attempt, code)
    person = id_tokens.verify(
        PersonClaims,
        tokens.id_token,
        keys_url=provider.jwks_uri,
        issuer=provider.issuer,
        client_id=settings.OIDC_CLIENT_ID,
        nonce=attempt["nonce"],
    )
    if person.full_name or not provider.userinfo_endpoint:
        return person
    # In this flow a provider may keep the name out of the token.
    bearer = {"Authorization": f"Bearer {tokens.access_token}"}
    described = remote.fetch(PersonClaims, "GET", provider.userinfo_endpoint, headers=bearer)
    return described if described.sub == person.sub else person


def _exchange(provider: Provider, attempt: PendingSignIn, code: str) -> SignInTokens:
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "redirect_uri": _redirect_uri(),
        "code_verifier": attempt["verifier"],
    }
    client_id, secret = settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET
    options: dict[str, Any]
    if "client_secret_basic" in provider.token_endpoint_auth_methods_supported:
        # RFC 6749, section 2.3.1, has both form-encoded first.
        options = {"data": form, "auth": (quote_plus(client_id), quote_plus(secret))}
    else:
        options = {"data": form | {"client_id": client_id, "client_secret": secret}}
    return remote.fetch(SignInTokens, "POST", provider.token_endpoint, **options)


def _redirect_uri() -> str:
    return settings.SITE_URL + reverse("school_callback")
