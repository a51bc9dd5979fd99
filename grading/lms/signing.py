"""Our own key for each platform, and the messages that it signs."""

import time
from functools import lru_cache
from typing import Any, cast

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from grading.models import Platform
from grading.services.base import links

LIFETIME_SECONDS = 300
# Some platforms refuse a message from the future, and their clock may be behind ours.
BACKDATED_SECONDS = 5


def new_private_key() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ).decode()


def public_key(platform: Platform) -> dict[str, Any]:
    key = RSAAlgorithm.to_jwk(_loaded(platform.private_key).public_key(), as_dict=True)
    kid = links.digest(key["n"])[:32]
    return {"kty": "RSA", "alg": "RS256", "use": "sig", "kid": kid, "n": key["n"], "e": key["e"]}


def public_pem(platform: Platform) -> str:
    """For a platform that cannot fetch our keys, as Moodle cannot from a private address."""
    key = _loaded(platform.private_key).public_key()
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_bytes(serialization.Encoding.PEM, form).decode()


def sign(platform: Platform, claims: dict[str, Any]) -> str:
    now = int(time.time())
    envelope = {
        "iss": platform.client_id,
        "iat": now - BACKDATED_SECONDS,
        "exp": now + LIFETIME_SECONDS,
        "jti": links.new_token(),
    }
    header = {"kid": public_key(platform)["kid"]}
    return jwt.encode(envelope | claims, _loaded(platform.private_key), "RS256", header)


@lru_cache
def _loaded(pem: str) -> rsa.RSAPrivateKey:
    # Loading checks the key, which takes far longer than signing with it.
    return cast(rsa.RSAPrivateKey, serialization.load_pem_private_key(pem.encode(), None))
