"""Columns as the learner sees them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from dtviz.i18n import InputError, Message, msg
from dtviz.schema.recipe import ColumnRecipe, Kind, Recipe, tidy
from dtviz.schema.times import seconds_since_midnight

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

UNKNOWN = -1  # the code of a blank or unseen category or class
_UNKNOWN_CLASS = np.int32(UNKNOWN)
_FIRST_ROWS = 2000  # which often show every category, so that the rest need no look
_EPOCH = pd.Timestamp(0, unit="s")
_SECOND = np.timedelta64(1, "s")
TRUTHS = {"true": True, "1": True, "false": False, "0": False}
# By what pandas infers of a column. Any other is nominal.
_KINDS: dict[str, Kind] = {
    "integer": "numeric",
    "floating": "numeric",
    "mixed-integer-float": "numeric",
    "decimal": "numeric",
    "datetime64": "date",
    "datetime": "date",
    "date": "date",
    "time": "time",
    "timedelta64": "duration",
    "timedelta": "duration",
}


def spell(value: object) -> str:
    """A category's name. 1 and 1.0 are one category, since a blank cell turns whole numbers into floats."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def kind_of(column: pd.Series) -> Kind:
    return _KINDS.get(types.infer_dtype(column, skipna=True), "nominal")


def as_date(seconds: float) -> pd.Timestamp:
    """The date that an encoded value stands for."""
    return pd.Timestamp(np.datetime64(round(seconds * 1e6), "us"))


def distinct_values(column: pd.Series) -> list[Any]:
    """The values that occur, blanks aside, in order of first appearance."""
    if isinstance(cells := column.array, pd.Categorical):
        codes = pd.unique(cells.codes[:_FIRST_ROWS])
        if (codes != UNKNOWN).sum() < len(cells.categories):
            codes = pd.unique(cells.codes)
        found = cells.categories.take(codes[codes != UNKNOWN])
    else:
        found = (unique := column.unique())[~pd.isna(unique)]
    return [value for value in found.tolist() if spell(value).strip()]


def recipe_of(column: pd.Series) -> ColumnRecipe | None:
    """How the column was read, unless it has since become one of another kind."""
    recipe = Recipe.of(column).get(str(column.name))
    return recipe if recipe and recipe.kind == kind_of(column) else None


def declared_values(column: pd.Series) -> tuple[str, ...]:
    """Those that the column's file declares, unless the column has since been given quite other values."""
    declared = recipe.declared if (recipe := recipe_of(column)) else ()
    occurring = set(map(spell, distinct_values(column))) if declared else set()
    return () if occurring and occurring.isdisjoint(declared) else declared


def same_truth(text: str, names: Iterable[str]) -> str | None:
    """The one name that is true if the text is, or false if the text is. True is 1, as in scikit-learn."""
    if (truth := TRUTHS.get(text.lower())) is None:
        return None
    alike = [name for name in names if TRUTHS.get(name.lower()) is truth]
    return alike[0] if len(alike) == 1 else None


def codes_of(
    column: pd.Series,
    names: tuple[str, ...],
    unknown: np.generic = _UNKNOWN_CLASS,
    respelled: Callable[[str], str] = str,
) -> NDArray[Any]:
    if isinstance(cells := column.array, pd.Categorical):
        codes = cells.codes
        found = cells.categories
    else:
        codes, found = pd.factorize(column)
    position: dict[str | None, int] = {name: code for code, name in enumerate(names)}

    def code_of(value: object) -> Any:
        if (text := spell(value)) in position:
            return position[text]
        return position.get(respelled(text) if isinstance(value, str) else same_truth(text, names), unknown)

    # pandas codes a blank as −1, which picks the last entry.
    return np.array([*map(code_of, found), unknown], type(unknown)).take(codes, mode="wrap")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # a nominal attribute's categories, in the order of its branches
    declared_order: bool = field(default=False, compare=False)  # rather than that of first appearance
    ranked: bool = False  # the values run from less to more, so a binary split cuts their order in two
    declared: bool = False  # the file lists the values, and each has a branch even if no training row has it
    recipe: ColumnRecipe | None = None
    catch_all: bool = False  # its last value stands for every category that is not listed, as in some imported trees

    @classmethod
    def of(cls, name: str, column: pd.Series) -> "Attribute":
        kind = kind_of(column)
        recipe = recipe_of(column)
        if kind != "nominal":
            return cls(name, kind, recipe=recipe)
        declared = declared_values(column)
        values = dict.fromkeys([*declared, *map(spell, distinct_values(column))])
        ranked = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered)
        order = list(map(spell, column.cat.categories)) if ranked else recipe.order if recipe else ()
        listed = dict.fromkeys([*(value for value in order if value in values), *values])
        return cls(name, kind, tuple(listed), ranked or bool(order), ranked, bool(declared), recipe)

    @property
    def ordered(self) -> bool:
        """Whether it is split at a threshold."""
        return self.kind != "nominal"

    @cached_property
    def reading(self) -> ColumnRecipe:
        """Its recipe, or else the usual way to read its kind."""
        return self.recipe or ColumnRecipe(self.name, self.kind)

    def category(self, text: str) -> str:
        """The value that this text is a spelling of, or else the text itself."""
        if text in self._exact:
            return text
        merged = self.reading.merged(text)
        found = self._tidied.get(tidy(merged)) or self._folded.get(self.reading.fold(merged))
        return found or same_truth(merged, self.values) or merged

    @cached_property
    def _exact(self) -> frozenset[str]:
        return frozenset(self.values)

    @cached_property
    def _tidied(self) -> dict[str, str]:
        return {tidy(value): value for value in reversed(self.values)}

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {self.reading.fold(value): value for value in reversed(self.values)}

    def encode(self, column: pd.Series) -> Floats:
        """Numbers as they are, times as seconds (since 1970 for dates), categories as codes; NaN where unknown."""
        if self.kind == "nominal":
            codes = codes_of(column, self.values, np.float64("nan"), self.category if self.recipe else str)
            if self.catch_all:
                codes[np.isnan(codes) & (column.notna() & (column != "")).to_numpy(bool)] = len(self.values) - 1
            return codes
        if isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype(object)
        try:
            if self.kind == "time" and not types.is_numeric_dtype(column):
                return seconds_since_midnight(column)
            if self.kind == "date":
                column = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None) - _EPOCH
            if kind_of(column) == "duration":
                return pd.to_timedelta(column).to_numpy() / _SECOND
            return pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)
        except (ValueError, TypeError) as error:
            raise InputError(_other_values(self.kind, self.name)) from error


def _other_values(kind: Kind, name: str) -> Message:
    if kind == "numeric":
        return msg("The column “{name}” held numbers in training, and now holds other values.", name=name)
    if kind == "date":
        return msg("The column “{name}” held dates in training, and now holds other values.", name=name)
    return msg("The column “{name}” held times in training, and now holds other values.", name=name)
