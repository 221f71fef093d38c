"""Prediction, for the finished tree and for every size on the way to it.

A row with an unknown value goes down every branch. What those branches say is summed once, for all such rows.
"""

from typing import NamedTuple

import numpy as np

from dtviz.engine.kernels.answers import Predictor, Truth, add_scores, answer, loss
from dtviz.engine.kernels.arrays import empty, zeros
from dtviz.engine.kernels.compiler import Kernel, helper, inlined, tight
from dtviz.engine.kernels.distribute import empty_groups, group_rows
from dtviz.engine.kernels.nodes import child_on, row_weight
from dtviz.engine.kernels.records import LEAF, NONE, ROW_MASK, Array, Groups, Rows


class Ends(NamedTuple):
    """Where the rows from `first` on have ended so far."""

    first: int
    outcomes: Array
    scores: Array
    all_scores: bool


class Ledger(NamedTuple):
    """How the rows from `first` on fare under the splits made so far."""

    first: int
    said: Array
    losses: Array
    scores: Array  # only of rows that are in fragments


@helper
def whole_rows(first: int, last: int) -> Rows:
    rows = Rows(empty(last - first, np.int64), empty(last - first))
    for index in range(last - first):
        rows.keys[index], rows.fractions[index] = first + index, 1.0
    return rows


@helper
def rows_for(nodes: Array, groups: Groups, child: int) -> Rows:
    """Its branch's own rows, and then its share of the unknown ones. Prediction needs no order among them."""
    first, last = groups.starts[nodes[child]["branch"]], groups.starts[nodes[child]["branch"] + 1]
    unknown = groups.starts[-1] - groups.starts[-2]
    if unknown == 0 or nodes[child]["share"] == 0:
        return Rows(groups.keys[first:last], groups.fractions[first:last])
    rows = Rows(empty(last - first + unknown, np.int64), empty(last - first + unknown))
    _copy_group(groups, nodes[child]["branch"], 1.0, rows, 0)
    _copy_group(groups, len(groups.shares), nodes[child]["share"], rows, last - first)
    return rows


@tight
def _copy_group(groups: Groups, branch: int, share: float, rows: Rows, start: int) -> None:
    first, last = groups.starts[branch], groups.starts[branch + 1]
    keys, fractions = groups.keys[first:last], groups.fractions[first:last]
    new_keys, new_fractions = rows.keys[start:], rows.fractions[start:]
    for index in range(len(keys)):
        new_keys[index], new_fractions[index] = keys[index], fractions[index] * share


@tight
def taker(nodes: Array, node: int, branches: int, branch: int) -> int:
    """Who gets a group's rows undivided: a child, or the node itself if no child takes them. NONE if they divide."""
    first = nodes[node]["first_child"]
    if branch < branches:
        child = child_on(nodes, first, nodes[node]["children"], branch)
        return node if child == NONE else child
    found = node
    for child in range(first, first + nodes[node]["children"]):
        if nodes[child]["share"] == 1:
            return child
        if nodes[child]["share"] > 0:
            found = NONE
    return found


@tight
def _blend_children(predictor: Predictor, node: int, only_leaves: bool, blend: Array) -> int:
    """Add each child's scores, times its share. Returns the first with the largest share, or NONE if none has any."""
    nodes = predictor.nodes
    heaviest, record = NONE, 0.0
    for child in range(nodes[node]["first_child"], nodes[node]["first_child"] + nodes[node]["children"]):
        if nodes[child]["attribute"] == LEAF or not only_leaves:
            add_scores(predictor, child, nodes[child]["share"], blend)
            if nodes[child]["share"] > record:
                heaviest, record = child, nodes[child]["share"]
    return heaviest


@tight
def _clear(blend: Array) -> None:
    for label in range(len(blend)):
        blend[label] = 0.0


@inlined
def _add_blend(blend: Array, fraction: float, scores: Array, row: int) -> None:
    if len(blend) == 2:  # the usual case, in which a loop would cost more than the sums
        scores[row, 0] += fraction * blend[0]
        scores[row, 1] += fraction * blend[1]
        return
    for label in range(len(blend)):
        scores[row, label] += fraction * blend[label]


@tight
def _is_left_of(nodes: Array, node: int, other: int) -> bool:
    while nodes[node]["depth"] > nodes[other]["depth"]:
        node = nodes[node]["parent"]
    while nodes[other]["depth"] > nodes[node]["depth"]:
        other = nodes[other]["parent"]
    return node < other


@inlined
def _note_place(nodes: Array, outcomes: Array, row: int, node: int, empty_branch: int, fraction: float) -> None:
    """A row's place is where the most of it ends, and on a tie the leftmost."""
    outcome = outcomes[row]
    if fraction >= outcome["weight"] and (fraction > outcome["weight"] or _is_left_of(nodes, node, outcome["node"])):
        outcome["node"], outcome["empty_branch"], outcome["weight"] = node, empty_branch, fraction


@tight
def _end_at(predictor: Predictor, node: int, empty_branch: int, keys: Array, fractions: Array, ends: Ends) -> None:
    for index in range(len(keys)):
        row = (keys[index] - ends.first) & ROW_MASK
        if fractions[index] < 1 or ends.all_scores:
            add_scores(predictor, node, fractions[index], ends.scores[row])
        _note_place(predictor.nodes, ends.outcomes, row, node, empty_branch, fractions[index])


@tight
def _end_below(predictor: Predictor, node: int, groups: Groups, blend: Array, ends: Ends) -> None:
    """End the rows that reach a node's leaves, and those that it answers for itself."""
    nodes, branches = predictor.nodes, len(groups.shares)
    for branch in range(branches + 1):
        first, last = groups.starts[branch], groups.starts[branch + 1]
        if first == last:
            continue
        keys, fractions = groups.keys[first:last], groups.fractions[first:last]
        end = taker(nodes, node, branches, branch)
        if end == node:
            _end_at(predictor, node, branch if branch < branches else NONE, keys, fractions, ends)
        elif end != NONE and nodes[end]["attribute"] == LEAF:
            _end_at(predictor, end, NONE, keys, fractions, ends)
        elif end == NONE:
            _clear(blend)
            heaviest = _blend_children(predictor, node, True, blend)
            share = nodes[heaviest]["share"]
            for index in range(0 if heaviest == NONE else len(keys)):
                row = (keys[index] - ends.first) & ROW_MASK
                _add_blend(blend, fractions[index], ends.scores, row)
                _note_place(nodes, ends.outcomes, row, heaviest, NONE, fractions[index] * share)


@Kernel
def predict_rows(
    predictor: Predictor, values: Array, first: int, outcomes: Array, scores: Array, all_scores: bool
) -> None:
    """Fill in the rows from `first` on. Unless `all_scores`, only rows that end in several leaves get `scores`."""
    nodes, rule = predictor.nodes, predictor.rule
    ends = Ends(first, outcomes, scores, all_scores)
    blend = empty(scores.shape[1])
    stack = [(0, empty_groups(0, 0))]  # nodes with their parents' groups, so that few copies of rows are alive
    while stack:
        node, above = stack.pop()
        rows = rows_for(nodes, above, node) if node else whole_rows(first, first + len(outcomes))
        if nodes[node]["attribute"] == LEAF:
            _end_at(predictor, node, NONE, rows.keys, rows.fractions, ends)
        elif len(rows.keys):
            groups = group_rows(values, predictor.tests, nodes[node], rows)
            _end_below(predictor, node, groups, blend, ends)
            first_child = nodes[node]["first_child"]
            for child in range(first_child + nodes[node]["children"] - 1, first_child - 1, -1):
                if nodes[child]["attribute"] != LEAF:
                    stack.append((child, groups))
    for row in range(len(outcomes)):
        outcome = outcomes[row]
        whole = outcome["weight"] == 1
        outcome["value"] = predictor.answers[outcome["node"]] if whole else answer(rule, scores[row])
        outcome["label"] = 0 if rule.numeric else int(outcome["value"])


@inlined
def _judge(numeric: bool, truth: Truth, ledger: Ledger, row: int, said: float, change: Array) -> None:
    """Add to `change` what a row's new answer does to the weighted sums of the losses and of their squares."""
    lost = loss(numeric, truth, ledger.first + row, said)
    weight = row_weight(truth.weights, ledger.first + row)
    change[0] += weight * (lost - ledger.losses[row])
    change[1] += weight * (lost**2 - ledger.losses[row] ** 2)
    ledger.said[row], ledger.losses[row] = said, lost


@tight
def _split(
    predictor: Predictor, truth: Truth, node: int, groups: Groups, shift: Array, ledger: Ledger, change: Array
) -> None:
    """Let a node's children answer in its place."""
    rule, branches = predictor.rule, len(groups.shares)
    for branch in range(branches + 1):
        first, last = groups.starts[branch], groups.starts[branch + 1]
        end = node if first == last else taker(predictor.nodes, node, branches, branch)
        if end == node:
            continue
        _clear(shift)
        add_scores(predictor, node, -1.0, shift)
        if end == NONE:
            _blend_children(predictor, node, False, shift)
        else:
            add_scores(predictor, end, 1.0, shift)
        keys, fractions = groups.keys[first:last], groups.fractions[first:last]
        for index in range(len(keys)):
            row, fraction = (keys[index] - ledger.first) & ROW_MASK, fractions[index]
            if fraction == 1 and end != NONE:
                said = predictor.answers[end]
            else:
                if fraction == 1:
                    add_scores(predictor, node, 1.0, ledger.scores[row])
                _add_blend(shift, fraction, ledger.scores, row)
                said = answer(rule, ledger.scores[row])
            if said != ledger.said[row]:
                _judge(rule.numeric, truth, ledger, row, said, change)


@Kernel
def loss_by_step(
    predictor: Predictor, values: Array, truth: Truth, first: int, last: int, order: Array, classes: int
) -> Array:
    """These rows' loss and squared loss under one leaf, then the change in each as each node in `order` is split."""
    nodes = predictor.nodes
    changes = zeros((len(order) + 1, 2))
    ledger = Ledger(first, empty(last - first), zeros(last - first), zeros((last - first, classes)))
    shift = empty(classes)
    for row in range(last - first):
        _judge(predictor.rule.numeric, truth, ledger, row, predictor.answers[0], changes[0])
    nobody = whole_rows(0, 0)
    waiting = [nobody] * len(nodes)
    waiting[0] = whole_rows(first, last)
    for step, node in enumerate(order):
        rows = waiting[node]
        if len(rows.keys):
            waiting[node] = nobody
            groups = group_rows(values, predictor.tests, nodes[node], rows)
            _split(predictor, truth, node, groups, shift, ledger, changes[step + 1])
            first_child = nodes[node]["first_child"]
            for child in range(first_child, first_child + nodes[node]["children"]):
                if nodes[child]["attribute"] != LEAF:
                    waiting[child] = rows_for(nodes, groups, child)
    return changes
