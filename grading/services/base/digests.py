"""Telling later whether something is still as it was shown, or as it was used."""

import hashlib


def digest_of(value: object) -> str:
    """Its `repr` must be the same in every process, which rules out sets of strings."""
    return hashlib.sha256(repr(value).encode()).hexdigest()
