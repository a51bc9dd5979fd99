"""Read every upload once. What is made of the contents can then be changed at no cost."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any, Self

from lsa_core import limits
from lsa_core.errors import InputError
from lsa_core.files import refusals
from lsa_core.files.documents.paragraphs import Document, printable
from lsa_core.files.documents.reading import parse_document, parse_essay, suffix_of
from lsa_core.files.found import Problem
from lsa_core.files.sandbox import Sandbox
from lsa_core.files.tables import grids
from lsa_core.files.tables.columns import guess_columns
from lsa_core.files.tables.extent import Extent, check_extent
from lsa_core.files.tables.headers import ColumnRole, known_headers
from lsa_core.files.tables.table import Table
from lsa_core.files.uploads import platforms
from lsa_core.files.uploads.archives import LazyFile, unpack
from lsa_core.files.uploads.platforms import Origin
from lsa_core.progress import Progress, silent
from lsa_core.text.size import check_essay_length

MOST_OVERRUNS = 5
_MARKUP = re.compile(r"\s*<(?:p|div|h\d)[ >].*</(?:p|div|[ou]l)>\s*\Z", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    """One document, with its text or the reason why it has none."""

    name: str
    text: str = ""
    failure: str = ""
    origin: Origin | None = None
    # As in `EssayFile`.
    unread: str = ""
    file_digest: str = ""


@dataclass
class Contents:
    """Plain data, which can be stored as JSON."""

    tables: list[Table] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        pieces = [
            Piece(**piece | {"origin": piece["origin"] and Origin(**piece["origin"])})
            for piece in fields["pieces"]
        ]
        return cls([Table(**table) for table in fields["tables"]], pieces)


def read_contents(sources: Sequence[LazyFile], progress: Progress = silent) -> Contents:
    # Listing first refuses an archive past a limit before anything is read.
    names = [source.name for source in unpack(sources)]
    origins, contents = platforms.origins(names), Contents()
    extent = Extent()
    with Sandbox() as sandbox:
        for source in _in_turn(sources, len(names), sandbox, progress):
            origin = origins.get(source.name)
            try:
                if origin is None and _is_table(source):
                    contents.tables += _tables(source, sandbox, extent)
                else:
                    contents.pieces.append(_piece(source, origin, sandbox))
            except InputError as refusal:
                contents.pieces.append(Piece(source.name, failure=str(refusal), origin=origin))
    contents.pieces = _with_receipts(contents.pieces)
    return contents


def read_titled_texts(
    sources: Sequence[LazyFile], progress: Progress = silent
) -> tuple[list[tuple[str, str]], list[Problem]]:
    """Domain texts, each titled after its file and with its headings marked."""
    texts, problems, limit = [], [], limits.DOMAIN_TEXT_BYTES
    with Sandbox() as sandbox:
        for source in _in_turn(sources, sum(1 for _ in unpack(sources)), sandbox, progress):
            try:
                document = parse_document(source.name, source.read(limit), sandbox, limit)
                texts.append((PurePosixPath(source.name).stem, document.outlined))
            except InputError as refusal:
                problems.append(Problem(source.name, str(refusal)))
    return texts, problems


def _in_turn(
    sources: Sequence[LazyFile], count: int, sandbox: Sandbox, progress: Progress
) -> Iterator[LazyFile]:
    for done, source in enumerate(unpack(sources)):
        if sandbox.overruns >= MOST_OVERRUNS:
            raise InputError(
                f"Reading stopped at {source.name}, after {MOST_OVERRUNS} files that each took "
                "too much time or memory. Upload the files in smaller groups to find them."
            )
        progress("Reading the files", done / count)
        yield source


def _is_table(source: LazyFile) -> bool:
    if suffix_of(source.name) != ".txt":
        return suffix_of(source.name) in grids.SUFFIXES
    # Excel's "Unicode Text" is a table with tabs, in a .txt file.
    start = source.read(limits.TABLE_BYTES)[:2000].replace(b"\0", b"").decode("ascii", "ignore")
    rows = [line.split("\t") for line in start.splitlines()[:5]]
    header = max(rows, key=known_headers, default=[])
    # An essay's name block has names and classes too, but no essay or grade.
    roles = guess_columns(header, []).columns
    return (
        len(roles) > 1
        and bool(roles.keys() & {ColumnRole.ESSAY, ColumnRole.GRADE})
        and 2 * len(roles) >= len(header)
    )


def _tables(source: LazyFile, sandbox: Sandbox, extent: Extent) -> list[Table]:
    refusals.check_size(source.size, limits.TABLE_BYTES)
    # Asked first, so that two tables that each fit alone are not both held in memory.
    check_extent(extent.rows, extent.cells, extent.characters + source.size)
    sheets = grids.parse_grids(source.name, source.read(limits.TABLE_BYTES), sandbox)
    for row in (row for grid in sheets for row in grid.rows if any(row)):
        row[:] = map(printable, row)
    tables = [
        Table.of(f"{source.name}, sheet {grid.sheet}" if len(sheets) > 1 else source.name, grid)
        for grid in sheets
    ]
    extent.add(row for table in tables for row in table.rows)
    # Platforms export what students typed as HTML.
    for row in (row for table in tables for row in [table.header, *table.rows]):
        row[:] = [_typed(cell, "html", sandbox) if _MARKUP.match(cell) else cell for cell in row]
    return tables


def _piece(source: LazyFile, origin: Origin | None, sandbox: Sandbox) -> Piece:
    if origin and origin.page == "link":
        raise InputError(refusals.LINK_ONLY)
    essay = parse_essay(source.name, source.read(limits.ESSAY_BYTES), sandbox)
    text = essay.text
    if origin and origin.page == "text":
        origin, text = platforms.canvas_text(origin, Document(essay.text, essay.outlined))
    elif origin and origin.page == "receipt":
        origin, typed = platforms.blackboard_receipt(origin, text)
        text = _typed(typed, "html" if typed.startswith("<") else "txt", sandbox)
    check_essay_length(text)
    # A platform writes its own pages anew for each download, with the grade given since.
    digest = "" if origin and origin.page else essay.digest
    return Piece(source.name, text, origin=origin, unread=essay.unread, file_digest=digest)


def _typed(text: str, suffix: str, sandbox: Sandbox) -> str:
    """What a student typed into a platform, or nothing if it shows no text."""
    data = BOM_UTF8 + text.encode(errors="replace")
    try:
        return parse_document(f"typed.{suffix}", data, sandbox, limits.ESSAY_BYTES).text
    except InputError:
        if sandbox.overruns >= MOST_OVERRUNS:
            raise
        return ""


def _with_receipts(pieces: list[Piece]) -> list[Piece]:
    """Blackboard's files take their student from the receipt that their names start with."""
    receipts = {
        (piece.origin.attempt, piece.name.partition("_attempt_")[0]): piece.origin
        for piece in pieces
        if piece.origin and piece.origin.page == "receipt"
    }
    return [
        replace(piece, origin=replace(receipt, page=piece.origin.page))
        if piece.origin
        and (receipt := receipts.get((piece.origin.attempt, piece.name.partition("_attempt_")[0])))
        else piece
        for piece in pieces
    ]
