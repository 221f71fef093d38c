"""The rules that keep a node a leaf."""

import math

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.compiler import helper, tight
from dtviz.engine.kernels.nodes import class_of, row_weight
from dtviz.engine.kernels.records import EPSILON, Array, Groups, LeafReason, Policy, Record, Rows, Table
from dtviz.engine.measures import chi_squared_of_branch


@tight
def size_at(node: Record, policy: Policy, rows: Rows) -> float:
    """What the minimum rows are compared with: under CART the rows, and otherwise their weight."""
    if not policy.cart:
        return node["weight"]
    size = 0.0
    for fraction in rows.fractions:
        size += fraction
    return size


@tight
def too_few(policy: Policy, size: float) -> bool:
    return max(2 * policy.min_rows, policy.min_split) - size > EPSILON


@tight
def reason_to_stop(node: Record, policy: Policy, rows: Rows) -> int:
    """Why the node is not even worth scoring, or `SPLIT`."""
    if node["errors"] <= 0 or (node["errors"] < EPSILON and not policy.cart):
        return LeafReason.PURE.value
    if not (policy.c45 or policy.cart) and node["errors"] < 1 - EPSILON:
        return LeafReason.NEARLY_PURE.value
    if too_few(policy, size_at(node, policy, rows)):
        return LeafReason.FEW_ROWS.value
    return LeafReason.MAX_DEPTH.value if node["depth"] >= policy.max_depth else LeafReason.SPLIT.value


@tight
def risk_as_leaf(node: Record, present: Array, losses: Array) -> float:
    """The cost of the node's cheapest class, or without `losses` its errors."""
    risk = math.inf if len(losses) else node["errors"]
    for predicted in range(len(losses)):
        cost = 0.0
        for entry in present:
            cost += entry["weight"] * losses[entry["label"], predicted]
        risk = min(risk, cost)
    return risk


@helper
def significant(table: Table, z: float, groups: Groups) -> bool:
    """Whether branch and class are related among the known values, by the χ² test."""
    classes = len(table.class_weights)
    by_class = _class_weights(groups, table.weights, 0, groups.starts[-2], classes)
    statistic = 0.0
    branches = present = 0
    for weight in by_class:
        present += int(weight > 0)
    for branch in range(len(groups.shares)):
        first, last = groups.starts[branch], groups.starts[branch + 1]
        if first < last:
            statistic += chi_squared_of_branch(_class_weights(groups, table.weights, first, last, classes), by_class)
            branches += 1
    freedom = max((branches - 1) * (present - 1), 0)
    if freedom < len(table.critical):
        return statistic >= table.critical[freedom]
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's approximation, good to six digits out here
    return statistic >= freedom * (1 - spread + z * math.sqrt(spread)) ** 3


@helper
def _class_weights(groups: Groups, weights: Array, first: int, last: int, classes: int) -> Array:
    by_class = zeros(classes)
    for index in range(first, last):
        by_class[class_of(groups.keys[index])] += groups.fractions[index] * row_weight(weights, groups.keys[index])
    return by_class
