"""Failures that are no fault of the request or job: a full disk, or storage that is down."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from django.core.files.storage import default_storage
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.db.models import Q

from grading.models.files import NewFile, file_fields, new_files

logger = logging.getLogger(__name__)

POSTGRESQL_DISK_FULL = "53100"


class Outage(Enum):
    DISK_FULL = "The server's disk is full."
    DATABASE = "The server's database could not be used."
    STORAGE = "The server's file storage or network failed."


def behind(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return Outage.DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else Outage.STORAGE
    if isinstance(error, OperationalError | InterfaceError):
        driver = error.__cause__
        full = (
            getattr(driver, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(driver, "sqlstate", None) == POSTGRESQL_DISK_FULL
        )
        return Outage.DISK_FULL if full else Outage.DATABASE
    return None


@contextmanager
def noting_new_files() -> Iterator[list[NewFile]]:
    """Yields a list that gains each file that the block starts to store."""
    noted: list[NewFile] = []
    token = new_files.set(noted)
    try:
        yield noted
    finally:
        new_files.reset(token)
        # An outer block may yet fail, and undo the rows that this one saved.
        new_files.get([]).extend(noted)


@contextmanager
def leaving_no_files() -> Iterator[None]:
    """If the block fails, the files that it stored and no row names are deleted."""
    with noting_new_files() as written:
        try:
            yield
        except BaseException:
            discard_unsaved(written)
            raise


def discard_unsaved(files: list[NewFile]) -> None:
    """After a failure, delete the files that no row names.

    The database is asked, since a commit can succeed even though its answer was lost.
    """
    try:
        for model, name in files:
            named = Q(*((field, name) for field in file_fields(model)), _connector=Q.OR)
            if not model._base_manager.filter(named).exists():
                default_storage.delete(name)
    except (DatabaseError, OSError):
        logger.warning("The files of a failed request or job could not be deleted.")
