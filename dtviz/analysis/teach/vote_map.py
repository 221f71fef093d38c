"""A map of two attributes, on which many trees' vote can be drawn."""

from dataclasses import dataclass

import numpy as np

from dtviz.analysis.teach.ensemble import Ensemble
from dtviz.schema import Attribute, Examples, Floats, Ints

CELLS, MOST_VALUES = 40, 8  # along an axis of numbers, and of categories
MOST_DOTS = 400
SCATTER = 0.35  # of a category's cell, either way, so that equal rows do not hide one another


@dataclass(frozen=True, eq=False)
class Axis:
    """Numbers lie at their own value, and categories at 0, 1, 2 and so on."""

    position: int
    attribute: Attribute
    values: Floats  # one for each cell
    edges: Floats

    @classmethod
    def of(cls, position: int, attribute: Attribute, column: Floats) -> "Axis":
        known = column[np.isfinite(column)]
        if attribute.ordered:
            low, high = np.quantile(known, [0.005, 0.995] if len(known) > MOST_DOTS else [0, 1]).tolist()
            margin = 0.04 * (high - low) or 0.5
            edges = np.linspace(low - margin, high + margin, CELLS + 1)
            return cls(position, attribute, (edges[:-1] + edges[1:]) / 2, edges)
        codes, counts = np.unique(known, return_counts=True)
        shown = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_VALUES]])
        return cls(position, attribute, shown, np.linspace(-0.5, len(shown) - 0.5, len(shown) + 1))

    def places(self, examples: Examples) -> Floats:
        """NaN for a row that is off the map."""
        column = examples.values[self.position]
        if self.attribute.ordered:
            return np.where((self.edges[0] <= column) & (column <= self.edges[-1]), column, np.nan)
        cells = np.where(np.isin(column, self.values), np.searchsorted(self.values, column), np.nan)
        return cells + _scattered(len(column), self.position)


def _scattered(rows: int, seed: int) -> Floats:
    return np.random.default_rng(seed).uniform(-SCATTER, SCATTER, rows)


@dataclass(frozen=True, eq=False)
class VoteMap:
    across: Axis
    up: Axis | None  # None if there is only one attribute
    votes: list[np.ndarray]  # after each round, [cell up, cell across]
    dots: Ints  # the training rows that are drawn
    x: Floats  # where they lie
    y: Floats

    @property
    def edges_up(self) -> Floats:
        return self.up.edges if self.up else np.array([-0.5, 0.5])


def vote_map(ensemble: Ensemble, training: Examples) -> VoteMap | None:
    """Of the two attributes that the trees lean on most, with the others at their middle or commonest value."""
    attributes = ensemble.schema.attributes
    used = [position for position in _most_used(ensemble) if np.isfinite(training.values[position]).any()][:2]
    if not used:
        return None
    across, *rest = (Axis.of(position, attributes[position], training.values[position]) for position in used)
    up = rest[0] if rest else None
    height = len(up.values) if up else 1
    usual = np.array([_usual(attribute, column) for attribute, column in zip(attributes, training.values, strict=True)])
    grid = np.repeat(usual[:, None], height * len(across.values), axis=1)
    grid[across.position] = np.tile(across.values, height)
    if up:
        grid[up.position] = np.repeat(up.values, len(across.values))
    _, votes = ensemble.answers(Examples(grid, np.zeros(grid.shape[1], training.labels.dtype)))
    x, y = across.places(training), up.places(training) if up else _scattered(len(training), len(attributes))
    dots = np.flatnonzero(np.isfinite(x + y))
    dots = dots[:: 1 + len(dots) // (MOST_DOTS + 1)]
    return VoteMap(across, up, [vote.reshape(height, -1) for vote in votes], dots, x[dots], y[dots])


def _most_used(ensemble: Ensemble) -> list[int]:
    """By the training rows that their tests part."""
    use = np.zeros(len(ensemble.schema.attributes))
    for one in ensemble.rounds:
        tree = one.model.tree
        np.add.at(use, tree.attribute[tree.inner], one.say * tree.weight[tree.inner])
    return np.argsort(-use, kind="stable").tolist()


def _usual(attribute: Attribute, column: Floats) -> float:
    known = column[np.isfinite(column)]
    if not len(known):
        return np.nan
    return float(np.median(known) if attribute.ordered else np.bincount(known.astype(int)).argmax())
