"""Sends rows down a tree."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dtviz.engine import outcomes
from dtviz.engine.blocks import blocks_of
from dtviz.engine.kernels.answers import Predictor, Truth
from dtviz.engine.kernels.descend import loss_by_step, predict_rows
from dtviz.engine.kernels.distribute import part_rows, rows_of_branch
from dtviz.engine.kernels.records import NONE, OUTCOME, Array, Rows, writable
from dtviz.engine.threads import each, thread_count
from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.schema import Examples, Floats, Ints


def predictor_of(tree: Tree) -> Predictor:
    answers = np.array(tree.mean if tree.numeric else tree.vote, np.float64)
    return Predictor(tree.nodes, tree.tests, outcomes.scores_of(tree), answers, outcomes.rule_of(tree))


def descend(
    tree: Tree, examples: Examples, scores: Floats | None = None, all_scores: bool = False, n_jobs: int | None = None
) -> Array:
    """Each row's `OUTCOME`. See `predict_rows` for the class `scores`."""
    ends = np.zeros(len(examples), OUTCOME)
    predictor = predictor_of(tree)
    values = writable(examples.values)

    def send(rows: range) -> None:
        block = slice(rows.start, rows.stop)
        part = np.zeros((len(rows), len(tree.class_weights))) if scores is None else scores[block]
        predict_rows(values.size, predictor, values, rows.start, ends[block], part, all_scores)

    each(send, blocks_of(tree, examples), thread_count(n_jobs, values.size))
    return ends


def predict(tree: Tree, examples: Examples, n_jobs: int | None = None) -> Array:
    """Each row's class code, or its number."""
    return descend(tree, examples, n_jobs=n_jobs)["value" if tree.numeric else "label"]


def probabilities(tree: Tree, examples: Examples, n_jobs: int | None = None) -> Floats:
    """[row, class], with classes in the schema's order, after class weights."""
    scores = np.zeros((len(examples), len(tree.class_weights)))
    descend(replace(tree, cutoff=None) if tree.cutoff else tree, examples, scores, True, n_jobs)
    return scores / scores.sum(axis=1, keepdims=True)


def rates(tree: Tree, examples: Examples, n_jobs: int | None = None) -> Floats:
    """The same without class weights."""
    return probabilities(replace(tree, class_weights=np.ones(len(tree.class_weights))), examples, n_jobs)


def accuracy(tree: Tree, examples: Examples, n_jobs: int | None = None) -> float:
    return float(np.average(predict(tree, examples, n_jobs) == examples.labels, weights=examples.weights))


def place_of(outcome: Array) -> Place:
    """Where a row ends, or the most of it."""
    branch = int(outcome["empty_branch"])
    return Place(int(outcome["node"]), None if branch == NONE else branch)


def truth_of(examples: Examples, costs: Floats | None) -> Truth:
    """`costs` may have a last line for a class that training never saw. Without one, each such row costs 1."""
    if costs is not None and len(costs) == costs.shape[1]:
        costs = np.vstack([costs, np.ones(len(costs))])
    return Truth(
        np.array(examples.labels, np.float64),
        np.array(() if examples.weights is None else examples.weights, np.float64),
        np.empty((0, 0)) if costs is None else np.array(costs, np.float64, order="C"),
    )


def loss_as_grown(
    tree: Tree, examples: Examples, order: Ints, costs: Floats | None = None, n_jobs: int | None = None
) -> tuple[Floats, Floats]:
    """Σ weight·loss and Σ weight·loss² under one leaf, and after each split in `order`.

    A row's loss is its squared error, or `costs[actual, predicted]`, or else 1 if it is wrong.
    """
    predictor = predictor_of(tree)
    truth = truth_of(examples, costs)
    values = writable(examples.values)
    steps = np.array(order, np.int64)

    def count(rows: range) -> Array:
        return loss_by_step(
            values.size, predictor, values, truth, rows.start, rows.stop, steps, len(tree.class_weights)
        )

    changes = each(count, blocks_of(tree, examples), thread_count(n_jobs, values.size))
    losses, squares = np.maximum(np.cumsum(sum(changes, np.zeros((len(order) + 1, 2))), axis=0), 0.0).T
    return losses, squares


def trail(tree: Tree, examples: Examples, row: int = 0) -> Iterator[tuple[Place, float]]:
    """Every place that a row passes or ends in, with the fraction of it that gets there."""
    stack = [(Place(ROOT), Rows(np.array([row]), np.ones(1)))]
    while stack:
        place, rows = stack.pop()
        yield place, float(rows.fractions[0])
        if tree.is_leaf(place):
            continue
        groups = part_rows(1, writable(examples.values), tree.tests, tree.nodes, place.node, rows)
        for branch, child in reversed(list(enumerate(tree.branches(place.node)))):
            arrived = rows_of_branch(1, groups, branch, 0.0 if child.empty else float(tree["share"][child.node]), 0.0)
            if len(arrived.keys):
                stack.append((child, arrived))
