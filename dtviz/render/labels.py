"""Text made fit to draw: cleaned, measured, wrapped and shortened."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from math import floor, log10
from typing import NamedTuple

from babel.numbers import format_compact_decimal, get_group_symbol

from dtviz.engine.conditions import MOST_NAMED
from dtviz.i18n import Language, plural

# Arial's widths, in hundredths of the type size. Its bold is at most 6 wider.
_WIDTHS = {
    22: "'ijl",
    28: " !,./:;I[\\]ft|\xa0",
    35: '()-`r{}"',
    50: "*^Jcksvxyz",
    56: "#$0123456789?L_abdeghnopqu",
    61: "+<=>~FTZ≤≥−",
    67: "&ABEKPSVXY",
    72: "CDHNRUw",
    78: "GOQ",
    89: "%Mm",
    102: "@W…ÆæŒœ—",
}
_WIDTH_OF = {character: width for width, characters in _WIDTHS.items() for character in characters}
# Control characters, what XML forbids, and the marks that would turn the text around them back to front.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BREAKS = re.compile(r"(?<=[ _/])(?! )|(?<=[^\W\d]-)|(?<=[a-z])(?=[A-Z][a-z])")
MOST_IN_FULL = 40  # values of a group, in its tooltip


class Label(NamedTuple):
    text: str  # in full
    lines: tuple[str, ...]
    width: float


def harmless(text: str) -> str:
    """The text with line breaks and tabs as spaces, and other control characters as the replacement character."""
    return _HARMFUL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def breakable(text: str) -> str:
    """As HTML in which a long name breaks where a node's does: after an underscore, or before a capital."""
    return "<wbr>".join(map(escape, _BREAKS.split(harmless(text)))).replace(" <wbr>", " ")


def shortened(text: str, most: int) -> str:
    """Harmless, and at most this many letters. The middle goes, since long names often differ only at their ends."""
    text = harmless(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def rounded(weight: float) -> float:
    """A weight to about three digits: fractions of rows matter only where rows are few."""
    return round(float(weight), 0 if weight >= 100 else 1 if weight >= 1 else 2)


def amount(value: float, t: Language, brief: bool = False) -> str:
    """A quantity to about four digits, and whole from there up. If `brief`, as for an axis, 250,000 is 250K."""
    value = float(f"{value:.12g}")  # so that a mean rounds alike however it was summed
    size = abs(value)
    if size >= 1e15 or 0 < size < 1e-6:
        return t.decimal(f"{value:.4g}")
    if brief and size >= 100_000:
        return format_compact_decimal(value, fraction_digits=2, locale=t.locale)
    decimals = max(0, 3 - floor(log10(size))) if size else 0
    return t.number(value, len(f"{value:.{decimals}f}".partition(".")[2].rstrip("0")))


def attribute_amount(value: float, t: Language) -> str:
    """For an attribute's axis. As on a branch, digits are not grouped: the year 1995 is not 1,995."""
    return re.sub(rf"{re.escape(get_group_symbol(t.locale))}(?=\d)", "", amount(value, t, brief=True))


@lru_cache(maxsize=4096)
def rows_text(weight: float, t: Language) -> str:
    return t(plural("{n} row", "{n} rows", rounded(weight)))


@lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if character.isdigit() and character.isascii():
        return _WIDTH_OF[character]
    if width := _WIDTH_OF.get(unicodedata.normalize("NFD", character)[0]):
        return width + 5 * bold
    if unicodedata.category(character) == "So":  # emoji
        return 130
    if unicodedata.east_asian_width(character) in "WF":
        return 102
    return (82 if character.isupper() else 66) + 5 * bold


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text) * size / 100


@lru_cache(maxsize=4096)
def wrap(
    text: str, size: float, room: float, *, bold: bool = False, most_lines: int | None = None, unbroken: float = 0
) -> Label:
    """Lines about `room` wide, which add up to the text unless `most_lines` cuts it short.

    A word is broken only if it is half as wide again as both `room` and `unbroken`, which keeps a threshold whole.
    """
    text = harmless(text)
    if (width := text_width(text, size, bold)) <= 1.15 * room:  # not worth a second line
        return Label(text, (text,), width)
    lines, used = [""], 0.0
    for word in _BREAKS.split(text):
        for piece in word if text_width(word, size, bold) > 1.5 * max(room, unbroken) else [word]:
            width = text_width(piece.rstrip(), size, bold)
            if width and len(lines[-1]) > 2 and used + width > room:
                if len(lines) == most_lines:
                    return _label(text, [*lines[:-1], lines[-1].rstrip() + "…"], size, bold)
                lines.append("")
                used = 0
            lines[-1] += piece
            used += text_width(piece, size, bold)
    return _label(text, lines, size, bold)


def listed(names: Sequence[str], size: float, room: float, longest: int | None = None) -> Label:
    """A group of values, such as "Porto, Braga +40". Lines break between values, and the count is never cut off."""
    shown = names if len(names) <= MOST_NAMED else names[: MOST_NAMED - 1]
    words = [shortened(name, longest or len(name)) for name in shown]
    pieces = [f"{word}, " for word in words[:-1]]
    pieces.append(words[-1] + (f" +{len(names) - len(shown)}" if len(shown) < len(names) else ""))
    lines = pieces[:1]
    for piece in pieces[1:]:
        if text_width(lines[-1] + piece, size) <= 1.3 * room:
            lines[-1] += piece
        else:
            lines.append(piece)
    text = ", ".join([*map(harmless, names[:MOST_IN_FULL]), *["…"] * (len(names) > MOST_IN_FULL)])
    return _label(text, lines, size, False)


def _label(text: str, lines: list[str], size: float, bold: bool) -> Label:
    return Label(text, tuple(lines), max(text_width(line, size, bold) for line in lines))
