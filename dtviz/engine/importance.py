"""How much each attribute does for a tree, by the tree's own counts."""

import numpy as np
import scipy

from dtviz.engine.model import Model
from dtviz.engine.tree import ROOT, Tree
from dtviz.schema import Floats, Ints


def of_attributes(model: Model) -> Floats:
    """By attribute: rpart's importance under CART, and otherwise the bits gained."""
    return improvements(model) if model.options.cart else information(model.tree)


def shares(model: Model) -> Floats:
    """The same, scaled to sum to 1. All are 0 for a tree of one leaf."""
    importance = of_attributes(model)
    return importance / importance.sum() if importance.any() else importance


def improvements(model: Model) -> Floats:
    """By attribute: the impurity that its tests remove. A surrogate is credited with its adjusted agreement of that."""
    tree = model.tree
    weight = np.add.reduceat(tree.counts["weight"] * model.split_weights[tree.counts["label"]], tree["first_count"])
    by_measure = {"gini": tree.score, "entropy": tree.gain * np.log(2), "variance": tree.gain}  # rpart counts in nats
    removed = (weight * by_measure[model.criterion.impurity])[tree.inner]
    first, last = tree["first_surrogate"][tree.inner], tree["last_surrogate"][tree.inner]
    lengths = last - first
    surrogates = tree.tests.surrogates[np.repeat(last - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]
    attributes = np.append(tree.attribute[tree.inner], surrogates["attribute"])
    credits = np.append(removed, np.repeat(removed, lengths) * surrogates["adjusted"])
    return np.bincount(attributes, credits, len(tree.arity)).astype(np.float64)


def information(tree: Tree) -> Floats:
    """By attribute: the bits that its tests gain, for the average training row.

    From the nodes' class counts, since the gain noted in growth no longer holds once a subtree is raised.
    """
    node = np.repeat(np.arange(len(tree)), tree["last_count"] - tree["first_count"])
    labels, shape = tree.counts["label"], (len(tree), len(tree.class_weights))
    weights, below = tree.counts["weight"] * tree.class_weights[labels], node != ROOT
    own = _bits(scipy.sparse.csr_array((weights, (node, labels)), shape))
    # A parent is taken as the sum of its children, so that fragments withheld from them do not pass for gain.
    before = _bits(scipy.sparse.csr_array((weights[below], (tree["parent"][node[below]], labels[below])), shape))
    gained = before - np.bincount(tree["parent"][1:], own[1:], len(tree))
    total = np.bincount(tree["attribute"][tree.inner], gained[tree.inner], len(tree.arity)) / weights[~below].sum()
    return np.where(total > 1e-12, total, 0.0)


def _bits(counts: "scipy.sparse.csr_array") -> Floats:
    """Each node's entropy times its weight."""
    weights, terms = counts.sum(axis=1), counts.copy()
    terms.data = scipy.special.xlogy(terms.data, terms.data)
    return (scipy.special.xlogy(weights, weights) - terms.sum(axis=1)) / np.log(2)


def tests_of(tree: Tree) -> Ints:
    """By attribute: the number of nodes that test it."""
    return np.bincount(tree["attribute"][tree.inner], minlength=len(tree.arity))
