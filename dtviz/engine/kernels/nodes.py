"""Writing and tidying node records."""

import math

import numpy as np

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.compiler import Kernel, helper, tight
from dtviz.engine.kernels.records import (
    CLASS_MASK,
    COUNT,
    EPSILON,
    LEAF,
    NODE,
    NONE,
    ROW_BITS,
    ROW_MASK,
    Array,
    Groups,
    Record,
    Rows,
)


@helper
def room(array: Array, needed: int) -> Array:
    """The array, or a longer copy of it."""
    if needed <= len(array):
        return array
    longer = zeros(2 * needed, array.dtype)
    for index in range(len(array)):
        longer[index] = array[index]
    return longer


@tight
def class_of(key: int) -> int:
    return (key >> ROW_BITS) & CLASS_MASK


@tight
def row_weight(weights: Array, key: int) -> float:
    """The user's weight for a row."""
    return weights[key & ROW_MASK] if len(weights) else 1.0


@tight
def describe(record: Record, rows: Rows, weights: Array, counts: Array, used: int) -> int:
    """Count a node's rows by class into `counts` from `used` on, and return the new `used`."""
    keys = rows.keys
    record["first_count"] = used
    total, majority, index = 0.0, 0.0, 0
    while index < len(keys):
        label, weight = keys[index] >> ROW_BITS, 0.0
        while index < len(keys) and keys[index] >> ROW_BITS == label:
            weight += rows.fractions[index] * row_weight(weights, keys[index])
            index += 1
        counts[used]["label"] = label
        counts[used]["weight"] = weight
        used += 1
        total += weight
        majority = max(majority, weight)
    record["last_count"] = used
    record["fragments"] = len(keys)
    record["weight"] = total
    record["errors"] = total - majority
    return used


@tight
def withheld(groups: Groups, weights: Array, branch: int, lightest: float) -> float:
    """The weight of the fragments that are too light to go down a branch."""
    total = 0.0
    if 0 < lightest < 1:
        for index in range(groups.starts[-2], groups.starts[-1]):
            fraction = groups.fractions[index] * groups.shares[branch]
            total += fraction * row_weight(weights, groups.keys[index]) if fraction < lightest else 0.0
    return total


@tight
def add_children(nodes: Array, node: int, groups: Groups, used: int) -> int:
    """Give a node one new leaf for each branch that its rows reach, and return the new `used`."""
    nodes[node]["first_child"] = used
    for branch in range(len(groups.reached)):
        if groups.reached[branch]:
            child = nodes[used]
            child["branch"] = branch
            child["share"] = groups.shares[branch]
            child["depth"] = nodes[node]["depth"] + 1
            child["attribute"] = LEAF
            child["origin"] = NONE
            child["ceiling"] = math.inf
            used += 1
    nodes[node]["children"] = used - nodes[node]["first_child"]
    return used


@tight
def child_on(nodes: Array, first: int, children: int, branch: int) -> int:
    """The one of these children that is on a branch, or NONE."""
    low, high = first, first + children
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if nodes[middle]["branch"] <= branch else (low, middle)
    return low if children and nodes[low]["branch"] == branch else NONE


@Kernel
def renumber(nodes: Array, counts: Array) -> tuple[Array, Array]:
    """What can be reached from the first node, numbered breadth-first."""
    kept, kept_counts = zeros(len(nodes), NODE), zeros(len(counts), COUNT)
    kept[0] = nodes[0]
    kept[0]["parent"] = NONE
    node, used, counted = 0, 1, 0
    while node < used:
        record = kept[node]
        first_child, first_count, last_count = record["first_child"], record["first_count"], record["last_count"]
        record["first_child"] = used
        record["first_count"] = counted
        for child in range(first_child, first_child + record["children"]):
            kept[used] = nodes[child]
            kept[used]["parent"] = node
            kept[used]["depth"] = record["depth"] + 1
            used += 1
        for index in range(first_count, last_count):
            kept_counts[counted] = counts[index]
            counted += 1
        record["last_count"] = counted
        node += 1
    return kept[:used], kept_counts[:counted]


@Kernel
def first_best_classes(nodes: Array, counts: Array) -> Array:
    """Each node's heaviest class; on a tie, the one seen first in training."""
    best = zeros(len(nodes), np.int64)
    for node in range(len(nodes)):
        record = -1.0
        for index in range(nodes[node]["first_count"], nodes[node]["last_count"]):
            if counts[index]["weight"] - record > EPSILON:
                best[node], record = counts[index]["label"], counts[index]["weight"]
    return best
