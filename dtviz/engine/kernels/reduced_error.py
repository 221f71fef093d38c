"""Reduced-error pruning. A row with unknown values reaches several leaves, so each row's class scores are kept."""

import numpy as np

from dtviz.engine.kernels.answers import TIE, Predictor, Truth, add_scores, answer, loss
from dtviz.engine.kernels.arrays import empty, zeros
from dtviz.engine.kernels.compiler import Kernel, helper, tight
from dtviz.engine.kernels.descend import rows_for, taker, whole_rows
from dtviz.engine.kernels.distribute import group_rows
from dtviz.engine.kernels.nodes import row_weight
from dtviz.engine.kernels.records import DECISION, LEAF, NONE, Array, Groups, Hand, Rows, Verdict


@Kernel
def decide_by_validation(
    predictor: Predictor, values: Array, truth: Truth, said: Array, scores: Array, halt: Array
) -> Array:
    """A decision for each inner node, children first, given what the whole tree `said` and its `scores`.

    `settled` sums the answers of the leaves passed so far, so a subtree's part in a row's scores is what it gained
    between entering the subtree and leaving it.
    """
    nodes = predictor.nodes
    settled = zeros(scores.shape)
    decisions = zeros(len(nodes), DECISION)
    decided = 0
    rows = whole_rows(0, len(said))
    stack = [(0, rows, group_rows(values, predictor.tests, nodes[0], rows), _of_fragments(settled, rows), 0)]
    while stack and not halt[0]:
        node, rows, groups, on_entry, done = stack.pop()
        if done < nodes[node]["children"]:
            stack.append((node, rows, groups, on_entry, done + 1))
            child = nodes[node]["first_child"] + done
            arrived = rows_for(nodes, groups, child)
            if nodes[child]["attribute"] == LEAF:
                _settle(predictor, child, arrived, settled)
            else:
                below = group_rows(values, predictor.tests, nodes[child], arrived)
                stack.append((child, arrived, below, _of_fragments(settled, arrived), 0))
            continue
        _settle_stranded(predictor, node, groups, settled)
        if nodes[node]["hand"] != Hand.NO:
            continue
        would_say, shift = _as_leaf(predictor, node, rows, on_entry, settled, scores)
        decision = decisions[decided]
        decided += 1
        decision["origin"] = node
        decision["child"] = NONE
        decision["raised"] = np.inf
        for index, row in enumerate(rows.keys):
            weight = row_weight(truth.weights, row)
            decision["rows"] += weight
            decision["subtree"] += weight * loss(predictor.rule.numeric, truth, row, said[row])
            decision["leaf"] += weight * loss(predictor.rule.numeric, truth, row, would_say[index])
        if decision["leaf"] <= decision["subtree"] * (1 + TIE):
            decision["verdict"] = Verdict.REPLACE.value
            _replace(rows, would_say, shift, said, settled, scores)
    return decisions[:decided]


@helper
def _of_fragments(scores: Array, rows: Rows) -> Array:
    """A copy of the scores of those rows that are not whole here."""
    count = 0
    for fraction in rows.fractions:
        count += int(fraction < 1)
    copy, count = empty((count, scores.shape[1])), 0
    for index, row in enumerate(rows.keys):
        if rows.fractions[index] < 1:
            for label in range(scores.shape[1]):
                copy[count, label] = scores[row, label]
            count += 1
    return copy


@tight
def _settle(predictor: Predictor, node: int, rows: Rows, settled: Array) -> None:
    for index in range(len(rows.keys)):
        if rows.fractions[index] < 1:
            add_scores(predictor, node, rows.fractions[index], settled[rows.keys[index]])


@tight
def _settle_stranded(predictor: Predictor, node: int, groups: Groups, settled: Array) -> None:
    """The rows that no child takes."""
    for branch in range(len(groups.shares) + 1):
        first, last = groups.starts[branch], groups.starts[branch + 1]
        if first < last and taker(predictor.nodes, node, len(groups.shares), branch) == node:
            _settle(predictor, node, Rows(groups.keys[first:last], groups.fractions[first:last]), settled)


@helper
def _as_leaf(
    predictor: Predictor, node: int, rows: Rows, shift: Array, settled: Array, scores: Array
) -> tuple[Array, Array]:
    """What each row would be told if the node were a leaf, and how the fragments' scores would shift."""
    would_say = np.full(len(rows.keys), predictor.answers[node])
    trial = empty(scores.shape[1])
    fragment = 0
    for index, row in enumerate(rows.keys):
        if rows.fractions[index] < 1:
            add_scores(predictor, node, rows.fractions[index], shift[fragment])
            for label in range(len(trial)):
                shift[fragment, label] -= settled[row, label]
                trial[label] = scores[row, label] + shift[fragment, label]
            would_say[index] = answer(predictor.rule, trial)
            fragment += 1
    return would_say, shift


@tight
def _replace(rows: Rows, would_say: Array, shift: Array, said: Array, settled: Array, scores: Array) -> None:
    fragment = 0
    for index in range(len(rows.keys)):
        row = rows.keys[index]
        said[row] = would_say[index]
        if rows.fractions[index] < 1:
            for label in range(scores.shape[1]):
                scores[row, label] += shift[fragment, label]
                settled[row, label] += shift[fragment, label]
            fragment += 1
