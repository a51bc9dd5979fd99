"""Putting a backup in place, in one transaction: the site sees all of it, or none."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from gradeserver.database import backup, schema, tables, upgrade
from lsa_core import InputError

LOCK_TRIES = 100


def restore(path: Path, replace: bool = False) -> Path | None:
    """Returns the backup that was made of what the installation held, if it held anything."""
    with _opened(path) as (archive, manifest), upgrade.one_at_a_time():
        try:
            with connection.constraint_checks_disabled(), transaction.atomic():
                present = _lock_tables()
                earlier = _keep_what_is_there(present, replace)
                old_files, old_ids = tables.file_names(present), tables.last_ids(present)
                _drop(present)
                _load(archive, manifest, old_ids)
                with _files_stored(archive):
                    call_command("migrate", verbosity=0, skip_checks=True)
                    unwanted = old_files - tables.file_names(apps.get_models())
        except (DatabaseError, OSError) as error:
            raise InputError(f"The restore failed, and changed no data: {error}") from error
    _delete(unwanted)
    return earlier


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    not_whole = InputError(f"{path} is damaged, or is not a Gradeserver backup.")
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(backup.MANIFEST))
            version, damaged = manifest["format"], archive.testzip()
            if version == backup.FORMAT:
                manifest["migrations"] = [tuple(key) for key in manifest["migrations"]]
                for table in manifest["tables"]:
                    archive.getinfo(f"tables/{table}.jsonl")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise not_whole from error
    if damaged:
        raise not_whole
    known = MigrationLoader(None).graph.nodes
    if version != backup.FORMAT or any(key not in known for key in manifest["migrations"]):
        raise InputError(f"{path} was made by a newer Gradeserver. Upgrade this one first.")
    with ZipFile(path) as archive:
        yield archive, manifest


def _lock_tables() -> list[tables.Table]:
    migrations = tables.latest_migrations()
    present = tables.tables_after(migrations) if migrations else []
    # On SQLite the transaction already holds the one lock that there is.
    if present and connection.vendor == "postgresql":
        _lock_together(", ".join(map(_quoted, present)))
    return present


def _lock_together(names: str) -> None:
    """Waiting for one table while holding others would deadlock with the site's requests."""
    for _ in range(LOCK_TRIES):
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '500ms'")
            cursor.execute(f"LOCK TABLE {names}")
            cursor.execute("SET LOCAL lock_timeout = DEFAULT")
            return
    raise InputError("The database is too busy to restore into. Stop the site, and try again.")


def _keep_what_is_there(present: list[tables.Table], replace: bool) -> Path | None:
    people = (table for table in present if table._meta.label == settings.AUTH_USER_MODEL)
    if not any(table._base_manager.exists() for table in people):
        return None
    if not replace:
        raise InputError(
            "This installation is in use, and restoring replaces all that it holds. "
            "To go ahead, add --replace."
        )
    path = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.zip"
    backup.back_up(path)
    return path


def _drop(present: list[tables.Table]) -> None:
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in [*map(_quoted, present), "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {name} {cascade}")


def _load(archive: ZipFile, manifest: dict[str, Any], old_ids: dict[str, int]) -> None:
    """Into the schema that the backup was made from, so that migrations can take it from there."""
    schema.create(manifest["migrations"])
    for table in tables.tables_after(manifest["migrations"]):
        if table._meta.db_table in manifest["tables"]:
            with archive.open(f"tables/{table._meta.db_table}.jsonl") as lines:
                tables.insert(table, lines)
    for name, last_id in manifest["last_ids"].items():
        tables.continue_ids(name, max(last_id, old_ids.get(name, 0)))
    connection.check_constraints()
    # A migration cannot alter a table while checks are pending on rows that an earlier one changed.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")


@contextmanager
def _files_stored(archive: ZipFile) -> Iterator[None]:
    """If the block fails, the files that were added are deleted.

    A name is never given to other contents, so a stored file that differs is damaged. It is mended.
    """
    added = []
    try:
        for entry in archive.namelist():
            name = entry.removeprefix("files/")
            if name == entry or entry.endswith("/"):
                continue
            if default_storage.exists(name):
                with default_storage.open(name) as stored, archive.open(entry) as kept:
                    if _digest(stored) == _digest(kept):
                        continue
                default_storage.delete(name)
            else:
                added.append(name)
            with archive.open(entry) as kept:
                default_storage.save(name, File(kept))
        yield
    except BaseException:
        _delete(added)
        raise


def _delete(names: Iterable[str]) -> None:
    """No row names these, so storage that fails here must not hide how the restore ended."""
    with suppress(OSError):
        for name in names:
            default_storage.delete(name)


def _digest(file: Any) -> bytes:
    return hashlib.file_digest(file, "sha256").digest()


def _quoted(table: tables.Table) -> str:
    return connection.ops.quote_name(table._meta.db_table)
