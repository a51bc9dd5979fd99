"""A backup: one ZIP with `manifest.json`, `tables/NAME.jsonl` and the stored files in `files/`."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from gradeserver.database import tables, upgrade
from lsa_core import InputError

FORMAT = 1
MANIFEST = "manifest.json"


def back_up(path: Path) -> list[str]:
    """Write one moment of the running site. Returns the names of files that storage had lost."""
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name, or give a folder.")
    upgrade.check_database()
    try:
        with _written_aside(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
            with _one_moment():
                names = _write_tables(archive)
            absent = {name for name in names if not _write_file(archive, name)}
    except OSError as error:
        raise InputError(f"The backup {path} could not be written: {error.strerror}.") from error
    # A file that went with its row since that moment is no loss.
    return sorted(absent & tables.file_names(tables.tables_after(tables.latest_migrations())))


def _write_tables(archive: ZipFile) -> set[str]:
    migrations = tables.latest_migrations()
    if not migrations:
        raise InputError(
            "There is nothing to back up: this database has never been used. "
            "Check GRADESERVER_DATA_DIR and DATABASE_URL."
        )
    # Sessions stay out, so that a backup lets nobody in.
    kept = [
        table for table in tables.tables_after(migrations) if table._meta.app_label != "sessions"
    ]
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "migrations": migrations,
        "last_ids": tables.last_ids(kept),
        "tables": [table._meta.db_table for table in kept],
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    for table in kept:
        with archive.open(f"tables/{table._meta.db_table}.jsonl", "w", force_zip64=True) as entry:
            entry.writelines(tables.lines_of(table))
    return tables.file_names(kept)


def _write_file(archive: ZipFile, name: str) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False
    with stored, archive.open(f"files/{name}", "w", force_zip64=True) as entry:
        shutil.copyfileobj(stored, entry)
    return True


@contextmanager
def _one_moment() -> Iterator[None]:
    """A view of the database that later writes neither change nor wait for."""
    if connection.in_atomic_block:  # A restore, which has locked every table.
        yield
        return
    # In plain SQL, since Django's transactions on SQLite are set to take the write lock.
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def _written_aside(path: Path) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder) / path.name
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
