"""Delimited text as people save or paste it: which lines belong to the table, and what separates its cells."""

import re
import string

from dtviz.i18n import msg
from dtviz.tables.formats.splitting import cannot_split, split
from dtviz.tables.notes import Note, not_a_table
from dtviz.tables.values.cells import Grid

_SAMPLE = 65536
_MARKS = "\t;|,"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"^(?:```|~~~)\w* *$", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*---)[-|: ]+$", re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|, ])"[^"]*+(?:""[^"]*+)*+"')
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]++|"")++)";*$', re.MULTILINE)
_DECIMAL_COMMAS = re.compile(r"[^,\n]+(?:\n-?[\d.]+(?:,\d+)?)+")  # a name above one column of them
_OTHER_TEXT = {
    "JSON": r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
    "HTML": r"(?i)\s*<(?:!doctype html|html|table|head|meta)[\s>]",
    "XML": r"\s*<\?xml",
    "RTF": r"\{\\rtf",
}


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
    text = _with_lines_unquoted(text, _MARKS if separator is None else separator, notes)
    if separator is None:
        separator = _separator(text, notes)
    if separator and _has_row_names(_sample(text), separator):
        text = f'""{separator}{text}'
        message = msg("The header has no cell above the first column, which was taken for row names, as R writes them.")
        notes.append(Note(message, "separator"))
    return split(text, separator), separator


def _sample(text: str) -> list[str]:
    """The first lines that are not empty."""
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    if len(text) > _SAMPLE and len(lines) > 1:
        lines.pop()  # it was cut short
    return lines


def _outlines(lines: list[str]) -> list[str]:
    """With each quoted cell as one letter, so that the marks within it are not counted."""
    return _QUOTED_CELL.sub("x", "\n".join(lines)).split("\n")


def _separator(text: str, notes: list[Note]) -> str:
    lines = _sample(text)
    outlines = _outlines(lines)
    marks = [mark for mark in _MARKS if any(mark in line for line in outlines)]
    if not marks:
        return " " if _set_out_with_spaces(lines, notes) else ""
    if marks == [","] and _DECIMAL_COMMAS.fullmatch(text[: len("\n".join(lines))].strip()):
        message = msg("The file was read as one column, with decimal commas.")
        notes.append(Note(message, "separator", warning=all("," in line for line in lines[1:])))
        return ""
    if len(marks) == 1 and marks[0] in outlines[0]:  # there is nothing to choose between
        return marks[0]
    import clevercsv  # slow to load, and few files need it

    # Commas in sentences and numbers mislead the sniffer, so it is not offered them beside a mark that every line has.
    under_title = outlines[1:] if len(outlines) > 2 else outlines  # pasted cells may have one
    everywhere = [mark for mark in "\t;|" if all(mark in line for line in (under_title if mark == "\t" else outlines))]
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), everywhere or marks)
    if dialect is None or (not dialect.delimiter and any(mark in outlines[0] for mark in marks)):
        raise cannot_split()
    return dialect.delimiter


def _set_out_with_spaces(lines: list[str], notes: list[Note]) -> bool:
    if _has_row_names(lines, " "):
        return True
    words = {len(line.split()) for line in _outlines(lines)}
    if len(lines) < 2 or len(words) > 1 or words == {1}:
        return False
    notes.append(Note(msg("Spaces were taken to separate the columns."), "separator", warning=True))
    return True


def _with_lines_unquoted(text: str, marks: str, notes: list[Note]) -> str:
    """A spreadsheet that expects another separator takes each line for one cell, and saves it quoted as one."""
    lines = _sample(text)
    quoted = [line for line in lines if _QUOTED_LINE.match(line)]
    # Some quote only the lines that hold a quotation mark.
    if not quoted or (len(quoted) < len(lines) and not all('""' in line for line in quoted)):
        return text
    outlines = _outlines([_unquoted(line) for line in lines])
    if not any(mark in outlines[0] and len({line.count(mark) for line in outlines}) == 1 for mark in marks):
        return text
    notes.append(Note(msg("Whole lines were in quotation marks, which were taken off."), "separator"))
    return _unquoted(text)


def _unquoted(lines: str) -> str:
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), lines)


def _has_row_names(lines: list[str], separator: str) -> bool:
    """Whether each row starts with a name of its own that the header has no cell for, as in R's write.table."""
    gap = None if separator == " " else separator
    header, *rows = (line.split(gap) for line in _outlines(lines))
    if len(rows) < 2 or len(header) < 2 or any(len(row) != len(header) + 1 for row in rows):
        return False
    if not any(row[-1].strip() for row in rows):  # each row only ends in a separator
        return False
    # Other files may have a stray separator in each row, such as a decimal comma.
    if all(line.startswith('"') for line in lines):
        return len({line.split('"')[1] for line in lines[1:]}) == len(rows)
    return separator != "," and [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]
