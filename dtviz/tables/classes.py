"""Cutting a numeric target into classes."""

import re
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np
import pandas as pd

from dtviz.i18n import ENGLISH, Language, msg
from dtviz.schema import MAX_CLASSES, Attribute, Floats, as_date, kind_of
from dtviz.tables.cells import Cells, matches, texts_of
from dtviz.tables.notes import TableError, excerpt
from dtviz.tables.numbers import LEADING_ZERO, Numbers


def cut_into_classes(
    column: pd.Series,
    *,
    quantiles: int | None = None,
    edges: Sequence[float] | None = None,
    by: pd.Series | None = None,
    language: Language = ENGLISH,
) -> pd.Series:
    """Ordered classes such as `≤ 5`, `5 – 10` and `> 10`. A value on an edge belongs to the class below it.

    `quantiles` is the number of classes of about equal size; ties can leave fewer. Dates are cut by quantiles only.
    They are those of the column `by`, if given, so that two tables get the same classes.
    """
    name, kind = str(column.name), kind_of(column)
    if (quantiles is None) == (edges is None):
        raise TableError(msg("Give either a number of classes or their edges."))
    if kind == "nominal" or (kind == "date" and edges is not None):
        raise TableError(msg("“{name}” does not hold numbers, so it cannot be cut into classes.", name=name))
    values = Attribute(name, kind).encode(column)
    cuts = cut_points(column if by is None else by, quantiles=quantiles, edges=edges)
    if kind == "date":
        words = [str(as_date(cut)).removesuffix(" 00:00:00") for cut in cuts]
    else:
        words = [language.decimal(repr(cut + 0.0).removesuffix(".0")) for cut in cuts.tolist()]
    labels = [f"≤ {words[0]}", *(f"{low} – {high}" for low, high in pairwise(words)), f"> {words[-1]}"]
    codes = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(labels), ordered=True), column.index, name=column.name)


def cut_points(column: pd.Series, *, quantiles: int | None = None, edges: Sequence[float] | None = None) -> Floats:
    """Where `cut_into_classes` cuts, ascending. Dates are in seconds since 1970."""
    if edges is not None:
        return _checked(edges)
    values = Attribute(str(column.name), kind_of(column)).encode(column)
    return _quantile_edges(values[np.isfinite(values)], quantiles, str(column.name))


def _checked(edges: Sequence[float]) -> Floats:
    cuts = np.unique(np.asarray(edges, np.float64))
    if not 0 < len(cuts) < MAX_CLASSES or not np.isfinite(cuts).all():
        raise TableError(msg("Give from 1 to {limit} edges, each a finite number.", limit=MAX_CLASSES - 1))
    return cuts


def _quantile_edges(values: Floats, classes: int | None, name: str) -> Floats:
    if not isinstance(classes, Integral) or not 2 <= int(classes) <= MAX_CLASSES:
        raise TableError(msg("The number of classes must be from 2 to {limit}.", limit=MAX_CLASSES))
    distinct = np.unique(values)
    if len(distinct) < 2:
        raise TableError(msg("“{name}” has fewer than two values, so it cannot be cut into classes.", name=name))
    found = np.quantile(values, np.arange(1, classes) / classes, method="inverted_cdf")
    below = np.unique(np.minimum(np.searchsorted(distinct, found), len(distinct) - 2))  # the top class is never empty
    return np.array([_shortest(*distinct[place : place + 2].tolist()) for place in below])


def _shortest(low: float, high: float) -> float:
    """`low`, or a number with fewer decimals that parts the same rows."""
    near = (round(value, digits) for digits in range(16) for value in (low, (low + high) / 2))
    return low if len(repr(low)) <= 6 or low.is_integer() else next((v for v in near if low <= v < high), low)


def parse_numbers(text: str) -> tuple[float, ...]:
    """Typed numbers, parted by semicolons, spaces, or commas that cannot be decimal marks."""
    words = [word for word in re.split(r"[;\s]+", re.sub(r",(?=\s|$)", " ", text)) if word]
    if len(words) == 1 and ";" not in text and "," in words[0]:
        words = _comma_list(words[0])
    if not words:
        return ()
    cells = Cells.of(texts_of(words))
    numbers = Numbers.of(cells)
    decimal = numbers.decimal(cells.counts)
    values = cells.spread(numbers.under(decimal or "."), np.nan)
    values[cells.spread(matches(cells.texts, LEADING_ZERO), False)] = np.nan  # as in "1 000"
    if np.isnan(values).any():
        word = excerpt(words[int(np.isnan(values).argmax())])
        raise TableError(msg("“{text}” is not a number like the rest. Type them as in 1.5; 10; 20.", text=word))
    if decimal is None and numbers.disputed.any():
        word = cells[cells.first(numbers.disputed)]
        raise TableError(
            msg(
                "“{text}” can be read in two ways. Type {whole} for thousands, or {fraction} for decimals.",
                text=word,
                whole=re.sub("[.,]", "", word),
                fraction=word + "0",
            )
        )
    return tuple(values.tolist())


def _comma_list(word: str) -> list[str]:
    """What `2,5`, `10,20,30` or `1.5,2.5` stands for. One comma between whole numbers is a decimal mark."""
    if not Numbers.of(Cells.of(texts_of([word]))).either.any():
        return [part for part in word.split(",") if part]
    if word.count(",") > 1 or re.fullmatch(r"[1-9]\d+,\d+0", word):
        raise TableError(msg("“{text}” could be one number or several. Put a semicolon after each number.", text=word))
    return [word]
