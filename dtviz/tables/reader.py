"""A file's bytes -> a typed table, with notes on what was assumed."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from dtviz.i18n import msg
from dtviz.schema import Attribute, Schema, kind_of
from dtviz.tables import limits
from dtviz.tables.cells import Grid
from dtviz.tables.columns import Column, agreed
from dtviz.tables.delimited import decode, read_delimited
from dtviz.tables.layout import find_body
from dtviz.tables.notes import Note, TableError, TableWarning
from dtviz.tables.settings import Format, Reading, ReadSettings

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
_WORK_IT_OUT = ReadSettings()


def read_table(
    source: Source,
    *,
    like: object = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | int | None = None,
    decimal: str | None = None,
    missing: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Read delimited text, a workbook, ARFF or Parquet as columns of numbers, dates and categories.

    `source` is a path, bytes or an open file. Whatever is left as None is worked out from the content.

    like: a fitted model, whose columns get the kinds and spellings that it was trained on.
    sheet: a sheet's name, or its position from 0.
    encoding, separator: those of a text file.
    header: False for none, True for the table's first row, or the number of its line, counted from 1.
    decimal: "." or ",", for columns that can be read either way.
    missing: marks for a missing value, besides the usual ones.

    Raises `TableError` if there is no table to read. Each guess that may be wrong gives a `TableWarning`.
    """
    settings = ReadSettings(sheet, encoding, separator, header, decimal, missing)  # type: ignore[arg-type]
    content = _content(source)
    if isinstance(content, str):
        content, settings = content.encode(errors="replace"), replace(settings, encoding="utf-8")
    reading = read(content, settings, like)
    for note in reading.notes:
        if note.warning:
            warnings.warn(str(note.message), TableWarning, stacklevel=2)
    return reading.frame


def _content(source: Source) -> bytes | str:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and "\n" in source:
        raise TableError(msg("A string is taken as a path. To read the text itself, wrap it in io.StringIO."))
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return _content(file)
    if not hasattr(source, "read"):
        raise TypeError(f"source must be a path, bytes or an open file, not {type(source).__name__}")
    blocks: list[Any] = []
    size = 0
    try:
        while block := source.read(2**24):
            blocks.append(block)
            limits.check_bytes(size := size + len(block))
    except UnicodeError as error:
        raise TableError(msg("The file was opened in the wrong encoding. Open it in binary mode.")) from error
    return blocks[0][:0].join(blocks) if blocks else b""


def read(data: bytes, settings: ReadSettings = _WORK_IT_OUT, like: object = None) -> Reading:
    """The table in a file of any supported format, told from its content."""
    model = _attributes(like)
    limits.check_bytes(len(data))
    if not data:
        raise TableError(msg("The file is empty."))
    notes: list[Note] = []
    text, encoding = decode(data, settings.encoding)
    if encoding not in ("utf-8", "utf-16") and settings.encoding is None:
        message = msg("The text was read as {name}. If accents look wrong, choose another encoding.", name=encoding)
        notes.append(Note(message, "encoding"))
    grid, separator = read_delimited(text, settings.separator, notes)
    del text
    used = replace(settings, sheet=None, encoding=encoding, separator=separator)
    return _from_grid(grid, "text", used, model, notes)


def _attributes(like: object) -> tuple[Attribute, ...]:
    """A model's columns, with the target last."""
    if like is None:
        return ()
    schema = like if isinstance(like, Schema) else getattr(like, "schema_", None)
    if not isinstance(schema, Schema):
        raise TableError(msg("The argument “like” must be a model that has been fitted."))
    if schema.target in schema.names:
        return schema.attributes
    if any(isinstance(label, str | bool) for label in schema.classes):
        return (*schema.attributes, Attribute(schema.target, "nominal", schema.class_names))
    return (*schema.attributes, Attribute(schema.target, "numeric"))


def _from_grid(
    grid: Grid, format: Format, used: ReadSettings, model: Sequence[Attribute], notes: list[Note]
) -> Reading:
    body = find_body(grid, used, model, notes)
    grid.columns.clear()  # frees their memory
    limits.check_shape(len(body.lines), len(body.names))
    known = {attribute.name: attribute for attribute in model}
    columns = [
        Column(name, cells, body.lines, used, known.get(name))
        for name, cells in zip(body.names, body.columns, strict=True)
    ]
    return _typed(columns, format, replace(used, header=body.header), notes)


def _typed(columns: list[Column], format: Format, used: ReadSettings, notes: list[Note]) -> Reading:
    decimal = used.decimal or agreed(column.decimal for column in columns)
    day_first = agreed(column.day_first for column in columns) if used.day_first is None else used.day_first
    frame = pd.DataFrame({column.name: column.read(decimal, day_first) for column in columns}, copy=False)
    notes += [note for column in columns for note in column.notes]
    if day_first is None and any(note.setting == "day_first" for note in notes):
        day_first = True
    kinds = tuple((str(name), kind_of(column)) for name, column in frame.items())
    return Reading(frame, tuple(notes), replace(used, decimal=decimal or ".", day_first=day_first, kinds=kinds), format)
