"""The one way down: growth, pruning and prediction all send rows along branches with these functions."""

import numpy as np

from dtviz.engine.kernels.arrays import empty, zeros
from dtviz.engine.kernels.branches import branch_for, fan_out, follow_surrogates, follow_test
from dtviz.engine.kernels.commonest import stand_ins_at
from dtviz.engine.kernels.compiler import Kernel, helper, tight
from dtviz.engine.kernels.lists import LOPSIDED
from dtviz.engine.kernels.native import one_if
from dtviz.engine.kernels.nodes import row_weight
from dtviz.engine.kernels.records import (
    CART_TOLERANCE,
    EPSILON,
    NONE,
    ROW_MASK,
    Array,
    Groups,
    Missing,
    Policy,
    Record,
    Rows,
    Table,
    Tests,
)


@helper
def empty_groups(rows: int, branches: int) -> Groups:
    starts = zeros(branches + 2, np.int64)
    return Groups(empty(rows, np.int64), empty(rows), starts, zeros(branches), zeros(branches, np.bool_))


@helper
def group_rows(values: Array, tests: Tests, node: Record, rows: Rows) -> Groups:
    """Part rows by a node's test and its surrogates, keeping their order."""
    groups = empty_groups(len(rows.keys), fan_out(tests, node))
    branch_of = empty(len(rows.keys), np.uint32)
    follow_test(values, tests, node, rows.keys, rows.fractions[:0], branch_of)
    if node["last_surrogate"] > node["first_surrogate"]:
        follow_surrogates(values, tests, node, rows.keys, NONE, branch_of)
    _sort_into(groups, rows, branch_of)
    return groups


@helper
def group_training_rows(table: Table, policy: Policy, tests: Tests, node: Record, rows: Rows) -> Groups:
    """Part training rows, and work out each branch's share of a row whose value is unknown."""
    stand_ins = stand_ins_at(table, policy.missing, node, rows) if policy.fills_in else rows.fractions[:0]
    groups = empty_groups(len(rows.keys), fan_out(tests, node))
    branch_of = empty(len(rows.keys), np.uint32)
    follow_test(table.values, tests, node, rows.keys, stand_ins, branch_of)
    if policy.missing == Missing.SURROGATE:
        settle_unknown(table, tests, node, rows, branch_of, groups.shares)
    fill_groups(groups, table.weights, policy, tests, node, rows, stand_ins, branch_of)
    return groups


@tight
def settle_unknown(table: Table, tests: Tests, node: Record, rows: Rows, branch_of: Array, by_branch: Array) -> int:
    """By the surrogates, after `follow_test`. Returns the branch of the rows that no surrogate knew."""
    majority = _heaviest_branch(rows, table.weights, branch_of, by_branch)
    follow_surrogates(table.values, tests, node, rows.keys, majority, branch_of)
    return majority


@tight
def fill_groups(
    groups: Groups,
    weights: Array,
    policy: Policy,
    tests: Tests,
    node: Record,
    rows: Rows,
    stand_ins: Array,
    branch_of: Array,
) -> None:
    """Put rows whose branches are settled into empty groups."""
    _sort_into(groups, rows, branch_of)
    _set_shares(policy, groups, weights, branch_for(tests, node, stand_ins[-1]) if len(stand_ins) else NONE)


@tight
def _sort_into(groups: Groups, rows: Rows, branch_of: Array) -> None:
    starts = groups.starts
    if len(starts) == 4:
        _sort_into_three(groups, rows, branch_of)
        return
    for index in range(len(rows.keys)):
        starts[branch_of[index]] += 1
    for branch in range(len(starts) - 1):
        starts[branch + 1] += starts[branch]
    for index in range(len(rows.keys) - 1, -1, -1):
        place = starts[branch_of[index]] - 1
        starts[branch_of[index]] = place
        groups.keys[place] = rows.keys[index]
        groups.fractions[place] = rows.fractions[index]


@tight
def _sort_into_three(groups: Groups, rows: Rows, branch_of: Array) -> None:
    """Two branches and the unknown values. Counters that stay in registers are twice as quick."""
    left = right = unknown = 0
    for index in range(len(rows.keys)):
        right += branch_of[index] == 0
        unknown += branch_of[index] <= 1
    groups.starts[1], groups.starts[2], groups.starts[3] = right, unknown, len(rows.keys)
    for index in range(len(rows.keys)):
        goes_left, goes_right, stays = int(branch_of[index] == 0), int(branch_of[index] == 1), int(branch_of[index] > 1)
        place = (left & -goes_left | right & -goes_right | unknown & -stays) & ROW_MASK
        groups.keys[place], groups.fractions[place] = rows.keys[index], rows.fractions[index]
        left, right, unknown = left + goes_left, right + goes_right, unknown + stays


@tight
def _heaviest_branch(rows: Rows, weights: Array, branch_of: Array, by_branch: Array) -> int:
    """Among the rows that have a branch. `by_branch` must be all zero."""
    total = 0.0
    for index in range(len(rows.keys)):
        weight = rows.fractions[index] * row_weight(weights, rows.keys[index])
        total += weight
        if branch_of[index] < len(by_branch):
            by_branch[branch_of[index]] += weight
    return _largest(by_branch, CART_TOLERANCE * total)


@tight
def _largest(by_branch: Array, tolerance: float) -> int:
    """NONE if there are two branches and they tie; otherwise the first of the largest."""
    if len(by_branch) == 2 and abs(by_branch[0] - by_branch[1]) <= tolerance:
        return NONE
    largest = 0
    for branch in range(len(by_branch)):
        if by_branch[branch] - by_branch[largest] > tolerance:
            largest = branch
    return largest


@tight
def _set_shares(policy: Policy, groups: Groups, weights: Array, commonest: int) -> None:
    starts, shares = groups.starts, groups.shares
    known = 0.0
    for branch in range(len(shares)):
        weight = 0.0
        for index in range(starts[branch], starts[branch + 1]):
            weight += groups.fractions[index] * row_weight(weights, groups.keys[index])
        shares[branch] = weight
        known += weight
    least = 1e-300 if policy.cart else EPSILON  # CART's weights have no unit
    for branch in range(len(shares)):
        groups.reached[branch] = shares[branch] >= least or known < least
    taker = commonest
    if policy.missing == Missing.SURROGATE:  # rpart predicts by the child with more rows, whatever they weigh
        for branch in range(len(shares)):
            shares[branch] = starts[branch + 1] - starts[branch]
        taker = _largest(shares, 0.0)
    for branch in range(len(shares)):
        if known < least:  # only raising brings this about
            shares[branch] = 1 / len(shares)
        elif policy.missing != Missing.FRACTIONAL:
            shares[branch] = 1.0 if branch == taker else 0.0
        else:
            shares[branch] = shares[branch] / known if shares[branch] / known > EPSILON else 0.0


@helper
def child_rows(groups: Groups, branch: int, share: float, lightest: float) -> Rows:
    """A branch's own rows, merged with its share of each unknown row that comes to at least `lightest`."""
    keys, fractions = groups.keys, groups.fractions
    own, own_end = groups.starts[branch], groups.starts[branch + 1]
    other, other_end = groups.starts[-2], groups.starts[-1]
    if own == own_end:
        lightest = 0.0  # a branch that is reached must have rows
    if other == other_end or share == 0 or share < lightest:
        return Rows(keys[own:own_end], fractions[own:own_end])
    merged = Rows(empty(own_end - own + other_end - other, np.int64), empty(own_end - own + other_end - other))
    count = _merge_rows(groups, branch, share, lightest, merged)
    return Rows(merged.keys[:count], merged.fractions[:count])


@tight
def _merge_rows(groups: Groups, branch: int, share: float, lightest: float, merged: Rows) -> int:
    keys, fractions = groups.keys, groups.fractions
    own, own_end = groups.starts[branch], groups.starts[branch + 1]
    other, other_end = groups.starts[-2], groups.starts[-1]
    count = 0
    lopsided = LOPSIDED * (own_end - own) < other_end - other
    while own < own_end or other < other_end:
        if lopsided:  # long runs of unknown rows, which the processor does predict
            bar = keys[own] if own < own_end else keys[other_end - 1]
            while other < other_end and keys[other & ROW_MASK] < bar:
                fraction = fractions[other & ROW_MASK] * share
                merged.keys[count & ROW_MASK], merged.fractions[count & ROW_MASK] = keys[other & ROW_MASK], fraction
                count += int(fraction >= lightest)
                other += 1
        # Arithmetic in place of jumps, which the processor could not predict.
        ours = int((other == other_end) | ((own < own_end) & (keys[own & ROW_MASK] < keys[min(other, other_end - 1)])))
        index = (other + (own - other) * ours) & ROW_MASK
        fraction = fractions[index] * max(share, one_if(ours == 1))
        merged.keys[count & ROW_MASK], merged.fractions[count & ROW_MASK] = keys[index], fraction
        count += ours | int(fraction >= lightest)
        own, other = own + ours, other + 1 - ours
    return count


@Kernel
def part_training_rows(table: Table, policy: Policy, tests: Tests, nodes: Array, rows: Rows) -> Groups:
    return group_training_rows(table, policy, tests, nodes[0], rows)


@Kernel
def part_rows(values: Array, tests: Tests, nodes: Array, node: int, rows: Rows) -> Groups:
    return group_rows(values, tests, nodes[node], rows)


@Kernel
def rows_of_branch(groups: Groups, branch: int, share: float, lightest: float) -> Rows:
    return child_rows(groups, branch, share, lightest)
