"""Reading and writing many essays in few queries."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection

from grading.models import (
    Assignment,
    Essay,
)

# Well within the fewest parameters that a supported database allows in one query.
CHUNK = 2000


def chunks(ids: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(set(ids))
    return (ordered[start : start + CHUNK] for start in range(0, len(ordered), CHUNK))


def save_columns(assignment: Assignment, rows: Sequence[dict[str, Any]]) -> None:
    """Write the same few columns of many locked essays, each named by its `id`.

    Django's bulk methods take many times as long, while the whole class waits for the lock.
    """
    if not rows:
        return
    quoted = connection.ops.quote_name
    fields = {field.attname: field for field in Essay._meta.concrete_fields}
    changed = [fields[column] for column in rows[0] if column != "id"]
    settings = ", ".join(f"{quoted(field.attname)} = %s" for field in changed)
    table = quoted(Essay._meta.db_table)
    sql = f"UPDATE {table} SET {settings} WHERE id = %s AND assignment_id = %s"
    with connection.cursor() as cursor:
        values = [
            [field.get_db_prep_save(row[field.attname], cursor.db) for field in changed]
            + [row["id"], assignment.pk]
            for row in rows
        ]
        cursor.executemany(sql, values)
