"""Prefetching a foreign key for a thousand rows or more, on SQLite.

There Django 5.2 writes `id = 1 OR id = 2 OR ...`, which is slow to build, and which SQLite refuses
once it is 1,000 deep. For a key of one column, `id IN (1, 2, ...)` means the same.
"""

from typing import Any

from django.db.models.fields.tuple_lookups import TupleIn
from django.db.models.lookups import In


def use_a_plain_list() -> None:
    TupleIn.as_sqlite = _as_plain_list


def _as_plain_list(lookup: Any, compiler: Any, connection: Any) -> Any:
    if len(lookup.lhs) > 1 or not lookup.rhs_is_direct_value():
        return lookup.as_sql(compiler, connection)
    [column] = lookup.lhs
    return compiler.compile(In(column, [value for (value,) in lookup.rhs]))
