"""XLSX, XLS and ODS workbooks, with each cell as the text that its sheet shows."""

import datetime
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lsa_core.errors import InputError
from lsa_core.files.documents.package import attributes, read_part
from lsa_core.files.refusals import ENCRYPTED
from lsa_core.files.tables.extent import Extent

# A sheet's name, a row, a column, and the number format there.
Formatted = tuple[str, int, int, str]

# Only two kinds of format change what a number means: 0.85 shown as 85%, and 7 shown as 007.
_TELLING_FORMAT = re.compile(r"00+|[0#.,]+ ?%")
_TELLING_STYLES = re.compile(rb'numFmtId="(?:9|10)"|formatCode="(?:00+|[^"]*%)"')


def read(data: bytes) -> list[tuple[str, list[list[str]]]]:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError:
        raise InputError(ENCRYPTED) from None
    formats = {
        (sheet, row, column): code
        for sheet, row, column, code in _number_formats(data)
        if _TELLING_FORMAT.fullmatch(code)
    }
    sheets, extent = [], Extent()
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            values: Any = book.get_sheet_by_name(sheet.name).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            rows = [
                [_shown(value, formats.get((sheet.name, r, c))) for c, value in enumerate(row)]
                for r, row in enumerate(values)
            ]
            extent.add(rows)
            sheets.append((sheet.name, [row if any(row) else [] for row in rows]))
    return sheets


def _shown(value: Any, number_format: str | None) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if number_format and number_format.endswith("%"):
        return f"{value * 100:.12g}%"
    return f"{value:.15g}".zfill(len(number_format or ""))


def _number_formats(data: bytes) -> Iterator[Formatted]:
    """Calamine is quick and forgiving, but does not give formats."""
    if not is_zipfile(BytesIO(data)):
        return _xls_formats(data)
    package = ZipFile(BytesIO(data))
    if "content.xml" in package.namelist():
        return _ods_formats(package)
    if "xl/styles.xml" in package.namelist() and _TELLING_STYLES.search(
        package.read("xl/styles.xml")
    ):
        return _xlsx_formats(data)
    return iter(())


def _xlsx_formats(data: bytes) -> Iterator[Formatted]:
    import openpyxl

    for sheet in openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if isinstance(cell.value, int | float):
                yield sheet.title, cell.row - 1, cell.column - 1, cell.number_format


def _xls_formats(data: bytes) -> Iterator[Formatted]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True)
    for sheet in book.sheets():
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    yield sheet.name, row, column, code


def _ods_formats(package: ZipFile) -> Iterator[Formatted]:
    for sheet in read_part(package, "content.xml").iter("{*}table"):
        name, top = attributes(sheet)["name"], 0
        for row in sheet.iter("{*}table-row"):
            rows, left = int(attributes(row).get("number-rows-repeated", 1)), 0
            for cell in row:
                values = attributes(cell)
                columns = int(values.get("number-columns-repeated", 1))
                kind, shown = values.get("value-type"), cell.findtext("{*}p") or ""
                if kind == "percentage" or (kind == "float" and re.fullmatch(r"0\d+", shown)):
                    code = "0%" if kind == "percentage" else "0" * len(shown)
                    for r in range(top, top + rows):
                        yield from ((name, r, c, code) for c in range(left, left + columns))
                left += columns
            top += rows
