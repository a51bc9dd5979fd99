"""The texts that a subcommand is given: documents, folders, archives and tables."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.cli.output import tell
from lsa_core.cli.reading import listed
from lsa_core.errors import InputError

if TYPE_CHECKING:
    from lsa_core.applications.outline import Documents, Passage
    from lsa_core.files.tables.table import Table

HELP = "documents, folders, ZIPs, or tables with a text in each row"


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=HELP)


def read_passages(paths: Sequence[Path]) -> list["Passage"]:
    from lsa_core.applications.outline import document_passages

    return document_passages(read_documents(paths))


def read_documents(paths: Sequence[Path]) -> "Documents":
    """A title and a text for each document, and for each row of a table."""
    from lsa_core.files.tables.grids import SUFFIXES
    from lsa_core.files.uploads.paths import files_in, read_domain_texts

    files = [file for path in paths for file in files_in(path).values()]
    tables = [file for file in files if file.suffix.lower() in SUFFIXES]
    others = [file for file in files if file.suffix.lower() not in SUFFIXES]
    documents, problems = read_domain_texts(others) if others else ([], [])
    for file in tables:
        documents += _row_texts(read_table(file))
    if not documents:
        raise InputError(
            listed(f"No text could be read in {', '.join(map(str, paths))}.", problems)
        )
    if problems:
        tell([listed("Left out:", problems)])
    return documents


def read_table(path: Path) -> "Table":
    """The file's fullest sheet."""
    from lsa_core.files.tables.grids import read_grids
    from lsa_core.files.tables.table import Table

    tables = [Table.of(path.name, grid) for grid in read_grids(path.name, path.read_bytes())]
    table = max(tables, key=lambda table: len(table.rows))
    if not table.rows:
        raise InputError(f"{path.name} has a header, but no rows below it.")
    return table


def _row_texts(table: "Table") -> list[tuple[str, str]]:
    from lsa_core.files.tables.headers import column_named

    text = column_named(table.header, "text")
    if text is None:
        sizes = [sum(map(len, column)) for column in zip(*table.rows, strict=True)]
        text = sizes.index(max(sizes))
    named = (column_named(table.header, name) for name in ("title", "id", "name"))
    titles = [column for column in named if column not in (None, text)]
    return [
        (next((row[i] for i in titles if i is not None and row[i]), table.place(number)), row[text])
        for row, number in zip(table.rows, table.numbers, strict=True)
        if row[text]
    ]
