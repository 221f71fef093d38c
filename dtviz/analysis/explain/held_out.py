"""The rows that did not grow the tree, at one of its nodes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dtviz.engine.prediction import descend
from dtviz.engine.tree import ROOT, Tree
from dtviz.schema import Examples, Floats, Ints


@dataclass(frozen=True, eq=False)
class Held:
    weight: float
    rates: Floats  # by class
    mean: float = 0.0  # of a numeric target


def ends_of(tree: Tree, examples: Examples) -> Ints:
    """The node at which each row ends. A row that goes down several branches counts where most of it ends."""
    return descend(tree, examples)["node"].copy()


def held_at(tree: Tree, examples: Examples, node: int, ends: Callable[[Tree, Examples], Ints] = ends_of) -> Held:
    """`ends` lets a caller keep what all nodes share."""
    here = examples
    if node != ROOT:
        below = np.arange(len(tree)) == node
        for level in tree.levels()[tree.level[node] + 1 :]:
            below[level] = below[tree.parent[level]]
        here = replace(examples, values=examples.values[:0]).take(np.flatnonzero(below[ends(tree, examples)]))
    weights = np.ones(len(here)) if here.weights is None else here.weights
    total = float(weights.sum())
    if tree.numeric:
        return Held(total, np.empty(0), float(weights @ here.labels / (total or 1)))
    known = here.labels >= 0  # a class that training never saw has no rate
    return Held(total, np.bincount(here.labels[known], weights[known], len(tree.class_weights)) / (total or 1))
