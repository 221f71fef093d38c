"""C4.5's error-based pruning: keep a subtree, replace it with a leaf, or raise its heaviest branch."""

import math
from typing import NamedTuple

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.c45 import pessimistic_errors
from dtviz.engine.kernels.compiler import Kernel, helper, tight
from dtviz.engine.kernels.distribute import child_rows, group_training_rows
from dtviz.engine.kernels.native import by_reference
from dtviz.engine.kernels.nodes import add_children, child_on, describe, room, withheld
from dtviz.engine.kernels.records import (
    COUNT,
    DECISION,
    EPSILON,
    LEAF,
    NODE,
    NONE,
    Array,
    Hand,
    LeafReason,
    Policy,
    Record,
    Rows,
    Table,
    Tests,
    Verdict,
)

SLACK = 0.1  # the simpler tree wins unless it is worse by this many errors


@by_reference
class Pessimism(NamedTuple):
    confidence: float
    z: float
    allowance: int  # row visits that trials of raising may take; 0 for no raising
    limit: int  # stop after this many decisions
    halt: Array  # another thread sets its one flag to end the work


@Kernel
def prune_by_estimates(
    table: Table, policy: Policy, tests: Tests, pessimism: Pessimism, nodes: Array, counts: Array, rows: Rows
) -> tuple[Array, Array, Array, int]:
    """Prune these copies, children first. Returns nodes and counts to renumber, the decisions, and the row visits."""
    used = len(nodes)
    counted = len(counts)
    estimates = zeros(used)
    decisions = zeros(0, DECISION)
    decided = visits = 0
    stack = [(0, rows, group_training_rows(table, policy, tests, nodes[0], rows), 0)]
    while stack and decided < pessimism.limit and not pessimism.halt[0]:
        node, rows, groups, done = stack.pop()
        first = nodes[node]["first_child"]
        if done < nodes[node]["children"]:
            stack.append((node, rows, groups, done + 1))
            child = nodes[first + done]
            if child["attribute"] == LEAF:
                estimates[first + done] = _estimate(table, pessimism, child, counts)
            else:
                arrived = child_rows(groups, child["branch"], child["share"], policy.lightest)
                stack.append((first + done, arrived, group_training_rows(table, policy, tests, child, arrived), 0))
            continue

        if nodes[node]["hand"] != Hand.NO:
            continue
        subtree = 0.0
        leaf = _estimate(table, pessimism, nodes[node], counts)
        raised = math.inf
        heaviest = first
        for child in range(first, first + done):
            subtree += estimates[child]
            if nodes[heaviest]["weight"] - nodes[child]["weight"] < EPSILON:
                heaviest = child
        if visits < pessimism.allowance and nodes[heaviest]["attribute"] == LEAF:
            raised = leaf
        elif visits < pessimism.allowance:
            raised, tried = _try(table, policy, tests, pessimism, nodes, heaviest, rows)
            visits += tried
        decisions = room(decisions, decided + 1)
        decision = decisions[decided]
        decided += 1
        decision["origin"] = nodes[node]["origin"]
        decision["child"] = nodes[heaviest]["branch"]
        decision["rows"] = nodes[node]["weight"]
        decision["subtree"] = subtree
        decision["leaf"] = leaf
        decision["raised"] = raised

        if leaf - (min(subtree, raised) + SLACK) < EPSILON:
            decision["verdict"] = Verdict.REPLACE.value
            estimates[node] = leaf
            nodes[node]["attribute"] = LEAF
            nodes[node]["children"] = 0
            nodes[node]["stop"] = LeafReason.PRUNED.value
        elif raised - (subtree + SLACK) < EPSILON:
            decision["verdict"] = Verdict.RAISE.value
            _take_test(nodes[node], nodes[heaviest])
            nodes[node]["raised"] = 1
            nodes, used, counts, counted = _redistribute(table, policy, tests, nodes, used, counts, counted, node, rows)
            estimates = room(estimates, used)
            stack.append((node, rows, group_training_rows(table, policy, tests, nodes[node], rows), 0))
        else:
            estimates[node] = subtree
    return nodes[:used], counts[:counted], decisions[:decided], visits


@tight
def _estimate(table: Table, pessimism: Pessimism, node: Record, counts: Array) -> float:
    total, majority = 0.0, 0.0
    for index in range(node["first_count"], node["last_count"]):
        weight = counts[index]["weight"] * table.class_weights[counts[index]["label"]]
        total, majority = total + weight, max(majority, weight)
    return pessimistic_errors(total, total - majority, pessimism.confidence, pessimism.z)


@tight
def _take_test(node: Record, source: Record) -> None:
    node["attribute"] = source["attribute"]
    node["stop"] = source["stop"]
    node["left"] = source["left"]
    node["gain"], node["score"] = source["gain"], source["score"]
    node["threshold"], node["bound"], node["margin"] = source["threshold"], source["bound"], source["margin"]
    node["first_side"], node["last_side"] = source["first_side"], source["last_side"]
    node["first_surrogate"], node["last_surrogate"] = source["first_surrogate"], source["last_surrogate"]
    node["first_child"], node["children"] = source["first_child"], source["children"]


@helper
def _try(
    table: Table, policy: Policy, tests: Tests, pessimism: Pessimism, nodes: Array, top: int, rows: Rows
) -> tuple[float, int]:
    """The estimated errors if all these rows went through the subtree at `top`, and the row visits that took."""
    leaf, counts = zeros(1, NODE), zeros(len(table.class_weights), COUNT)
    total, visits = 0.0, 0
    stack = [(top, group_training_rows(table, policy, tests, nodes[top], rows))]
    while stack:
        node, groups = stack.pop()
        for branch in range(len(groups.reached)):
            if groups.reached[branch]:
                child = child_on(nodes, nodes[node]["first_child"], nodes[node]["children"], branch)
                arrived = child_rows(groups, branch, groups.shares[branch], policy.lightest)
                visits += len(arrived.keys)
                if child == NONE or nodes[child]["attribute"] == LEAF:
                    describe(leaf[0], arrived, table.weights, counts, 0)
                    total += _estimate(table, pessimism, leaf[0], counts)
                else:
                    stack.append((child, group_training_rows(table, policy, tests, nodes[child], arrived)))
    return total, visits


@helper
def _redistribute(
    table: Table,
    policy: Policy,
    tests: Tests,
    nodes: Array,
    used: int,
    counts: Array,
    counted: int,
    top: int,
    rows: Rows,
) -> tuple[Array, int, Array, int]:
    """Send the rows through the subtree at `top` for good. Its nodes are written anew, as empty branches may fill."""
    stack = [(top, group_training_rows(table, policy, tests, nodes[top], rows))]
    while stack:
        node, groups = stack.pop()
        nodes = room(nodes, used + len(groups.reached))
        old_first, old_children = nodes[node]["first_child"], nodes[node]["children"]
        first, used = used, add_children(nodes, node, groups, used)
        for child in range(first, used):
            branch = nodes[child]["branch"]
            arrived = child_rows(groups, branch, groups.shares[branch], policy.lightest)
            counts = room(counts, counted + len(table.class_weights))
            counted = describe(nodes[child], arrived, table.weights, counts, counted)
            nodes[child]["withheld"] = withheld(groups, table.weights, branch, policy.lightest)
            nodes[child]["stop"] = LeafReason.RAISED.value
            old = child_on(nodes, old_first, old_children, branch)
            if old != NONE:
                _take_test(nodes[child], nodes[old])
                nodes[child]["origin"] = nodes[old]["origin"]
                if nodes[child]["stop"] != LeafReason.SPLIT and nodes[child]["weight"] - nodes[old]["weight"] > EPSILON:
                    nodes[child]["stop"] = LeafReason.RAISED.value
            if nodes[child]["attribute"] != LEAF:
                stack.append((child, group_training_rows(table, policy, tests, nodes[child], arrived)))
    return nodes, used, counts, counted
