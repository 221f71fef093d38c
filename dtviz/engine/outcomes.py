"""What each node of a tree answers, worked out from its counts, the class weights, the costs and the cut-off."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import scipy

from dtviz.engine.kernels.answers import Rule, answers_for
from dtviz.engine.kernels.nodes import first_best_classes
from dtviz.engine.kernels.records import NONE, Array
from dtviz.schema import Floats, Ints

if TYPE_CHECKING:
    from dtviz.engine.tree import Tree

MOST_SCORES = 2**20  # nodes × classes that are laid out at once


def weighted_counts(tree: "Tree") -> Array:
    counts = tree.counts.copy()
    counts["weight"] *= tree.class_weights[counts["label"]]
    return counts


def shares(tree: "Tree", counts: Array) -> Array:
    """Each node's counts, scaled to sum to 1. Where every class present has weight 0, the plain counts decide."""
    starts, lengths = tree["first_count"], tree["last_count"] - tree["first_count"]
    weights = counts["weight"]
    weights = np.where(np.repeat(np.add.reduceat(weights, starts), lengths) > 0, weights, tree.counts["weight"])
    scaled = counts.copy()
    scaled["weight"] = weights / np.repeat(np.add.reduceat(weights, starts), lengths)
    return scaled


def scores_of(tree: "Tree") -> Array:
    """Laid out like the counts: what is blended for a row that ends in several nodes, and then put to `rule_of`."""
    if not tree.numeric:
        return tree.rates if tree.cutoff else tree.probabilities
    means = tree.counts.copy()
    means["weight"] = tree.mean
    return means


def rule_of(tree: "Tree") -> Rule:
    if tree.cutoff:  # it is a true rate, so the class weights move into the costs
        return Rule(False, losses(tree.class_weights, tree.costs), int(tree.cutoff[0]), float(tree.cutoff[1]))
    return Rule(tree.numeric, np.empty((0, 0)) if tree.costs is None else tree.costs, NONE, 0.0)


def losses(class_weights: Floats, costs: Floats | None) -> Floats:
    """[actual, predicted]: the costs of errors, times the class weights."""
    return (1 - np.eye(len(class_weights)) if costs is None else costs) * class_weights[:, None]


def votes(tree: "Tree") -> Ints:
    if tree.costs is None and not tree.cutoff:
        return first_best_classes(len(tree), tree.nodes, tree.probabilities)
    entries, rule = scores_of(tree), rule_of(tree)
    starts = np.append(tree["first_count"], len(entries))
    scores = scipy.sparse.csr_array((entries["weight"], entries["label"], starts), (len(tree), len(tree.class_weights)))
    step = MOST_SCORES // len(tree.class_weights)
    blocks = (scores[first : first + step].toarray() for first in range(0, len(tree), step))
    return np.concatenate([answers_for(block.size, rule, block) for block in blocks]).astype(np.int64)


def risks(tree: "Tree") -> Floats:
    if tree.numeric:
        return tree["errors"].copy()
    counts, starts = weighted_counts(tree), tree["first_count"]
    if tree.costs is None:
        return np.add.reduceat(counts["weight"], starts) - np.maximum.reduceat(counts["weight"], starts)
    cheapest = np.repeat(replace(tree, cutoff=None).vote, tree["last_count"] - starts)
    return np.add.reduceat(counts["weight"] * tree.costs[counts["label"], cheapest], starts)
