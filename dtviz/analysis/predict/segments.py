"""Segments: the tree's leaves as groups of rows, ranked by the rate of one class or by the mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from dtviz.analysis.dataset import Dataset
from dtviz.analysis.explain.interest import rate
from dtviz.analysis.predict.predicted import rule_positions
from dtviz.engine.model import Model
from dtviz.engine.prediction import descend
from dtviz.engine.rules.listing import Rule
from dtviz.engine.tree import ROOT, Tree
from dtviz.i18n import Language
from dtviz.schema import Examples, Floats, Ints

CONFIDENCE = 0.95


@dataclass(frozen=True, eq=False)
class HeldOut:
    """By rule, on rows that did not grow the tree. NaN where there are too few of them."""

    rows: Ints
    rate: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Segments:
    """By rule, in the order of `rules_of`. For a numeric target, read "mean" for "rate"."""

    order: Ints  # the rules, riskiest first
    rows: Floats  # of training
    rate: Floats  # NaN at an empty leaf
    overall: float  # the rate in all training rows
    held: HeldOut | None

    @property
    def share(self) -> Floats:
        return self.rows / self.rows.sum()

    @property
    def lift(self) -> Floats:
        return self.rate / self.overall if self.overall else np.full(len(self.rate), np.nan)

    @property
    def share_so_far(self) -> Floats:
        """Of all rows, in this segment and those above it."""
        return self._cumulative(self.rows)

    @property
    def captured(self) -> Floats:
        """Of all rows of the class, in this segment and those above it."""
        return self._cumulative(self.rows * np.nan_to_num(self.rate))

    def _cumulative(self, amounts: Floats) -> Floats:
        running = np.empty(len(amounts))
        running[self.order] = np.cumsum(amounts[self.order])
        total = running[self.order[-1]]
        return running / total if total else np.full(len(amounts), np.nan)


def segments_of(tree: Tree, rules: Sequence[Rule], interest: int | None, held: Examples | None = None) -> Segments:
    """`interest` is a class's code, or None for a numeric target."""

    def rate_at(node: int) -> float:
        return float(tree.mean[node]) if interest is None else rate(tree, node, interest)

    rows = np.array([rule.rows for rule in rules])
    rates = np.array([np.nan if rule.place.empty else rate_at(rule.place.node) for rule in rules])
    # Rounded, so that 1/3 and 2/6 tie and the larger segment comes first.
    order = np.lexsort((-rows, -rates.round(12)))
    return Segments(order, rows, rates, rate_at(ROOT), _held_out(tree, len(rules), interest, held) if held else None)


def _held_out(tree: Tree, rules: int, interest: int | None, held: Examples) -> HeldOut:
    positions = rule_positions(tree, descend(tree, held))
    weights = np.ones(len(held)) if held.weights is None else held.weights
    values = held.labels if interest is None else held.labels == interest

    def total(amounts: Floats) -> Floats:
        return np.bincount(positions, amounts, rules).astype(float)

    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total(weights * values) / total(weights)
        size = total(weights) ** 2 / total(weights**2)  # Kish's: as many plain rows would be as precise
        if interest is None:
            variance = total(weights * (values - mean[positions]) ** 2) / total(weights)
            low, high = student_interval(mean, variance, size)
        else:
            low, high = wilson_interval(mean, size)
    return HeldOut(np.bincount(positions, minlength=rules), mean, low, high)


def wilson_interval(share: Floats, rows: Floats) -> tuple[Floats, Floats]:
    z = scipy.special.ndtri((1 + CONFIDENCE) / 2)
    centre = (share + z**2 / (2 * rows)) / (1 + z**2 / rows)
    reach = z * np.sqrt(share * (1 - share) / rows + z**2 / (4 * rows**2)) / (1 + z**2 / rows)
    return np.maximum(centre - reach, 0), np.minimum(centre + reach, 1)


def student_interval(mean: Floats, variance: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """For a mean. `variance` is the plain mean of squared deviations."""
    freedom = np.where(rows > 1 + 1e-9, rows - 1, np.nan)
    reach = scipy.special.stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance / freedom)
    return mean - reach, mean + reach


def rule_of_each_line(model: Model, table: pd.DataFrame) -> Ints:
    """For every line of the table, with a target or without: the position of the rule that gets the most of it."""
    return rule_positions(model.tree, descend(model.tree, model.schema.encode(table)))


def part_names(dataset: Dataset, t: Language) -> pd.Series:
    """What each line of the table was used for. A counted line may be in several parts."""
    names = pd.Series("", range(len(dataset.table)), "str")
    parts = {t("training"): dataset.training, t("validation"): dataset.validation, t("test"): dataset.test}
    for name, part in parts.items():
        if part and part.table is dataset.table:
            names.iloc[np.unique(part.rows)] += f", {name}"
    return names.str.removeprefix(", ")
