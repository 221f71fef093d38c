"""Text with separators -> a grid of cells."""

import codecs
import io
import re
import string
from typing import Any

import chardet
import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from dtviz.i18n import msg
from dtviz.schema import Ints
from dtviz.tables import limits
from dtviz.tables.cells import HEAD_ROWS, Cells, Grid, Texts, each_column, tidy
from dtviz.tables.notes import Note, TableError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_SAMPLE = 65536
_BLOCK = 2**22
_NO_SEPARATOR = "\x1f"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"^(?:```|~~~)\w* *$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*---)[-|: ]+$", re.MULTILINE)
_OTHER_TEXT = {
    "JSON": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
    "HTML": r"(?i)\s*<(?:!doctype html|html|table|head|meta)[\s>]",
    "XML": r"\s*<\?xml",
    "RTF": r"\{\\rtf",
}


def not_a_table(kind: str) -> TableError:
    return TableError(msg("The file is not a table: its format is {kind}. Save the table as CSV or xlsx.", kind=kind))


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding."""
    if encoding is None:
        # The list is short because other code pages garble Western text; the strip keeps "BMI" from being a bitmap.
        found = chardet.detect(
            data.lstrip(string.ascii_letters.encode()),
            include_encodings=["utf-8", "utf-8-sig", "utf-16", "cp1252"],
            max_bytes=len(data),
        )
        encoding, mime_type = found["encoding"], found["mime_type"] or "text/plain"
        if encoding is None and mime_type not in ("application/octet-stream", "text/plain"):
            raise not_a_table(mime_type.partition("/")[2].removeprefix("x-").upper())
    if encoding is None:
        raise TableError(msg("The file is not a table, or its encoding is unusual. Choose the encoding."), "encoding")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        fault = msg("The file is not text in the encoding {name}. Choose another encoding.", name=encoding)
        raise TableError(fault, "encoding") from error
    if "\0" in text:
        fault = msg("The file holds NUL characters, so it is damaged or not in the encoding {name}.", name=encoding)
        raise TableError(fault, "encoding")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, codecs.lookup(encoding).name.removesuffix("-sig")


def read_delimited(text: str, separator: str | None, notes: list[Note]) -> tuple[Grid, str]:
    """The cells, and the separator used."""
    for kind, pattern in _OTHER_TEXT.items():
        if re.match(pattern, text[:_SAMPLE]):
            raise not_a_table(kind)
    # Lines that are not part of the table are emptied, not removed, so that the others keep their numbers.
    if declared := _SEP_LINE.match(text[:_SAMPLE]):
        text = text[declared.end() :]
        if separator is None and declared[1] in string.punctuation.replace('"', "\t "):
            separator = declared[1]
    if _FENCE.search(text[:_SAMPLE]):
        text = _FENCE.sub("", text)
        notes.append(Note(msg("The code fences around the table were left out.")))
    if rule := _MARKDOWN_RULE.search(text[:_SAMPLE]):
        text = text[: rule.start()] + text[rule.end() :]
        notes.append(Note(msg("The line of dashes under the header was left out.")))
        separator = "|" if separator is None else separator
    if separator is None:
        separator = _find_separator(text, notes)
    return split(text, separator), separator


def _find_separator(text: str, notes: list[Note]) -> str:
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    if len(text) > _SAMPLE and len(lines) > 1:
        lines.pop()  # it was cut short
    sample = "\n".join(lines)
    present = [mark for mark in "\t;|," if mark in sample]
    if not present:
        words = {len(re.findall(r'"[^"]*"|\S+', line)) for line in lines}
        if len(lines) < 2 or len(words) > 1 or words == {1}:
            return ""
        notes.append(Note(msg("Spaces were taken to separate the columns."), "separator", warning=True))
        return " "
    if present == [","] and re.fullmatch(r"[^,\n]+(?:\n-?[\d.]+(?:,\d+)?)+", text[: len(sample)].strip()):
        message = msg("The file was read as one column, with decimal commas.")
        notes.append(Note(message, "separator", warning=all("," in line for line in lines[1:])))
        return ""
    # A mark that every line has equally often needs no weighing; commas come after the marks that values seldom hold.
    unquoted = re.sub(r'"[^"]*"', "", sample).split("\n")
    for mark in present:
        rows = unquoted[1:] if mark == "\t" and len(unquoted) > 2 else unquoted  # pasted cells may have a title
        if len(counts := {line.count(mark) for line in rows}) == 1 and counts != {0}:
            return mark
    dialect = clevercsv.Sniffer().sniff(sample, "".join(present))
    if dialect is not None and (dialect.delimiter or not any(mark in unquoted[0] for mark in present)):
        return dialect.delimiter
    return max(present, key=lambda mark: sum(mark in line for line in unquoted))


def split(text: str, separator: str, first_line: int = 1) -> Grid:
    separator = separator or _NO_SEPARATOR
    if text.endswith("\n\n"):
        text = text.rstrip("\n")
    widths = _measure(_without_quoted(text, separator, first_line), separator)
    width = int(widths.max())
    if len(widths) > 1 and text.endswith("\n"):
        widths = widths[:-1]
    try:
        regular = len(widths) > HEAD_ROWS and (widths == width).all() and separator != " "
        spaced_quotes = '"' in text and re.search(rf' (?<![^{re.escape(separator)}\n] ) *+"', text)
        texts = (_split_regular if regular and not spaced_quotes else _split_any)(text, separator, width)
    except pd.errors.ParserError as error:
        raise TableError(msg("The lines cannot be split into cells. Choose the separator."), "separator") from error
    # Each column's raw text is let go as soon as it is encoded.
    columns = each_column(lambda position: Cells.of(texts.pop(position), _unescape), range(width), len(widths))
    return Grid(columns, first_line, widths)


def _split_regular(text: str, separator: str, width: int) -> dict[int, Texts]:
    """Arrow is several times quicker than pandas, but takes neither short lines nor spaces before a quotation."""
    names = [str(position) for position in range(width)]
    data = text.encode(errors="replace")
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, block_size=_BLOCK),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values='"' in text, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:  # a line longer than a block
        return _split_any(text, separator, width)
    return dict(enumerate(table.columns))


def _split_any(text: str, separator: str, width: int) -> dict[int, Texts]:
    options: dict[str, Any] = {"dtype": str, "na_filter": False, "skipinitialspace": True, "skip_blank_lines": False}
    # A first line as wide as the widest keeps pandas from shifting or cutting any row.
    lines = io.BytesIO((separator.join(["x"] * width) + "\n" + text).encode(errors="replace"))
    frame = pd.read_csv(lines, sep=separator, header=None, names=range(width), **options)
    return {position: pa.array(frame[position].iloc[1:]) for position in range(width)}


def starts_like_formula(text: str) -> bool:
    return text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS)


def _unescape(text: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    text = text.lstrip(" ")
    return tidy(text[1:] if text.startswith("'") and starts_like_formula(text[1:]) else text)


def _without_quoted(text: str, separator: str, first_line: int) -> str:
    """The text without the quoted cells that hold separators or line breaks, so that the rest can be counted."""
    if '"' not in text:
        return text
    ends = re.escape(separator) + r"\n"

    def closed(banned: str) -> str:
        return rf'[^"{banned}]*+(?:""[^"{banned}]*+)*+"'

    spaced = "" if separator == " " else rf'| (?<![^{ends}] ) *+"'
    opening = rf'(?:"(?<![^{ends}]"){spaced})(?!{closed(ends)})'
    # Text after the closing mark of a cell of several lines shows that the mark really opens another cell.
    one_line = closed(r"\n")
    rest = re.sub(rf"{opening}(?:{one_line}|{closed('')}(?=[ ]*(?![^{ends}])))", "x", text)
    if unclosed := re.search(opening, rest):
        line = first_line + rest.count("\n", 0, unclosed.start())
        raise TableError(
            msg("A quotation mark opens on line {line} and is never closed. Close or remove it.", line=line)
        )
    return rest


def _measure(text: str, separator: str) -> Ints:
    """How many cells each line has. It goes a block at a time, to stop as soon as a limit is passed."""
    widths, lines, filled, widest, start = [], 0, 0, 0, 0
    while start <= len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        if end - start > 2 * _BLOCK and separator != " ":
            limits.check_shape(0, text.count(separator, start + _BLOCK, end))
        block = np.frombuffer(text[start:end].encode(errors="replace") + b"\n", np.uint8)
        line_ends, marks = np.flatnonzero(block == ord("\n")), block == ord(separator)
        if separator == " ":  # a run of spaces is one separator, and none at the start of a line
            marks &= ~np.roll(marks | (block == ord("\n")), 1)
        counts = np.add.reduceat(marks, np.append(0, line_ends[:-1] + 1), dtype=np.int32) + 1
        lines, widest = lines + len(counts), max(widest, int(counts.max()))
        filled += int(np.count_nonzero(np.diff(line_ends, prepend=-1) > counts))
        # Empty lines take room too, but a file may have one after every row.
        limits.check_shape(max(filled, lines // 2), widest, limits.MARGIN_ROWS)
        widths.append(counts.astype(np.int16))
        start = end + 1
    return np.concatenate(widths)
