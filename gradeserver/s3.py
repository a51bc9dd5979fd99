"""Files in an S3-compatible bucket. Needs the `s3` extra."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from lsa_core import limits


class Bucket(S3Storage):
    """Fails with OSError, as a folder does, so that the site treats both outages alike."""

    client_config = Config(connect_timeout=5, retries={"mode": "standard", "total_max_attempts": 2})
    # Past this, a download goes to a temporary file. By default all of it stays in memory.
    max_memory_size = 8 * limits.MEGABYTE

    def _open(self, name: str, mode: str = "rb") -> File:
        with _as_os_error():
            opened = super()._open(name, mode)
            opened.seek(0)  # Downloads it now, and not at the first read.
            return opened

    def _save(self, name: str, content: Any) -> str:
        with _as_os_error():
            return super()._save(name, content)

    def exists(self, name: str) -> bool:
        with _as_os_error():
            return super().exists(name)

    def delete(self, name: str) -> None:
        with _as_os_error():
            super().delete(name)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(errno.EIO, f"The bucket failed with {type(error).__name__}") from error
