"""Tables as lines of JSON, which read the same into SQLite and PostgreSQL."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import islice

from django.apps.registry import Apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

from grading.models.files import file_fields

Table = type[models.Model]
Migration = tuple[str, str]
BATCH = 200


def latest_migrations() -> list[Migration]:
    """The ends of this database's history, from which its whole schema follows."""
    loader = MigrationLoader(connection)
    applied = set(loader.applied_migrations) & set(loader.graph.nodes)
    children = {
        key: {child.key for child in loader.graph.node_map[key].children} for key in applied
    }
    return sorted(key for key in applied if not children[key] & applied)


def tables_after(migrations: list[Migration]) -> list[Table]:
    """The tables as those migrations left them, whatever later versions made of them."""
    apps: Apps = MigrationLoader(None).project_state(migrations).apps
    return [table for table in apps.get_models(include_auto_created=True) if not table._meta.proxy]


def lines_of(table: Table) -> Iterator[bytes]:
    """A line of column names, then one for each row."""
    columns = [field.attname for field in table._meta.concrete_fields]
    yield _line(columns)
    yield from map(_line, table._base_manager.order_by("pk").values_list(*columns).iterator(BATCH))


def insert(table: Table, lines: Iterable[bytes]) -> None:
    """In plain SQL, since saving through a model would give rows the present time."""
    rows = map(json.loads, lines)
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[column] for column in next(rows)]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES ({places})"
    prepared = (
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    )
    with connection.cursor() as cursor:
        while batch := list(islice(prepared, BATCH)):
            cursor.executemany(statement, batch)


def file_names(tables: Iterable[Table]) -> set[str]:
    return {
        name
        for table in tables
        for field in file_fields(table)
        for name in table._base_manager.values_list(field, flat=True)
        if name
    }


def last_ids(tables: Iterable[Table]) -> dict[str, int]:
    """The highest id that each table ever gave out, a deleted row's too."""
    ask = {
        "sqlite": "SELECT max(seq) FROM sqlite_sequence WHERE name = %s",
        "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)",
    }[connection.vendor]
    found = {}
    with connection.cursor() as cursor:
        for name in (table._meta.db_table for table in tables if table._meta.auto_field):
            cursor.execute(ask, [name])
            found[name] = cursor.fetchone()[0] or 0
    return found


def continue_ids(table_name: str, last_id: int) -> None:
    """Models name their essays by id, so the id of a deleted essay must never be given again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table_name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table_name, last_id])
        elif last_id:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table_name, last_id]
            )


def _line(values: object) -> bytes:
    return json.dumps(values, default=_as_text).encode() + b"\n"


def _as_text(value: object) -> str:
    """What each field's `to_python` reads back. Django's own encoder would drop microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
