"""Checking an OpenID Connect ID token, which is also what an LTI launch is."""

from typing import Annotated, Any, TypeVar

import jwt
from django.core.cache import cache
from django.utils.crypto import constant_time_compare
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from grading.lms import remote
from grading.services.base import links
from lsa_core.errors import InputError

# Public-key algorithms only: with HS256, anyone could sign using the published key.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256"]
CLOCK_SKEW_SECONDS = 60
KEYS_KEPT_SECONDS = 600

FAULTS: dict[type[jwt.PyJWTError], str] = {
    jwt.ExpiredSignatureError: "has expired",
    jwt.ImmatureSignatureError: "is dated in the future, so one of the two clocks is wrong",
    jwt.InvalidSignatureError: "is wrongly signed",
    jwt.InvalidAlgorithmError: "is wrongly signed",
    jwt.InvalidIssuerError: "comes from another issuer than the registered one",
    jwt.InvalidAudienceError: "was meant for another site",
}

# PostgreSQL cannot store a NUL.
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Identifier = Annotated[Text, StringConstraints(min_length=1, max_length=255)]


class Claims(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class PersonClaims(Claims):
    sub: Identifier
    name: Text | None = None
    given_name: Text | None = None
    family_name: Text | None = None
    email: Text | None = None

    @property
    def full_name(self) -> str:
        return self.name or " ".join(filter(None, [self.given_name, self.family_name]))


class KeySet(BaseModel):
    keys: list[dict[str, Any]]


Shape = TypeVar("Shape", bound=PersonClaims)


def verify(
    shape: type[Shape], token: str, *, keys_url: str, issuer: str, client_id: str, nonce: str
) -> Shape:
    try:
        claims = jwt.decode(
            token,
            _key(keys_url, jwt.get_unverified_header(token)),
            algorithms=ALGORITHMS,
            issuer=issuer,
            audience=client_id,
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iat", "nonce"]},
        )
    except jwt.PyJWTError as error:
        raise _refusal(FAULTS.get(type(error), "is malformed")) from None
    if claims.get("azp", client_id) != client_id:
        raise _refusal(FAULTS[jwt.InvalidAudienceError])
    if not constant_time_compare(ascii(claims["nonce"]), ascii(nonce)):
        raise _refusal("belongs to another sign-in")
    try:
        return shape.model_validate(claims)
    except ValidationError as error:
        claim = str(error.errors()[0]["loc"][0]).rpartition("/")[2]
        raise _refusal(f"is malformed: its '{claim}' claim is missing or not valid") from None


def _refusal(fault: str) -> InputError:
    return InputError(f"The sign-in message {fault}.")


def _key(keys_url: str, header: dict[str, Any]) -> jwt.PyJWK:
    if header.get("alg") not in ALGORITHMS:
        raise jwt.InvalidAlgorithmError
    name = f"keys:{links.digest(keys_url)}"
    key = _matching(cache.get(name, []), header)
    if key is None:
        # Issuers change their keys, so an unknown one is a reason to look again.
        keys = remote.fetch(KeySet, "GET", keys_url).keys
        cache.set(name, keys, KEYS_KEPT_SECONDS)
        key = _matching(keys, header)
    if key is None:
        raise jwt.InvalidSignatureError
    return jwt.PyJWK(key, key.get("alg", header["alg"]))


def _matching(keys: list[dict[str, Any]], header: dict[str, Any]) -> dict[str, Any] | None:
    """A token may leave out the key's id if there is only one key."""
    signing = [key for key in keys if key.get("use", "sig") == "sig"]
    named = [key for key in signing if header.get("kid") in (None, key.get("kid"))]
    return named[0] if len(named) == 1 else None
