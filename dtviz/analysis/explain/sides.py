"""The two sides of each threshold that an ordered attribute could be cut at."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dtviz.analysis.explain.distributions import Column
from dtviz.analysis.explain.scores import NodeScores
from dtviz.engine.splits import Threshold
from dtviz.schema import Floats

MOST_CUTS = 400


class Side(NamedTuple):
    """Each has an entry for every threshold."""

    weights: Floats  # [threshold, class], before class weights
    means: Floats  # of a numeric target
    impurities: Floats


@dataclass(frozen=True, eq=False)
class Sides:
    thresholds: Floats
    margins: Floats  # how far each could move and part the rows alike
    gains: Floats
    left: Side
    right: Side
    start: int  # the threshold that comes nearest to the test
    all_cuts: int  # before they were thinned


def sides_of(node: NodeScores, column: Column, test: Threshold, low: float, high: float) -> Sides:
    """The test's cut and the admissible ones from `low` to `high`. Of very many, the best in each short stretch."""
    cuts = node.cuts(test.attribute)
    distinct = np.unique(column.values)
    cuts["gap"] = np.searchsorted(distinct, cuts["threshold"], "right")
    own = (cuts["gap"] - int(np.searchsorted(distinct, test.bound, "right"))).abs().idxmin()
    shown = cuts[cuts["threshold"].between(low, high)]
    if len(shown) > MOST_CUTS:
        stretch = ((shown["threshold"] - low) / (high - low) * MOST_CUTS).astype(int)
        shown = shown.loc[shown.groupby(stretch)["gain"].idxmax()]
    shown = cuts.loc[shown.index.union([own])]
    thresholds = shown["threshold"].to_numpy()
    gaps = shown["gap"].to_numpy().clip(1, len(distinct) - 1)
    groups = np.searchsorted(thresholds, column.values, "left")
    count = len(thresholds) + 1
    # Sums about the node's mean, so that large values lose no digits when squared.
    centre = column.mean_where(np.ones(len(column), bool))
    deviations = column.targets - centre
    sums = [np.bincount(groups, column.weights * deviations**power, count) for power in (1, 2)]
    by_group = np.column_stack([column.tally(groups, count), *sums])
    left = by_group.cumsum(axis=0)[:-1]
    right = by_group[::-1].cumsum(axis=0)[::-1][1:]
    return Sides(
        thresholds=thresholds,
        margins=np.minimum(thresholds - distinct[gaps - 1], distinct[gaps] - thresholds),
        gains=shown["gain"].to_numpy(),
        left=_side(node, left, centre),
        right=_side(node, right, centre),
        start=shown.index.tolist().index(own),
        all_cuts=len(cuts),
    )


def _side(node: NodeScores, sums: Floats, centre: float) -> Side:
    """`sums` has a column for each class's weight, and then the sums of the deviations and of their squares."""
    weights = sums[:, :-2]
    totals = weights.sum(axis=1)
    offsets = sums[:, -2] / totals
    if node.model.schema.target.numeric:
        impurities = np.maximum(sums[:, -1] / totals - offsets**2, 0)
    else:
        impurities = node.impurities_of(weights * node.class_weights)
    return Side(weights, centre + offsets, impurities)
