"""A table file as rows of text, exactly as it was saved."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice
from typing import Any, TextIO

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.files import refusals
from lsa_core.files.decoding import encoding_of
from lsa_core.files.documents.reading import (
    COMPOUND_SIGNATURE,
    ZIP_SIGNATURE,
    check_not_encrypted,
    naming,
    suffix_of,
)
from lsa_core.files.sandbox import WORKBOOK_CAP, Sandbox
from lsa_core.files.tables.extent import Extent
from lsa_core.files.tables.headers import find_header, known_headers

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
# Where they fit equally well, the one least likely to be part of an essay wins.
DELIMITERS = "\t;|,"
SAMPLE_CHARACTERS = 500_000
SAMPLE_ROWS = 100
# With the empty ones, which is more than a spreadsheet has.
MOST_LINES = 2_000_000
LONGEST_ROW = 4_000_000

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?(?:\r\n?|\n)', re.IGNORECASE)

# The default refuses a cell of more than about 20,000 words.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))


@dataclass(frozen=True)
class TextLayout:
    """Enough to write the table back as it came: `bom + (preamble + rows).encode(encoding)`."""

    encoding: str
    bom: bytes
    delimiter: str
    line_end: str
    quote_all: bool
    preamble: str


@dataclass(frozen=True)
class Grid:
    """`rows[i]` is row i + 1 in a spreadsheet. A workbook's sheet has a name and no layout."""

    rows: list[list[str]]
    sheet: str = ""
    layout: TextLayout | None = None


def read_grids(name: str, data: bytes) -> list[Grid]:
    """Read one file, with a grid for each visible sheet. A refusal starts with its name."""
    with naming(name), Sandbox() as sandbox:
        return parse_grids(name, data, sandbox)


def parse_grids(name: str, data: bytes, sandbox: Sandbox) -> list[Grid]:
    refusals.check_size(len(data), limits.TABLE_BYTES)
    check_not_encrypted(data)
    if suffix_of(name) in refusals.BY_SUFFIX:
        raise InputError(refusals.BY_SUFFIX[suffix_of(name)])
    # Blackboard, among others, calls its tab-separated text ".xls".
    if data.startswith((ZIP_SIGNATURE, COMPOUND_SIGNATURE)):
        grids = [
            Grid(rows, sheet)
            for sheet, rows in sandbox.parse("tables.workbook", data, WORKBOOK_CAP)
        ]
    else:
        grids = [_text_grid(data)]
    grids = [grid for grid in grids if any(cell.strip() for row in grid.rows for cell in row)]
    if not grids:
        raise InputError(refusals.EMPTY)
    return grids


def _text_grid(data: bytes) -> Grid:
    bom = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding = _MARKS.get(bom) or (
        "utf-8" if data.isascii() and 0 not in data else encoding_of(data)
    )
    try:
        return _parsed(data, bom, encoding)
    except UnicodeDecodeError:
        raise InputError(refusals.DAMAGED_CHARACTERS) from None


def _parsed(data: bytes, bom: bytes, encoding: str) -> Grid:
    def text(after: str = "") -> TextIO:
        """Decoded as it is read: as one string, it could take four times the file's size."""
        stream = BytesIO(data)
        stream.seek(len(bom))
        decoded = TextIOWrapper(stream, encoding, newline="")
        decoded.read(len(after))
        return decoded

    sample = text().read(SAMPLE_CHARACTERS)
    if re.match(r"\s*<(?:!doctype|html|table|\?xml)", sample, re.IGNORECASE):
        raise InputError("This is a web page. Open it in a spreadsheet and save it as XLSX or CSV.")
    declared = _SEPARATOR_LINE.match(sample)
    preamble = declared[0] if declared else ""
    sample = sample[len(preamble) :]
    delimiter = declared[1] if declared else max(DELIMITERS, key=lambda mark: _fit(sample, mark))
    first_line, line_end = re.findall(r"([^\r\n]*)(\r\n?|\n|$)", sample[:10_000])[0]
    quote_all = re.fullmatch(rf'(?:"(?:[^"]|"")*"{re.escape(delimiter)}?)+', first_line) is not None
    layout = TextLayout(encoding, bom, delimiter, line_end or "\r\n", quote_all, preamble)
    return Grid(_rows(partial(text, preamble), sample, delimiter), layout=layout)


def _sample_rows(sample: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(StringIO(sample, newline=""), delimiter=delimiter)
    return list(islice((row for row in rows if any(map(str.strip, row))), SAMPLE_ROWS))


def _fit(sample: str, delimiter: str) -> tuple[int, bool, float]:
    """Essays are full of commas and semicolons, so a header that makes sense counts first."""
    rows = _sample_rows(sample, delimiter)
    if not rows:
        return 0, False, 0
    header = rows[find_header(rows) or 0]
    widths = Counter(map(len, rows))
    share = widths[len(header)] / len(rows)
    return known_headers(header), len(header) > 1 and share > 0.5, share


def _rows(text: Callable[[], TextIO], sample: str, delimiter: str) -> list[list[str]]:
    top = _sample_rows(sample, delimiter)
    header = top[find_header(top) or 0] if top else []
    # Typed by hand as `id, essay`, where a quoted cell starts after the space.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    rows: list[list[str]] = []
    try:
        # Strict, or a quotation mark left open would swallow the rows after it.
        _read_into(rows, text(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    except csv.Error:
        whole_rows = len(rows)
        # Tab-separated text is often written with no quoting at all.
        if delimiter == "\t":
            rows.clear()
            _read_into(rows, text(), delimiter=delimiter, quoting=csv.QUOTE_NONE)
            widths = {len(row) for row in rows[max(whole_rows - 1, 0) :] if row}
            if widths == {len(header)} and header in rows:
                return rows
        raise InputError(
            f"Row {whole_rows + 1} has a quotation mark that is not closed, or the file is cut "
            "short. Correct that row in a spreadsheet and save it again."
        ) from None
    return rows


def _read_into(rows: list[list[str]], text: TextIO, **dialect: Any) -> None:
    extent, length = Extent(), 0

    def lines() -> Iterator[str]:
        nonlocal length
        while line := text.readline(LONGEST_ROW + 1):
            length += len(line)
            if length > LONGEST_ROW:
                raise InputError(
                    f"Row {len(rows) + 1} is longer than the limit of {LONGEST_ROW:,} characters. "
                    "Shorten it, or close a quotation mark that is left open in it."
                )
            yield line

    empty: dict[int, list[str]] = {}
    for row in csv.reader(lines(), **dialect):
        length = 0
        if len(rows) == MOST_LINES:
            raise InputError(
                f"It is past the limit of {MOST_LINES:,} lines. Delete the empty ones."
            )
        extent.add([row])
        # Empty rows of one width are all the same list.
        rows.append(row if any(row) else empty.setdefault(len(row), row))
