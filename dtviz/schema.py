"""Columns as the learner sees them, and the turning of a DataFrame into arrays."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from dtviz.i18n import InputError, msg

Kind = Literal["numeric", "date", "nominal"]
Label = str | int | float | bool
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

MAX_CLASSES = 1000
UNKNOWN = -1  # the code of a blank or unseen category or class
_UNKNOWN_CLASS = np.int32(UNKNOWN)
_EPOCH = pd.Timestamp(0, unit="s")
_SECOND = np.timedelta64(1, "s")


def spell(value: object) -> str:
    """A category's name. 1 and 1.0 are one category, since a blank cell turns whole numbers into floats."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def kind_of(column: pd.Series) -> Kind:
    inferred = types.infer_dtype(column, skipna=True)
    if inferred in ("integer", "floating", "mixed-integer-float", "decimal", "timedelta64"):
        return "numeric"
    return "date" if inferred in ("datetime64", "datetime", "date") else "nominal"


def as_date(seconds: float) -> pd.Timestamp:
    """The date that an encoded value stands for."""
    return pd.Timestamp(np.datetime64(round(seconds * 1e6), "us"))


def _distinct(column: pd.Series) -> list[Any]:
    """The values that occur, blanks aside, in order of first appearance."""
    found = column.unique()
    return [value for value in found[~pd.isna(found)].tolist() if spell(value).strip()]


def _codes(column: pd.Series, names: tuple[str, ...], unknown: np.generic = _UNKNOWN_CLASS) -> NDArray[Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, found = column.cat.codes.to_numpy(), column.cat.categories
    else:
        codes, found = pd.factorize(column)
    position = {name: code for code, name in enumerate(names)}
    # pandas codes a blank as −1, which picks the last entry.
    return np.array([*(position.get(spell(value), unknown) for value in found), unknown], type(unknown)).take(codes)


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    values: tuple[str, ...] = ()  # a nominal attribute's categories, in the order of its branches
    declared_order: bool = field(default=False, compare=False)  # rather than that of first appearance

    @classmethod
    def of(cls, name: str, column: pd.Series) -> "Attribute":
        kind = kind_of(column)
        if kind != "nominal":
            return cls(name, kind)
        values = _distinct(column)
        if declared := isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered):
            occurring = set(values)
            values = [value for value in column.cat.categories if value in occurring]
        return cls(name, kind, tuple(dict.fromkeys(map(spell, values))), declared)

    @property
    def ordered(self) -> bool:
        return self.kind != "nominal"

    @property
    def branches(self) -> tuple[str, ...]:
        return ("<=", ">") if self.ordered else self.values

    def encode(self, column: pd.Series) -> Floats:
        """Numbers as they are, dates as seconds since 1970, categories as codes; NaN where unknown."""
        if self.kind == "nominal":
            return _codes(column, self.values, np.float64("nan"))
        if isinstance(column.dtype, pd.CategoricalDtype):
            column = column.astype(object)
        try:
            if self.kind == "date":
                column = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None) - _EPOCH
            if types.is_timedelta64_dtype(column):
                return column.to_numpy() / _SECOND
            return pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)
        except (ValueError, TypeError) as error:
            if self.kind == "date":
                fault = msg("The column “{name}” held dates in training, and now holds other values.", name=self.name)
            else:
                fault = msg("The column “{name}” held numbers in training, and now holds other values.", name=self.name)
            raise InputError(fault) from error


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows as arrays: `values[attribute, row]` as `Attribute.encode` gives them, and each row's class code."""

    values: Floats
    labels: Ints

    def __len__(self) -> int:
        return self.values.shape[1]

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.values.take(rows, axis=1), self.labels[rows])


@dataclass(frozen=True)
class Schema:
    attributes: tuple[Attribute, ...]
    target: str
    classes: tuple[Label, ...]  # in order of first appearance, which settles ties

    @classmethod
    def of(cls, table: pd.DataFrame, target: pd.Series) -> "Schema":
        """The schema of training rows, none of which has a blank target."""
        names = [str(name) for name in table.columns]
        if len(set(names)) < len(names):
            repeated = next(name for name in names if names.count(name) > 1)
            raise InputError(msg("Two columns are named “{name}”. Rename one of them.", name=repeated))
        attributes = tuple(Attribute.of(str(name), column) for name, column in table.items())
        return cls(attributes, _target_name(target), classes_of(target))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.attributes)

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(map(spell, self.classes))

    def encode(self, table: pd.DataFrame, target: pd.Series | None = None) -> Examples:
        """Columns are matched by name. A class that training never saw gets the code `UNKNOWN`."""
        columns = {str(name): column for name, column in table.items()}
        if absent := [name for name in self.names if name not in columns]:
            raise InputError(msg("These columns of the training table are missing: {names}.", names=absent))
        values = np.empty((len(self.attributes), len(table)))
        for position, attribute in enumerate(self.attributes):
            values[position] = attribute.encode(columns[attribute.name])
        labels = np.full(len(table), UNKNOWN, np.int32) if target is None else _codes(target, self.class_names)
        return Examples(values, labels)

    def narrowed(self, training: Examples, *others: Examples) -> tuple["Schema", Examples, list[Examples]]:
        """The schema that these training rows alone would give, with them and the other rows recoded in place."""
        attributes = list(self.attributes)
        for position, attribute in enumerate(attributes):
            if attribute.ordered:
                continue
            unknown = len(attribute.values)
            codes = [np.fmin(rows.values[position], unknown).astype(np.intp) for rows in (training, *others)]
            kept = pd.unique(codes[0])
            kept = np.sort(kept[kept != unknown]) if attribute.declared_order else kept[kept != unknown]
            renumbered = np.full(unknown + 1, np.nan)
            renumbered[kept] = np.arange(len(kept))
            for rows, old in zip((training, *others), codes, strict=True):
                rows.values[position] = renumbered[old]
            attributes[position] = replace(attribute, values=tuple(attribute.values[code] for code in kept))
        kept = pd.unique(training.labels)
        relabelled = np.full(len(self.classes) + 1, UNKNOWN, np.int32)
        relabelled[kept] = np.arange(len(kept))
        for rows in (training, *others):
            rows.labels[:] = relabelled[rows.labels]
        return Schema(tuple(attributes), self.target, tuple(self.classes[code] for code in kept)), training, [*others]


def _target_name(target: pd.Series) -> str:
    return "class" if target.name is None else str(target.name)


def labelled(target: pd.Series) -> NDArray[np.bool_]:
    """Which rows have a class."""
    return _codes(target, tuple(map(spell, _distinct(target)))) != UNKNOWN


def classes_of(target: pd.Series) -> tuple[Label, ...]:
    """The classes in order of first appearance, or an error if the column cannot be a target."""
    name, kind, values = _target_name(target), kind_of(target), _distinct(target)
    if not values:
        raise InputError(msg("The target “{name}” is blank in every row. Choose another target.", name=name))
    fractions = kind == "numeric" and not all(isinstance(v, int | float) and float(v).is_integer() for v in values)
    if fractions or kind == "date":
        raise InputError(
            msg("The target “{name}” is continuous. Cut it into classes, or choose another target.", name=name)
        )
    if len(values) > MAX_CLASSES:
        raise InputError(
            msg(
                "The target “{name}” has {count} classes, and the limit is {limit}. Choose another target.",
                name=name,
                count=len(values),
                limit=MAX_CLASSES,
            )
        )
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    return tuple({spell(value): value if isinstance(value, Label) else spell(value) for value in plain}.values())
