"""Bringing the database to this version's schema, without risk to what it holds."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from gradeserver.database import schema

SCHEMA_LOCK = 0x6772_6164  # Any number that other programs on the database are unlikely to use.


def bring_up_to_date() -> None:
    with one_at_a_time():
        executor = MigrationExecutor(connection)
        latest = executor.loader.graph.leaf_nodes()
        if executor.migration_plan(latest):
            if not executor.loader.applied_migrations:
                schema.create(latest)
            call_command("migrate", verbosity=0, skip_checks=True)


def check_database() -> None:
    try:
        loader = MigrationLoader(connection)
    except DatabaseError as error:
        raise ImproperlyConfigured(f"The database cannot be opened: {error}") from error
    unknown = set(loader.applied_migrations) - set(loader.disk_migrations)
    if any(app == "grading" for app, _ in unknown):
        raise ImproperlyConfigured(
            "The database was last used by a newer Gradeserver. Install that version again."
        )


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Servers that start together must not migrate together."""
    with FileLock(settings.DATA_DIR / "schema.lock"):
        check_database()
        if connection.vendor == "sqlite":
            yield
            return
        # A session's lock would be left behind in a pooler, so a transaction of its own holds it.
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            cursor.execute("BEGIN")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [SCHEMA_LOCK])
            yield


def copy_before_migrating(plan: Sequence[object], **signal: Any) -> None:
    """On `pre_migrate`, so that a `migrate` typed by hand is as safe as a start."""
    # A restore migrates inside its transaction, and has made a backup of its own.
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    if plan and MigrationLoader(connection).applied_migrations:
        path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        print(f"Upgrading the database. The old one is kept as {path}")
