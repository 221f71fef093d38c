"""A window of the table, open for editing.

Streamlit's editor reports all that was done since it was drawn, and loses its cursor and scrolling when it is given
new data. So it keeps the rows that it was drawn with, and each report is compared with the last to give one `Change`.
"""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from dtviz.i18n import InputError
from dtviz.schema import kind_of
from dtviz.tables.editing.edits import Cell, Change
from dtviz.tables.values.typed import plain_text, shown_texts
from dtviz.ui.data import changes
from dtviz.ui.state.session import session
from dtviz.ui.state.study import Study
from dtviz.ui.state.words import language, t

ROW_HEIGHT, WIDEST = 28, 160  # pixels
LONG_TEXT, SAMPLED = 26, 200  # characters, in any of so many first rows
NUMBER = "number"  # the column of row numbers; the others are known by position, since any name may occur
Report = dict[str, Any]
Typed = dict[tuple[int, str], str | None]


@dataclass
class Window:
    """What an editor was drawn with, and what it has reported since."""

    texts: pd.DataFrame
    first: int  # the table's row at the top
    rows: int  # in the whole table, when it was drawn
    seen: Report = field(default_factory=lambda: {"edited_rows": {}, "added_rows": [], "deleted_rows": []})

    @property
    def rows_now(self) -> int:
        return self.rows + len(self.seen["added_rows"])

    def news(self, report: Report) -> tuple[Typed, int, tuple[int, ...]]:
        """The cells typed, the number of rows added and the rows removed since the last report."""
        removed = [self.first + int(row) for row in report["deleted_rows"]]
        were, are = self.seen["added_rows"], report["added_rows"]
        if len(are) < len(were):  # a new row that is removed just drops out of the list
            removed += [self.rows + position for position in _dropped(were, are)]
        if removed:
            return {}, 0, tuple(sorted(removed))
        before, now = self._typed(self.seen), self._typed(report)
        texts = {place: now.get(place, self._drawn(*place)) for place in before | now}
        typed = {place: text for place, text in texts.items() if text != before.get(place, self._drawn(*place))}
        return typed, len(are) - len(were), ()

    def _typed(self, report: Report) -> Typed:
        rows = {self.first + int(row): cells for row, cells in report["edited_rows"].items()}
        rows |= dict(enumerate(report["added_rows"], self.rows))
        return {
            (row, column): text or None
            for row, cells in rows.items()
            for column, text in cells.items()
            if column != NUMBER and column in self.texts
        }

    def _drawn(self, row: int, column: str) -> str | None:
        text = self.texts[column].iloc[row - self.first] if row < self.rows else None
        return None if pd.isna(text) else text


def _dropped(were: list[Any], are: list[Any]) -> list[int]:
    dropped, kept = [], 0
    for position, row in enumerate(were):
        if kept < len(are) and are[kept] == row:
            kept += 1
        else:
            dropped.append(position)
    return dropped


@dataclass
class _Editor:
    version: int
    window: Window
    view: tuple[object, ...]  # what it was drawn for
    edits: tuple[object, ...] | None  # those that it shows; None if it must be drawn again

    @property
    def key(self) -> str:
        return f"data-grid-{self.version}"


def as_texts(table: pd.DataFrame, rows: range, columns: range) -> pd.DataFrame:
    part = table.iloc[rows.start : rows.stop]
    texts = {f"c{place}": shown_texts(part.iloc[:, place], changes.decimal_mark()) for place in columns}
    return pd.DataFrame({NUMBER: [str(row + 1) for row in rows], **texts}, dtype="str")


def column_config(table: pd.DataFrame, columns: range) -> dict[str, Any]:
    digits = 24 + 9 * len(str(len(table)))
    config = {NUMBER: st.column_config.TextColumn("#", width=digits, disabled=True, pinned=True, alignment="right")}
    for place in columns:
        column = table.iloc[:, place]
        numeric = kind_of(column) in ("numeric", "duration")
        # Left to fit its text, a column of names would push the others out of sight.
        long = not numeric and any(len(str(value)) > LONG_TEXT for value in column.array[:SAMPLED].unique())
        config[f"c{place}"] = st.column_config.TextColumn(
            table.columns[place], width=WIDEST if long else None, alignment="right" if numeric else None
        )
    return config


def preview(table: pd.DataFrame, rows: int = 100, columns: int = 40) -> None:
    """The top of a table, to look at only."""
    down, across = range(min(rows, len(table))), range(min(columns, table.shape[1]))
    st.dataframe(
        as_texts(table, down, across),
        column_config=column_config(table, across),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=min(len(down), 16) * ROW_HEIGHT + 38,
        placeholder="",
    )


def grid(study: Study, rows: range, columns: range) -> None:
    workspace, table = study.workspace, study.table
    view = workspace.table_source.digest, workspace.source.sample, workspace.reading, rows.start, columns, language()
    editor: _Editor | None = st.session_state.get("data_editor")
    if not editor or editor.key not in st.session_state or (editor.view, editor.edits) != (view, workspace.edits):
        window = Window(as_texts(table, rows, columns), rows.start, len(table))
        editor = _Editor(editor.version + 1 if editor else 0, window, view, workspace.edits)
        st.session_state["data_editor"] = editor
    window = editor.window
    st.data_editor(
        window.texts,
        key=editor.key,
        on_change=_edited,
        args=(editor, study),
        # New rows go to the table's end, so only the last window takes them.
        num_rows="dynamic" if window.first + len(window.texts) == window.rows else "delete",
        column_config=column_config(table, columns),
        hide_index=True,
        row_height=ROW_HEIGHT,
        height="stretch",
        placeholder="",
        alt=t("The table's rows, which can be edited"),
    )


def _edited(editor: _Editor, study: Study) -> None:
    state, window, report = session(), editor.window, st.session_state[editor.key]
    if editor.edits != state.workspace.edits:  # a late report, whose rows may have moved
        return
    typed, added, removed = window.news(report)
    editor.edits = None
    try:
        cells = tuple(
            cell_of(study, row, study.table.columns[int(key[1:])], text) for (row, key), text in typed.items()
        )
    except InputError as error:
        changes.refuse(error)
        return
    changes.edit(Change(cells, added, removed), window.rows_now)
    window.seen = deepcopy(dict(report))
    if not removed:  # else the rows below have new numbers
        editor.edits = state.workspace.edits


def cell_of(study: Study, row: int, name: str, typed: str | None) -> Cell:
    return Cell(row, name, plain_text(study.table[name], typed, changes.decimal_mark()))
