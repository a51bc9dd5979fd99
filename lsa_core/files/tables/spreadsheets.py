"""Writing tables that a spreadsheet opens with every text still text."""

import csv
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO

Cell = str | float | None

# What makes a spreadsheet read a cell as a formula, in plain and full-width forms.
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    output = StringIO()
    csv.writer(output).writerows(map(_csv_cell, row) for row in rows)
    return output.getvalue()


def xlsx_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """A workbook of one sheet, whose first row is its header."""
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif cell is not None:
                    sheet.write_number(row, column, cell)
        sheet.autofit(max_width=300)
    return output.getvalue()


def _csv_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.12g}"
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
