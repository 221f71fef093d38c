"""Scores of all nominal attributes, in one pass over a node's rows."""

from dtviz.engine.kernels.compiler import tight
from dtviz.engine.kernels.measures import xlogx
from dtviz.engine.kernels.records import (
    EPSILON,
    NONE,
    ROW_BITS,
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

# The rows of `Scratch.tallies`, by value: the present class's weight, all classes' before and after class weights,
# and the sum of their squares. All are zero between nodes.
CELL, ROWS, BRANCH, SQUARES = range(4)
# The rows of `Scratch.sums`, by attribute: Σ xlogx over cells, and Σ xlogx and Σ squares over the known rows' classes.
CELL_TERMS, CLASS_TERMS, CLASS_SQUARES = range(3)
FEW_VALUES = 8


@tight
def set_gain(score: Array, information: float, branch_terms: float, known: float, weight: float, table: Table) -> None:
    """Fill in a test's gain and split information, where unknown values count as one more branch."""
    spread = xlogx(weight, table.xlogx) - branch_terms - xlogx(max(weight - known, 0.0), table.xlogx)
    score["gain"] = information / weight if abs(information * known / weight) >= EPSILON else 0.0
    score["split_info"] = spread / weight if abs(spread) >= EPSILON else 0.0


@tight
def score_nominal(table: Table, policy: Policy, scratch: Scratch, rows: Rows, weight: float) -> None:
    keys, slots, cell, attributes = rows.keys, table.slots, scratch.tallies[CELL], len(table.nominal)
    for which in range(attributes):
        scratch.sums[CELL_TERMS, which] = scratch.sums[CLASS_TERMS, which] = scratch.sums[CLASS_SQUARES, which] = 0.0
    start = 0
    while start < len(keys):
        end, label = start, keys[start] >> ROW_BITS
        while end < len(keys) and keys[end] >> ROW_BITS == label:
            row, row_weight = keys[end] & ROW_MASK, rows.weights[end]
            for which in range(attributes):
                cell[slots[row, which]] += row_weight
            end += 1
        _add_class(table, policy, scratch, keys[start:end], label)
        start = end
    _sum_branches(table, policy, scratch, keys, weight)


@tight
def _add_class(table: Table, policy: Policy, scratch: Scratch, keys: Array, label: int) -> None:
    tallies, sums, class_weight = scratch.tallies, scratch.sums, table.class_weights[label]
    for which in range(len(table.nominal)):
        first, unknown = table.first_slot[which], table.first_slot[which + 1] - 1
        # With many values and few rows, it is quicker to visit the rows' values than all values.
        every = unknown - first <= max(len(keys), FEW_VALUES)
        if policy.missing != Missing.FRACTIONAL and tallies[CELL, unknown] > 0 and scratch.fills[which, label] != NONE:
            tallies[CELL, first + scratch.fills[which, label]] += tallies[CELL, unknown]
            every = True
        tallies[CELL, unknown], known, terms = 0.0, 0.0, 0.0
        for step in range(unknown - first if every else len(keys)):
            slot = (first + step if every else table.slots[keys[step] & ROW_MASK, which]) & 0xFFFFFFFF
            weight = tallies[CELL, slot] * class_weight
            tallies[ROWS, slot] += tallies[CELL, slot]
            tallies[BRANCH, slot] += weight
            tallies[SQUARES, slot] += weight * weight
            tallies[CELL, slot] = 0.0
            known, terms = known + weight, terms + xlogx(weight, table.xlogx)
        sums[CELL_TERMS, which] += terms
        sums[CLASS_TERMS, which] += xlogx(known, table.xlogx)
        sums[CLASS_SQUARES, which] += known * known


@tight
def _sum_branches(table: Table, policy: Policy, scratch: Scratch, keys: Array, weight: float) -> None:
    tallies, sums, by_gini = scratch.tallies, scratch.sums, policy.criterion == Criterion.GINI
    for which in range(len(table.nominal)):
        first, unknown = table.first_slot[which], table.first_slot[which + 1] - 1
        every = unknown - first <= max(len(keys), FEW_VALUES)
        known, terms, purity, filled, large = 0.0, 0.0, 0.0, 0, 0
        for step in range(unknown - first if every else len(keys)):
            slot = (first + step if every else table.slots[keys[step] & ROW_MASK, which]) & 0xFFFFFFFF
            branch = tallies[BRANCH, slot]
            filled += int(tallies[ROWS, slot] > 0)
            large += int(policy.min_rows - tallies[ROWS, slot] < EPSILON)
            known, terms = known + branch, terms + xlogx(branch, table.xlogx)
            if by_gini and branch > 0:
                purity += tallies[SQUARES, slot] / branch
            tallies[ROWS, slot] = tallies[BRANCH, slot] = tallies[SQUARES, slot] = 0.0
        score = scratch.scores[table.nominal[which]]
        before = xlogx(known, table.xlogx) - sums[CLASS_TERMS, which]
        set_gain(score, before - (terms - sums[CELL_TERMS, which]), terms, known, weight, table)
        score["gini"] = max(purity - sums[CLASS_SQUARES, which] / known, 0.0) / weight if by_gini and known else 0.0
        if large >= 2:
            score["excluded"] = Excluded.NO.value
        elif filled >= 2:
            score["excluded"] = Excluded.FEW_ROWS.value
        else:
            score["excluded"] = Excluded.ONE_VALUE.value if filled else Excluded.ALL_UNKNOWN.value
