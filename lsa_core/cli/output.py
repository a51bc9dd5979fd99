"""Results go to standard output or a file, and everything else to standard error."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsa_core.errors import InputError
from lsa_core.files.tables.spreadsheets import Cell, csv_text, xlsx_bytes

if TYPE_CHECKING:
    from lsa_core.scale import Scale

LONGEST_WORKBOOK_CELL = 32_767


def add_table_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=table_path,
        metavar="FILE",
        help="a .csv or .xlsx file, in place of standard output",
    )


def table_path(given: str) -> Path:
    if Path(given).suffix.lower() in (".tsv", ".xls", ".ods", ".json"):
        raise argparse.ArgumentTypeError("a table is written as .csv or as .xlsx")
    return Path(given)


def check_destination(path: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse before the work, and not after it."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} cannot be written. Name a file in a folder that exists.")
    if path.exists() and any(given and given.exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path} is one of the inputs. Choose another name for the result.")


def mark_cell(mark: float, scale: "Scale") -> Cell:
    return scale.label(mark) if scale.labels else mark


def write_table(rows: Sequence[Sequence[Cell]], path: Path | None) -> None:
    if path is None:
        sys.stdout.buffer.write(csv_text(rows).encode())
    elif path.suffix.lower() == ".xlsx":
        if any(len(str(cell)) > LONGEST_WORKBOOK_CELL for row in rows for cell in row):
            raise InputError(
                f"A workbook would cut off text past {LONGEST_WORKBOOK_CELL:,} characters. "
                "Write a .csv file instead."
            )
        path.write_bytes(xlsx_bytes(rows))
    else:
        path.write_bytes(csv_text(rows).encode())


def tell(lines: Iterable[object]) -> None:
    for line in lines:
        print(line, file=sys.stderr)
