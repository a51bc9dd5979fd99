"""Where deleted text lingers on the disk after its rows are gone, and clearing it from there."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.db.models import Min
from django.utils import timezone

from grading.models import Job, User
from grading.models.files import file_fields

logger = logging.getLogger(__name__)

# A file is stored before its row, so a new file with no row may be on its way in.
ARRIVING = timedelta(minutes=30)
# Writers wait while the journal does, so it must not wait long for a reader.
JOURNAL_WAIT_MILLISECONDS = 3000
STORED_NAME = re.compile(r"[0-9a-f]{32}")


def clear() -> list[str]:
    """After an erasure has been committed. Returns what is left, in the administrator's words."""
    left = []
    try:
        for path in automatic_backups():
            path.unlink(missing_ok=True)
        if sweep_stray_files():
            left.append(
                "Some recent files belong to no essay: they are being uploaded, or a crash left "
                "them. Those left by a crash will be deleted within two hours."
            )
    except OSError as error:
        left.append(f"Some files could not be deleted ({error.strerror}).")
    try:
        _rewrite_database()
        if not empty_journal():
            left.append("The database's journal is in use. Workers try to empty it every hour.")
    except DatabaseError as error:
        left.append(f"The database's file could not be rewritten ({error}), and may keep traces.")
    return left


def automatic_backups() -> list[Path]:
    """The copies of everything that an upgrade or a restore leaves in the data folder."""
    patterns = ("before-upgrade-*", "before-restore-*")
    return sorted(path for pattern in patterns for path in settings.DATA_DIR.glob(pattern))


def sweep_stray_files() -> int:
    """Delete stored files that no row names, as a kill leaves. Returns how many are too new."""
    # Started by mistake on a new database, the site must not take the real one's files for strays.
    founded = User.objects.aggregate(first=Min("date_joined"))["first"]
    if founded is None:
        return 0
    settled, too_new = _settled_before(), 0
    for name in _stray_files():
        with suppress(FileNotFoundError):
            written = default_storage.get_modified_time(name)
            if written >= settled:
                too_new += 1
            elif written >= founded:
                default_storage.delete(name)
                logger.warning("Deleted %s, a stored file that nothing referred to.", name)
    return too_new


def empty_journal() -> bool:
    """SQLite's -wal file keeps pages as they were before a deletion. False if it is in use."""
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        [usual_wait] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {JOURNAL_WAIT_MILLISECONDS}")
        try:
            busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not busy


def _rewrite_database() -> None:
    # secure_delete overwrites a deleted row, but not what it left behind when it changed pages.
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


def _settled_before() -> datetime:
    """A long import stores its files well before it commits their rows."""
    running = Job.objects.filter(state=Job.State.RUNNING).values_list("run_after", flat=True)
    return min([timezone.now() - ARRIVING, *running])


def _stray_files() -> Iterator[str]:
    for model in filter(file_fields, apps.get_models()):
        folder = str(model._meta.model_name)
        try:
            _, names = default_storage.listdir(folder)
        except FileNotFoundError:
            continue
        # Listed before the rows are read, so that a file recorded in between is not a stray.
        stored = {f"{folder}/{name}" for name in names if STORED_NAME.fullmatch(name)}
        rows = model._default_manager.values_list(*file_fields(model))
        yield from stored - {name for row in rows for name in row}
