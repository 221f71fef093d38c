"""Tables for download, in which text never runs as a formula."""

from __future__ import annotations

import csv
import io

import pandas as pd
import xlsxwriter

from dtviz.i18n import msg
from dtviz.schema import kind_of, spell
from dtviz.tables.escaping import escaped
from dtviz.tables.notes import TableError

SHEET_ROWS, SHEET_COLUMNS, SHEET_TEXT = 1_048_576, 16_384, 32_767  # what a sheet can hold


def _escaped(value: object) -> str:
    return escaped(spell(value))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8, with the mark that Excel needs to show accents."""
    safe = pd.DataFrame(
        {
            position: column.map(_escaped, na_action="ignore") if kind_of(column) == "nominal" else column
            for position, (_, column) in enumerate(frame.reset_index(drop=True).items())
        }
    )
    header = [_escaped(name) for name in frame.columns]
    # Where a spreadsheet splits at semicolons or tabs, an unquoted cell that holds one could start a formula.
    texts = [
        pd.Series(header),
        *(column.dropna().drop_duplicates() for _, column in safe.select_dtypes(exclude="number").items()),
    ]
    risky = any(column.astype(str).str.contains("[;\t|]").any() for column in texts)
    quoting = csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL
    return safe.to_csv(index=False, header=header, lineterminator="\r\n", quoting=quoting).encode("utf-8-sig")  # type: ignore[call-overload]


def to_xlsx(frame: pd.DataFrame) -> bytes:
    if len(frame) >= SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS:
        raise TableError(msg("The table is too large for a sheet. Download it as CSV."))
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for position, (name, column) in enumerate(frame.reset_index(drop=True).items()):
            sheet.write_string(0, position, _fitting(name), bold)
            sheet.set_column(position, position, min(max(len(str(name)) + 2, 12), 40))
            _write_column(book, sheet, position, column.dropna())
    return file.getvalue()


def _write_column(
    book: xlsxwriter.Workbook, sheet: xlsxwriter.worksheet.Worksheet, position: int, column: pd.Series
) -> None:
    kind, style = kind_of(column), None
    if kind == "date":
        column = pd.to_datetime(column)
        timed = (column != column.dt.normalize()).any()
        style = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"})
        sheet.set_column(position, position, 20 if timed else 12)
    for row, value in zip((column.index + 1).tolist(), column.tolist(), strict=True):
        if kind == "date" and value.year > 1900:
            sheet.write_datetime(row, position, value, style)
        elif (
            kind == "numeric"
            and isinstance(value, int | float)
            and abs(value) < float("inf")
            and float(f"{value:.16g}") == value
        ):
            sheet.write_number(row, position, value)
        else:  # text, and the dates and numbers that a sheet would not hold exactly
            sheet.write_string(row, position, _fitting(value))


def _fitting(value: object) -> str:
    text = spell(value)
    if len(text) > SHEET_TEXT:
        raise TableError(msg("A cell is too long for a sheet. Download the table as CSV."))
    return text
