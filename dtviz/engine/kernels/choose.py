"""Scoring every attribute at a node, and choosing its test."""

import math

import numpy as np

from dtviz.engine.kernels.compiler import helper, tight
from dtviz.engine.kernels.distribute import commonest_rows
from dtviz.engine.kernels.lists import known_count, merge
from dtviz.engine.kernels.measures import beats, score, xlogx
from dtviz.engine.kernels.nodes import class_of
from dtviz.engine.kernels.records import (
    EPSILON,
    NONE,
    RANK_SHIFT,
    ROW_MASK,
    Array,
    Criterion,
    Excluded,
    Missing,
    Policy,
    Rows,
    Scratch,
    Table,
)
from dtviz.engine.kernels.scan import TOTAL, scan_two_classes, scan_weighted, scan_whole
from dtviz.engine.kernels.tally import score_nominal, set_gain

AVERAGE_SLACK = 1e-3


@helper
def score_attributes(
    table: Table, policy: Policy, scratch: Scratch, rows: Rows, present: Array, lists: Array, start: int, trace: Array
) -> None:
    """Fill `scratch.scores`. `present` is the node's class counts. See `scan_weighted` for `trace`."""
    count, whole, weight, plain_weight = len(rows.keys), True, 0.0, 0.0
    for index in range(count):
        scratch.weight_of[rows.keys[index] & ROW_MASK] = rows.weights[index]
        whole &= rows.weights[index] == 1
    for entry in present:
        weight += entry["weight"] * table.class_weights[entry["label"]]
        plain_weight += entry["weight"]
    weight = max(weight, EPSILON)
    which = 0
    for attribute in range(len(table.arity)):
        ordered = table.arity[attribute] == 0
        if table.listed[attribute] != NONE:
            keys, stand_ins = lists[table.listed[attribute], start : start + count], trace[:0]
            if policy.missing != Missing.FRACTIONAL:
                keys, stand_ins = _fill_in(table, policy, scratch, attribute, which, keys)
            if ordered:
                node = (present, weight, plain_weight, whole)
                _score_ordered(table, policy, scratch, attribute, keys, stand_ins, node, trace)
        which += int(not ordered)
    if which:
        score_nominal(table, policy, scratch, rows, weight)
    for attribute in range(len(table.arity)):
        test, cost = scratch.scores[attribute], table.costs[attribute]
        gain = max(test["gain"], 0.0)
        test["score"] = score(policy.criterion, gain, test["split_info"], test["gini"], cost, policy.cost_weight)


@helper
def _fill_in(
    table: Table, policy: Policy, scratch: Scratch, attribute: int, which: int, keys: Array
) -> tuple[Array, Array]:
    """The keys with each unknown value replaced by the commonest one, and those values by class."""
    known, classes, column = known_count(keys), len(table.class_weights), table.values[attribute]
    ordered, stand_ins = table.arity[attribute] == 0, np.zeros(classes)
    if known == 0 or known == len(keys):
        for label in range(0 if ordered else classes):
            scratch.fills[which, label] = NONE
        return keys, stand_ins
    weights = np.empty(known)
    for index in range(known):
        weights[index] = scratch.weight_of[keys[index] & ROW_MASK]
    donors = commonest_rows(column, ordered, Rows(keys[:known], weights), policy.missing, classes)
    for label in range(classes):
        stand_ins[label] = column[keys[donors[label]] & ROW_MASK]
        if not ordered:
            scratch.fills[which, label] = int(stand_ins[label])
    if not ordered:
        return keys, stand_ins
    ranks = np.empty(len(keys) - known)
    for index in range(len(ranks)):
        ranks[index] = keys[donors[class_of(keys[known + index])]] >> RANK_SHIFT
    guessed, filled = np.empty(len(ranks), np.int64), np.empty(len(keys), np.int64)
    for place, index in enumerate(np.argsort(ranks, kind="mergesort")):
        guessed[place] = int(ranks[index]) << RANK_SHIFT | keys[known + index] & ((1 << RANK_SHIFT) - 1)
    merge(keys[:known], guessed, filled)
    return filled, stand_ins


@tight
def _score_ordered(
    table: Table,
    policy: Policy,
    scratch: Scratch,
    attribute: int,
    keys: Array,
    stand_ins: Array,
    node: tuple[Array, float, float, bool],
    trace: Array,
) -> None:
    present, weight, known_rows, whole = node
    test, total, known, known_weight = scratch.scores[attribute], scratch.by_class[TOTAL], known_count(keys), 0.0
    for entry in present:
        total[entry["label"]] = entry["weight"]
    for index in range(known, len(keys)):
        total[class_of(keys[index])] -= scratch.weight_of[keys[index] & ROW_MASK]
        known_rows -= scratch.weight_of[keys[index] & ROW_MASK]
    for entry in present:
        total[entry["label"]] = max(total[entry["label"]], 0.0) * table.class_weights[entry["label"]]
        known_weight += total[entry["label"]]
    test["gain"] = test["split_info"] = test["gini"] = test["penalty"] = 0.0
    test["cuts"], test["low"], test["high"] = 0, math.nan, math.nan
    if known == 0 or keys[0] >> RANK_SHIFT == keys[known - 1] >> RANK_SHIFT:
        test["excluded"] = Excluded.ONE_VALUE.value if known else Excluded.ALL_UNKNOWN.value
        return
    side = smallest_side(policy, known_rows, len(table.class_weights))
    plain = policy.criterion != Criterion.GINI and len(trace) == 0 and not policy.weighted
    if plain and whole:
        cut = scan_whole(table, policy, scratch, attribute, keys[:known], present, side, weight)
    elif plain and len(present) == 2:
        cut = scan_two_classes(table, policy, scratch, attribute, keys[:known], present, side, weight)
    else:
        cut = scan_weighted(table, policy, scratch, attribute, keys[:known], present, side, weight, known_rows, trace)
        for index in range(min(len(trace) // 2, known)):
            trace[len(keys) + index] = _value(table.values[attribute], keys[index], stand_ins)
    test["cuts"], test["excluded"] = cut.admissible, Excluded.NO.value if cut.admissible else Excluded.FEW_ROWS.value
    if cut.after != NONE:
        sides = xlogx(cut.left, table.xlogx) + xlogx(max(known_weight - cut.left, 0.0), table.xlogx)
        set_gain(test, cut.information, sides, known_weight, weight, table)
        test["gini"] = max(cut.gini, 0.0) / weight
        test["low"] = _value(table.values[attribute], keys[cut.after], stand_ins)
        test["high"] = _value(table.values[attribute], keys[cut.after + 1], stand_ins)
    if policy.c45 and cut.admissible:
        test["penalty"] = math.log2(cut.admissible) / weight
        test["gain"] -= test["penalty"]
        if test["gain"] < EPSILON:
            test["excluded"] = Excluded.PENALTY.value


@tight
def _value(column: Array, key: int, stand_ins: Array) -> float:
    value = column[key & ROW_MASK]
    return stand_ins[class_of(key)] if math.isnan(value) else value


@tight
def smallest_side(policy: Policy, known_rows: float, classes: int) -> float:
    """The weight that a cut must leave on each side. C4.5 asks for more in large nodes."""
    side = 0.1 * known_rows / classes
    if not policy.c45 or side - policy.min_rows < EPSILON:
        return policy.min_rows
    return 25.0 if side - 25 > EPSILON else side


@tight
def average_gain(table: Table, scores: Array) -> float:
    """C4.5's bar: the mean gain of the valid tests, many-valued attributes aside. Infinite if there are none."""
    total, count = 0.0, 0
    for attribute in range(len(scores)):
        excluded = scores[attribute]["excluded"]
        if table.averaged[attribute] and (excluded == Excluded.NO or excluded == Excluded.BELOW_AVERAGE):
            total, count = total + scores[attribute]["gain"], count + 1
    return total / count if count else math.inf


@tight
def choose_attribute(table: Table, policy: Policy, scores: Array) -> int:
    """The first best of the valid tests, or NONE."""
    bar = average_gain(table, scores) - AVERAGE_SLACK if policy.c45 else -math.inf
    best, record = NONE, 0.0 if policy.c45 else -math.inf
    for attribute in range(len(scores)):
        test = scores[attribute]
        if test["excluded"] == Excluded.NO and test["gain"] < bar:
            test["excluded"] = Excluded.BELOW_AVERAGE.value
        if test["excluded"] == Excluded.NO and beats(policy.criterion, test["score"], record):
            best, record = attribute, test["score"]
    return best
