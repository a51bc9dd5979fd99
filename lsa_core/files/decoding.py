"""Bytes to text."""

import chardet

from lsa_core.errors import InputError
from lsa_core.files.refusals import DAMAGED_CHARACTERS


def encoding_of(data: bytes) -> str:
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError("This file is not text. Save it again as a document or a CSV table.")
    return encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    try:
        return data.decode(encoding or encoding_of(data))
    except UnicodeDecodeError:
        raise InputError(DAMAGED_CHARACTERS) from None
