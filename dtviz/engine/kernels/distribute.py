"""The one way down: growth, pruning and prediction all send rows along branches with these functions."""

import math

import numpy as np

from dtviz.engine.kernels.compiler import Kernel, helper, tight
from dtviz.engine.kernels.nodes import class_of
from dtviz.engine.kernels.records import EPSILON, NONE, ROW_MASK, Array, Groups, Missing, Policy, Rows, Table


@tight
def branch_for(value: float, arity: int, bound: float) -> int:
    """A value's branch; an unknown value gets the number after the last branch."""
    if math.isnan(value):
        return arity if arity else 2
    return int(value) if arity else int(value > bound)


@helper
def group_rows(column: Array, arity: int, bound: float, rows: Rows, stand_ins: Array) -> Groups:
    """Part rows by a test, keeping their order. `stand_ins`, unless empty, replaces unknown values, by class."""
    count, branches = len(rows.keys), arity if arity else 2
    branch_of = np.empty(count, np.uint32)
    starts = np.zeros(branches + 2, np.int64)
    for index in range(count):
        value = column[rows.keys[index] & ROW_MASK]
        if len(stand_ins) and math.isnan(value):
            value = stand_ins[class_of(rows.keys[index])]
        branch_of[index] = branch_for(value, arity, bound)
    for index in range(count):
        starts[branch_of[index]] += 1
    for branch in range(branches + 1):
        starts[branch + 1] += starts[branch]
    keys, weights = np.empty(count, np.int64), np.empty(count)
    for index in range(count - 1, -1, -1):
        place = starts[branch_of[index]] - 1
        starts[branch_of[index]] = place
        keys[place], weights[place] = rows.keys[index], rows.weights[index]
    return Groups(keys, weights, starts, np.zeros(branches), np.zeros(branches, np.bool_))


@helper
def group_training_rows(table: Table, policy: Policy, attribute: int, bound: float, rows: Rows) -> Groups:
    """Part training rows, and work out each branch's share of an unknown value."""
    column, arity = table.values[attribute], table.arity[attribute]
    stand_ins, commonest = np.empty(0), math.nan
    if policy.missing != Missing.FRACTIONAL:
        stand_ins, commonest = _stand_ins(table, policy, attribute, rows)
    groups = group_rows(column, arity, bound, rows, stand_ins)
    starts, shares, known = groups.starts, groups.shares, 0.0
    for branch in range(len(shares)):
        weight = 0.0
        for index in range(starts[branch], starts[branch + 1]):
            weight += groups.weights[index]
        shares[branch], known = weight, known + weight
    for branch in range(len(shares)):
        groups.reached[branch] = shares[branch] >= EPSILON or known < EPSILON
        if known < EPSILON:  # only raising brings this about
            shares[branch] = 1 / len(shares)
        elif policy.missing != Missing.FRACTIONAL:
            shares[branch] = 1.0 if branch == branch_for(commonest, arity, bound) else 0.0
        else:
            shares[branch] = shares[branch] / known if shares[branch] / known > EPSILON else 0.0
    return groups


@helper
def child_rows(groups: Groups, branch: int, share: float, lightest: float) -> Rows:
    """A branch's own rows, merged with its share of each unknown row that comes to at least `lightest`."""
    keys, weights, starts = groups.keys, groups.weights, groups.starts
    own, own_end, other, other_end = starts[branch], starts[branch + 1], starts[-2], starts[-1]
    if own == own_end:
        lightest = 0.0  # a branch that is reached must have rows
    if other == other_end or share == 0 or share < lightest:
        return Rows(keys[own:own_end], weights[own:own_end])
    merged = np.empty(own_end - own + other_end - other, np.int64)
    merged_weights, count = np.empty(len(merged)), 0
    for index in range(other, other_end):
        while own < own_end and keys[own] < keys[index]:
            merged[count], merged_weights[count] = keys[own], weights[own]
            count, own = count + 1, own + 1
        merged[count], merged_weights[count] = keys[index], weights[index] * share
        count += int(merged_weights[count] >= lightest)
    for index in range(own, own_end):
        merged[count], merged_weights[count] = keys[index], weights[index]
        count += 1
    return Rows(merged[:count], merged_weights[:count])


@helper
def _stand_ins(table: Table, policy: Policy, attribute: int, rows: Rows) -> tuple[Array, float]:
    column, ordered = table.values[attribute], table.arity[attribute] == 0
    values, places, known = np.empty(len(rows.keys)), np.empty(len(rows.keys), np.int64), 0
    for index in range(len(rows.keys)):
        values[known], places[known] = column[rows.keys[index] & ROW_MASK], index
        known += int(not math.isnan(values[known]))
    if known == 0:
        return np.empty(0), math.nan
    keys, weights = np.empty(known, np.int64), np.empty(known)
    for rank, index in enumerate(np.argsort(values[:known], kind="mergesort")):
        keys[rank], weights[rank] = rows.keys[places[index]], rows.weights[places[index]]
    donors = commonest_rows(column, ordered, Rows(keys, weights), policy.missing, len(table.class_weights))
    stand_ins = np.empty(len(donors))
    for label in range(len(donors)):
        stand_ins[label] = column[keys[donors[label]] & ROW_MASK]
    return stand_ins, stand_ins[-1]


@helper
def commonest_rows(column: Array, ordered: bool, rows: Rows, missing: int, classes: int) -> Array:
    """Among rows sorted by a known value: for each class, and last for the node, a row with the value that stands in.

    Numbers tie to the one nearest the median, which is thus taken when all differ; categories tie to the first.
    """
    keys, weights, node = rows.keys, rows.weights, classes
    donors = np.full(classes + 1, NONE)
    total, seen, run, heaviest, nearest = np.zeros((5, classes + 1))
    for index in range(len(keys)):
        total[class_of(keys[index])] += weights[index]
        total[node] += weights[index]
    start = 0
    while start < len(keys):
        end, value = start, column[keys[start] & ROW_MASK]
        while end < len(keys) and column[keys[end] & ROW_MASK] == value:
            run[class_of(keys[end])] += weights[end]
            run[node] += weights[end]
            end += 1
        for index in range(start, end + 1):
            group = class_of(keys[index]) if index < end else node
            if run[group] > 0:
                distance = abs(seen[group] + (run[group] - total[group]) / 2) if ordered else 0.0
                lead = run[group] - heaviest[group]
                if donors[group] == NONE or lead > EPSILON or (lead > -EPSILON and distance < nearest[group] - EPSILON):
                    donors[group], heaviest[group], nearest[group] = start, run[group], distance
                seen[group], run[group] = seen[group] + run[group], 0.0
        start = end
    for label in range(classes):
        if missing == Missing.NODE_MODE or donors[label] == NONE:
            donors[label] = donors[node]
    return donors


@Kernel
def part_training_rows(table: Table, policy: Policy, attribute: int, bound: float, rows: Rows) -> Groups:
    return group_training_rows(table, policy, attribute, bound, rows)


@Kernel
def part_rows(column: Array, arity: int, bound: float, rows: Rows) -> Groups:
    return group_rows(column, arity, bound, rows, np.empty(0))


@Kernel
def rows_of_branch(groups: Groups, branch: int, share: float, lightest: float) -> Rows:
    return child_rows(groups, branch, share, lightest)
