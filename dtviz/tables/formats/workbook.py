"""A sheet of an xlsx, xls or ods workbook -> a grid of cells."""

import datetime
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dtviz.i18n import msg
from dtviz.tables import limits
from dtviz.tables.formats.workbook_size import measure
from dtviz.tables.notes import Note, TableError
from dtviz.tables.values.cells import Cells, Grid, date_text, number_text, texts_of
from dtviz.watching import check_in

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PANIC = "PanicException"  # a class that cannot be imported
_DAY = datetime.timedelta(days=1)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the library's Rust code is not an Exception, and nor is an interruption.
        if isinstance(error, TableError) or not (isinstance(error, Exception) or type(error).__name__ == _PANIC):
            raise
        fault = msg("The file cannot be opened as a workbook. It may be damaged, or protected by a password.")
        raise TableError(fault) from error


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _unless_damaged():
            kind, self._extents = measure(data) if data.startswith(ZIP) else ("xls", {})
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._has_merges = kind != "ods"  # the library refuses to look for them there
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def choose(self, sheet: str | int | None, notes: list[Note]) -> str:
        """The sheet asked for, or else the visible one with the most filled cells."""
        if not self.sheets:
            raise TableError(msg("The file is empty."))
        if sheet is None:
            filled = {name: self._filled(name) for name in self._visible or self.sheets}
            best = max(filled, key=filled.__getitem__)
            if len(self.sheets) > 1:
                rival = sum(2 * count > filled[best] for count in filled.values()) > 1
                message = msg("The sheet “{name}” was opened, as the one with the most filled cells.", name=best)
                notes.append(Note(message, "sheet", warning=rival))
            return best
        if isinstance(sheet, str) and sheet in self.sheets:
            return sheet
        if not isinstance(sheet, str) and sheet < len(self.sheets):
            return self.sheets[sheet]
        fault = msg("The workbook has no sheet “{name}”. It has {sheets}.", name=str(sheet), sheets=self.sheets)
        raise TableError(fault, "sheet")

    def _filled(self, name: str) -> int:
        if self._extents:
            return self._extents[name].filled if name in self._extents else 0
        with _unless_damaged():
            rows = self._book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            return sum(len(row) - row.count("") for row in rows)

    def grid(self, name: str, notes: list[Note]) -> Grid:
        with _unless_damaged():
            if self._extents:
                self._extents[name].check()
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            limits.check_shape(sheet.height, sheet.width, limits.MARGIN_ROWS)
            rows = sheet.to_python()
            if not rows or sheet.start is None:
                raise TableError(msg("The sheet “{name}” is empty.", name=name), "sheet")
            if self._has_merges:
                _fill_merged(sheet, rows, notes)
        return Grid([_cells(column) for column in zip(*rows, strict=True)], sheet.start[0] + 1)


def _fill_merged(sheet: CalamineSheet, rows: list[list], notes: list[Note]) -> None:
    """A value merged down a column belongs to each of its rows. One merged across is a title or a heading."""
    (top, left), spread = sheet.start or (0, 0), 0
    for (first, column), (last, last_column) in sheet.merged_cell_ranges:
        if column == last_column and top <= first < last < top + len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
            spread += last - first
            limits.check_shape(spread // len(rows[0]), len(rows[0]))
    if spread:
        notes.append(Note(msg("The value of a merged cell was given to each of its rows.")))


def _cells(column: Sequence[object]) -> Cells:
    check_in()
    cells = Cells.of(texts_of([value if type(value) is str else _spell(value) for value in column]))
    stored = np.zeros(len(cells.texts), bool)
    stored[cells.codes[[type(value) in (int, float) for value in column]]] = True
    return replace(cells, stored=stored)


def _spell(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return date_text(value)
    if isinstance(value, datetime.timedelta):  # with its days, or a short one would pass for a time of day
        return f"{value.days} days {(datetime.datetime.min + value % _DAY).time()}"
    return str(value)
