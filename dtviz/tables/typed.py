"""One cell as text: how it is shown for editing, and what typed text means in its column."""

import re

import numpy as np
import pandas as pd

from dtviz.i18n import InputError, msg
from dtviz.schema import kind_of, spell
from dtviz.tables.cells import ALWAYS_MISSING, MISSING_AMONG_NUMBERS, Cells, texts_of, tidy
from dtviz.tables.dates import Dates
from dtviz.tables.notes import excerpt
from dtviz.tables.numbers import Numbers
from dtviz.tables.settings import ReadSettings


def shown_texts(column: pd.Series, decimal: str = ".") -> list[str | None]:
    """Each cell with all of its digits and no thousands marks, so that it reads back the same. None where blank."""
    kind = kind_of(column)
    write = {"nominal": spell, "date": _date_text, "numeric": lambda v: _number_text(v).replace(".", decimal)}[kind]
    return [None if pd.isna(value) else write(value) for value in column.tolist()]


def plain_text(column: pd.Series, typed: str | None, settings: ReadSettings, decimal: str = ".") -> str:
    """What was typed, as a number with a point, an ISO date, a category, or "" for a blank.

    `settings` are those that the table was read with, and `decimal` is the mark that the typist sees.
    """
    text, name, kind = tidy(typed or ""), str(column.name), kind_of(column)
    if kind == "nominal" and text in column.cat.categories:
        return text
    marks = (*ALWAYS_MISSING, *settings.missing, *(() if kind == "nominal" else MISSING_AMONG_NUMBERS))
    if not text or text.lower() in map(str.lower, marks):
        return ""
    if kind == "numeric":
        return _number(text, name, decimal)
    if kind == "date":
        return _date(text, name, settings.day_first)
    known = column.cat.categories
    alike = known[:0] if name in settings.keep_case else known[known.str.lower() == text.lower()]
    return alike[0] if len(alike) == 1 else text


def _number_text(value: float) -> str:
    return repr(value + 0).removesuffix(".0")


def _date_text(value: np.datetime64 | pd.Timestamp) -> str:
    return str(pd.Timestamp(value)).removesuffix(" 00:00:00")


def _number(text: str, name: str, decimal: str) -> str:
    if re.fullmatch(r"-?[0-9]{1,18}", text):  # a float would lose a long identifier's digits
        return str(int(text))
    numbers, where = Numbers.of(Cells.of(texts_of([text]))), {"name": name, "text": excerpt(text)}
    if not numbers.either[0]:
        raise InputError(
            msg(
                "“{name}” holds numbers, and “{text}” is not one. To allow text, set its kind to Categories.",
                **where,
            )
        )
    if numbers.disputed[0] and decimal not in text:
        raise InputError(
            msg(
                "“{text}” can be read in two ways. Type {whole} for thousands, or {fraction} for decimals.",
                text=text,
                whole=re.sub("[.,]", "", text),
                fraction=re.sub("[.,]", decimal, text),
            )
        )
    values = numbers.under(decimal) if numbers.disputed[0] else np.fmin(numbers.point, numbers.comma)
    return _number_text(float(values[0]))


def _date(text: str, name: str, day_first: bool | None) -> str:
    dates = Dates.of(texts_of([text]))
    readings = [dates.under(day_first is not False)[0], dates.under(day_first is False)[0]] if dates else []
    valid = [stamp for stamp in readings if not np.isnat(stamp)]
    if not dates or not valid:
        fault = msg(
            "“{name}” holds dates, and “{text}” is not one. Type it as in 2025-04-30.", name=name, text=excerpt(text)
        )
        raise InputError(fault)
    if dates.disputed[0] and day_first is None:
        one, other = map(_date_text, valid)
        raise InputError(
            msg("“{text}” can be read in two ways. Type {one} or {other}.", text=text, one=one, other=other)
        )
    return _date_text(valid[0])
