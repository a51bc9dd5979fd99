"""How large a table may be, so that reading and previewing it fit in 1 GB of memory."""

from collections.abc import Iterable, Sequence

from lsa_core import limits
from lsa_core.errors import InputError


def check_extent(rows: int, cells: int, characters: int = 0) -> None:
    """Empty rows, of which a spreadsheet may save a million, are not counted."""
    for found, limit, unit in (
        (rows, limits.TABLE_ROWS, "rows"),
        (cells, limits.TABLE_CELLS, "cells"),
        (characters, limits.TABLE_BYTES, "characters"),
    ):
        if found > limit:
            raise InputError(
                f"It is past the limit of {limit:,} {unit} for the tables of one upload. "
                "Keep only the essays and grades, or split it and use the parts one at a time."
            )


class Extent:
    """A running count of rows that refuses the first one past a limit."""

    def __init__(self) -> None:
        self.rows = self.cells = self.characters = 0

    def add(self, rows: Iterable[Sequence[str]]) -> None:
        for row in rows:
            if characters := sum(map(len, row)):
                self.rows += 1
                self.cells += len(row)
                self.characters += characters
                check_extent(self.rows, self.cells, self.characters)
