"""The commonest value, at a node or in a class, as the stand-in for an unknown one."""

import math

import numpy as np

from dtviz.engine.kernels.arrays import empty, zeros
from dtviz.engine.kernels.compiler import helper, tight
from dtviz.engine.kernels.lists import known_count, merge, ranking
from dtviz.engine.kernels.nodes import class_of, row_weight
from dtviz.engine.kernels.records import (
    EPSILON,
    NONE,
    RANK_SHIFT,
    ROW_MASK,
    Array,
    Missing,
    Record,
    Rows,
    Scratch,
    Table,
)


@helper
def commonest_rows(column: Array, ordered: bool, keys: Array, weights: Array, missing: int, classes: int) -> Array:
    """Among rows sorted by a known value: for each class, and last for the node, a row with the value that stands in.

    Numbers tie to the one nearest the median, which is thus taken when all differ; categories tie to the first.
    """
    node = classes
    donors = empty(classes + 1, np.int64)
    for group in range(classes + 1):
        donors[group] = NONE
    total, seen, run = zeros(classes + 1), zeros(classes + 1), zeros(classes + 1)
    heaviest, nearest = zeros(classes + 1), zeros(classes + 1)
    for index in range(len(keys)):
        total[class_of(keys[index])] += weights[index]
        total[node] += weights[index]
    start = 0
    while start < len(keys):
        end = start
        value = column[keys[start] & ROW_MASK]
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
                    donors[group] = start
                    heaviest[group] = run[group]
                    nearest[group] = distance
                seen[group] += run[group]
                run[group] = 0.0
        start = end
    for label in range(classes):
        if missing == Missing.NODE_MODE or donors[label] == NONE:
            donors[label] = donors[node]
    return donors


@helper
def stand_ins_at(table: Table, missing: int, node: Record, rows: Rows) -> Array:
    """The value that stands in for each class, and last for the node. Empty if no value is known."""
    column = table.values[node["attribute"]]
    values = empty(len(rows.keys))
    places = empty(len(rows.keys), np.int64)
    known = 0
    for index in range(len(rows.keys)):
        values[known] = column[rows.keys[index] & ROW_MASK]
        places[known] = index
        known += int(not math.isnan(values[known]))
    if known == 0:
        return empty(0)
    keys, weights = empty(known, np.int64), empty(known)
    for rank, index in enumerate(ranking(values[:known])):
        keys[rank] = rows.keys[places[index]]
        weights[rank] = rows.fractions[places[index]] * row_weight(table.weights, keys[rank])
    donors = commonest_rows(
        column, table.arity[node["attribute"]] == 0, keys, weights, missing, len(table.class_weights)
    )
    stand_ins = empty(len(donors))
    for label in range(len(donors)):
        stand_ins[label] = column[keys[donors[label]] & ROW_MASK]
    return stand_ins


@helper
def filled_lists(table: Table, missing: int, scratch: Scratch, lists: Array, start: int, count: int) -> Array:
    """A copy of a node's lists with each unknown value replaced by the commonest, which is noted in the scratch."""
    filled = empty((len(lists), count), np.int64)
    classes = len(table.class_weights)
    which = 0
    for attribute in range(len(table.arity)):
        ordered = table.arity[attribute] == 0
        if table.listed[attribute] != NONE:
            keys = lists[table.listed[attribute], start : start + count]
            stand_ins, copy = scratch.stand_ins[attribute], filled[table.listed[attribute]]
            replaced = _fill_in(keys, table.values[attribute], ordered, scratch.weight_of, missing, stand_ins, copy)
            for label in range(0 if ordered else classes):
                scratch.fills[which, label] = int(stand_ins[label]) if replaced else NONE
        which += int(not ordered)
    return filled


@helper
def _fill_in(
    keys: Array, column: Array, ordered: bool, weight_of: Array, missing: int, stand_ins: Array, filled: Array
) -> bool:
    """Write one list and its stand-ins, and say whether any was needed."""
    known = known_count(keys)
    if known == 0 or known == len(keys):
        merge(keys, keys[:0], filled)
        return False
    weights = empty(known)
    for index in range(known):
        weights[index] = weight_of[keys[index] & ROW_MASK]
    donors = commonest_rows(column, ordered, keys[:known], weights, missing, len(stand_ins))
    for label in range(len(stand_ins)):
        stand_ins[label] = column[keys[donors[label]] & ROW_MASK]
    ranks = empty(len(keys) - known)
    for index in range(len(ranks)):
        ranks[index] = keys[donors[class_of(keys[known + index])]] >> RANK_SHIFT
    guessed = empty(len(ranks), np.int64)
    for place, index in enumerate(ranking(ranks)):
        guessed[place] = int(ranks[index]) << RANK_SHIFT | keys[known + index] & ((1 << RANK_SHIFT) - 1)
    merge(keys[:known], guessed, filled)
    return True


@tight
def value_of(column: Array, key: int, stand_ins: Array) -> float:
    """A row's value, or the one that stands in for it."""
    value = column[key & ROW_MASK]
    return stand_ins[class_of(key)] if math.isnan(value) else value
