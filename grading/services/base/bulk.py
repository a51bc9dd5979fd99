"""Reading and writing many essays in few queries."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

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
    """Write the same few columns of many locked essays. `bulk_update` is ten times slower."""
    if len(rows) == 1:
        Essay.objects.filter(pk=rows[0]["id"]).update(
            **{name: rows[0][name] for name in _columns(rows)}
        )
    elif rows:
        Essay.objects.bulk_create(
            [Essay(assignment=assignment, **row) for row in rows],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=_columns(rows),
        )


def _columns(rows: Sequence[dict[str, Any]]) -> list[str]:
    return [column for column in rows[0] if column != "id"]
