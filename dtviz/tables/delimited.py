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

from dtviz.i18n import Message, msg
from dtviz.schema import Ints
from dtviz.tables import limits
from dtviz.tables.cells import Cells, Grid, tidy
from dtviz.tables.notes import Note, TableError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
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
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except UnicodeError as error:
        fault = msg("The file is not text in the encoding {name}. Choose another encoding.", name=encoding)
        raise TableError(fault, "encoding") from error
    if "\0" in text:
        fault = msg("The file holds NUL characters, so it is damaged or not in the encoding {name}.", name=encoding)
        raise TableError(fault, "encoding")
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
        separator = _find_separator(text)
        if separator == " ":
            notes.append(Note(msg("Spaces were taken to separate the columns."), "separator", warning=True))
    return split(text, separator), separator


def _find_separator(text: str) -> str:
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    if len(text) > _SAMPLE and len(lines) > 1:
        lines.pop()  # it was cut short
    sample = "\n".join(lines)
    present = [mark for mark in "\t;,|" if mark in sample]
    if not present:
        words = {len(re.findall(r'"[^"]*"|\S+', line)) for line in lines}
        return " " if len(lines) > 1 and len(words) == 1 and words != {1} else ""
    if present == [","] and "," not in lines[0] and all(re.fullmatch(r"-?[\d.]+(,\d+)?", line) for line in lines[1:]):
        return ""  # one column of numbers with decimal commas
    if len(present) == 1 and present[0] in lines[0]:
        return present[0]
    dialect = clevercsv.Sniffer().sniff(sample, "".join(present))
    if dialect is not None and (dialect.delimiter or not any(mark in lines[0] for mark in present)):
        return dialect.delimiter
    return max(present, key=lambda mark: sum(mark in line for line in lines))


def split(text: str, separator: str, first_line: int = 1) -> Grid:
    separator = separator or _NO_SEPARATOR
    widths = _measure(_without_quoted(text, separator, first_line), separator)
    options: dict[str, Any] = {"dtype": str, "na_filter": False, "skipinitialspace": True, "skip_blank_lines": False}
    # Naming as many columns as the widest line has keeps pandas from shifting or cutting any row.
    # The first line tells it the same, since it cannot pad a block in which every line is short.
    width = int(widths.max())
    lines = (separator.join(["x"] * width) + "\n" + text + "\n").encode(errors="replace")
    try:
        frame = pd.read_csv(io.BytesIO(lines), sep=separator, header=None, names=range(width), **options)
    except pd.errors.ParserError as error:
        raise TableError(msg("The lines cannot be split into cells. Choose the separator."), "separator") from error
    del lines
    columns = [Cells.of(pa.array(frame.pop(position).iloc[1:]), _unescape) for position in range(width)]
    return Grid(columns, first_line, widths)


def _unescape(text: str) -> str:
    """Takes off the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    return tidy(text[1:] if text.startswith("'") and text.startswith(FORMULA_STARTS, 1) else text)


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
        raise TableError(_never_closed(first_line + rest.count("\n", 0, unclosed.start())))
    return rest


def _never_closed(line: int) -> Message:
    return msg("A quotation mark opens on line {line} and is never closed. Close it or remove it.", line=line)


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
        counts = np.diff(np.searchsorted(np.flatnonzero(marks), line_ends), prepend=0) + 1
        lines, widest = lines + len(counts), max(widest, int(counts.max()))
        filled += int(np.count_nonzero(np.diff(line_ends, prepend=-1) > counts))
        # Empty lines take room too, but a file may have one after every row.
        limits.check_shape(max(filled, lines // 2), widest, limits.MARGIN_ROWS)
        widths.append(counts.astype(np.int16))
        start = end + 1
    return np.concatenate(widths)
