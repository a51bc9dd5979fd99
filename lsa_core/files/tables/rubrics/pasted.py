"""The tables in what was pasted: HTML from a word processor, Markdown, or separated values."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from lxml.html import HtmlElement

from lsa_core.errors import InputError
from lsa_core.files.documents import html, markdown
from lsa_core.files.documents.paragraphs import printable
from lsa_core.files.sandbox import Sandbox
from lsa_core.files.tables.grids import DELIMITERS, parse_grids

Rows = list[list[str]]

# Word wraps each cell in about a thousand characters of styles.
MOST_CHARACTERS = 1_000_000
MOST_ROWS = 200
MOST_COLUMNS = 60

_HTML = re.compile(r"<table[\s>]", re.IGNORECASE)
_MARKDOWN_RULE = re.compile(r"^[ |:]*-[-: ]*\|[-:| ]*$", re.MULTILINE)
_UNSEEN = (
    "//style | //script | //*[@hidden] | //*[contains(@class, 'screenreader-only')]"
    " | //*[contains(translate(@style, ' ', ''), 'display:none')]"
)


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"That is past the limit of {MOST_CHARACTERS:,} characters. Copy the table alone."
        )


def tables_in(text: str) -> list[Rows]:
    """Each is a rectangle of tidy text, with no empty row or column."""
    text = re.sub(r"\r\n?", "\n", text)
    data = BOM_UTF8 + text.encode(errors="replace")
    if _HTML.search(text):
        tables = _html_tables(data)
    elif _MARKDOWN_RULE.search(text):
        tables = _html_tables(markdown.as_html(data))
    else:
        tables = [_separated(text)] if text.strip() else []
    return [tidy for table in tables if (tidy := rectangle(_tidied(table)))]


def rectangle(rows: Rows) -> Rows:
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    return [[row[at] if at < len(row) else "" for at in used] for row in rows if any(row)]


def _tidied(rows: Rows) -> Rows:
    filled = [row for row in rows if any(map(str.strip, row))]
    _check_size(len(filled), max((sum(map(bool, row)) for row in filled), default=0))
    return [list(map(_tidy, row)) for row in filled]


def _tidy(cell: str) -> str:
    lines = (" ".join(line.split()) for line in printable(cell).splitlines())
    return "\n".join(filter(None, lines))


def _check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"That table has more than {MOST_ROWS} rows or {MOST_COLUMNS} columns, which is too "
            "large for a rubric. Copy the rubric alone."
        )


def _separated(text: str) -> Rows:
    """Descriptions are full of commas, so the mark whose rows are most alike in width wins."""

    def split(mark: str) -> Rows:
        lines = text if text.lstrip('"').startswith("sep=") else f"sep={mark}\n{text}"
        with Sandbox() as sandbox:
            return parse_grids("", BOM_UTF8 + lines.encode(errors="replace"), sandbox)[0].rows

    def regularity(rows: Rows) -> tuple[float, int]:
        widths = Counter(len(row) for row in rows if any(row))
        shares = ((count / widths.total(), width) for width, count in widths.items() if width > 1)
        return max(shares, default=(0, 0))

    if text.count("\t") > 1:
        return split("\t")
    readings = []
    for mark in DELIMITERS:
        with suppress(InputError):
            readings.append(split(mark))
    best = max(readings, key=regularity, default=[])
    # If the commonest mark fails, its refusal says why.
    return best if any(regularity(best)) else split(max(DELIMITERS, key=text.count))


def _html_tables(data: bytes) -> list[Rows]:
    root = html.page(data)
    for unseen in root.xpath(_UNSEEN):
        if unseen.getparent() is not None:
            unseen.drop_tree()
    for element in root.iter("*"):
        element.text, element.tail = (
            (part or "").replace("\n", " ") for part in (element.text, element.tail)
        )
        if element.tag in ("br", "p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6"):
            element.text, element.tail = f"\n{element.text}", f"\n{element.tail}"
    return [_html_rows(table) for table in root.xpath("//table[not(ancestor::table)]")]


def _html_rows(table: HtmlElement) -> Rows:
    """A merged cell's text goes in its first place, and the others stay empty."""
    rows: Rows = []
    taken_until: dict[int, int] = {}
    for number, line in enumerate(table.xpath("./tr | ./*/tr")):
        row: list[str] = []
        for cell in _innermost_cells(line):
            while taken_until.get(len(row), 0) > number:
                row.append("")
            width = min(_span(cell, "colspan"), MOST_COLUMNS)
            for column in range(len(row), len(row) + width):
                taken_until[column] = number + _span(cell, "rowspan")
            row += [cell.text_content(), *[""] * (width - 1)]
            _check_size(0, len(row) // 2)
        rows.append(row)
    return rows


def _innermost_cells(line: HtmlElement) -> Iterator[HtmlElement]:
    """Canvas keeps a criterion's levels in a table of their own, inside one cell."""
    return (cell for cell in line.iter("td", "th") if cell.find(".//table") is None)


def _span(cell: HtmlElement, name: str) -> int:
    given = re.fullmatch(r"[1-9]\d{0,3}", cell.get(name, "").strip())
    return int(given[0]) if given else 1
