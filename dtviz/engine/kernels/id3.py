"""ID3's loop, which C4.5 and CART share: stop, or else choose a test, part the rows, and do the same in each branch.

It goes depth-first, one child at a time, because rows with unknown values are copied into every branch.
"""

import numpy as np

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.branches import fan_out, follow_test
from dtviz.engine.kernels.categories import store_sides
from dtviz.engine.kernels.choose import choose_attribute, score_attributes, set_test, weigh_rows
from dtviz.engine.kernels.commonest import filled_lists, stand_ins_at
from dtviz.engine.kernels.compiler import Kernel, tight
from dtviz.engine.kernels.distribute import child_rows, empty_groups, fill_groups, settle_unknown
from dtviz.engine.kernels.lists import child_lists, partition
from dtviz.engine.kernels.nodes import add_children, describe, room, withheld
from dtviz.engine.kernels.records import (
    COUNT,
    LEAF,
    NODE,
    NONE,
    SIDE,
    SURROGATE,
    Array,
    CartScratch,
    Groups,
    Growth,
    GrowthRequest,
    LeafReason,
    Missing,
    Policy,
    Scratch,
    Split,
    Table,
    Tests,
)
from dtviz.engine.kernels.stopping import reason_to_stop, risk_as_leaf, significant, too_few
from dtviz.engine.kernels.surrogates import MOST_SURROGATES, keep_surrogates, score_mimics, weigh_sides
from dtviz.engine.kernels.variance import describe_quantity


@Kernel
def id3(
    table: Table,
    policy: Policy,
    scratch: Scratch,
    cart: CartScratch | None,
    split: Split,
    tops: Array,
    job: GrowthRequest,
) -> Growth:
    """Grow the leaves `tops`, which hang from `split`. The scratch is left with the last scored node's scores."""
    nodes = room(tops[:0], len(tops))
    counts = zeros(0, COUNT)
    sides = zeros(0, SIDE)
    surrogates = zeros(0, SURROGATE)
    used = len(tops)
    counted = sided = mimicked = visits = 0
    most_sides = table.slots.first[-1]
    for values in table.ranked:
        most_sides += values
    stack = [(split, node) for node in range(len(tops))]
    for node in range(len(tops)):
        nodes[node] = tops[node]
    while stack and visits <= job.allowance:
        # Count the rows that reach the node.
        split, node = stack.pop()
        record = nodes[node]
        rows = child_rows(split.groups, record["branch"], record["share"], policy.lightest)
        visits += len(rows.keys)
        counts = room(counts, counted + len(table.class_weights))
        counted = describe(record, rows, table.weights, counts, counted)
        present = counts[record["first_count"] : counted]
        record["withheld"] = withheld(split.groups, table.weights, record["branch"], policy.lightest)
        if cart is not None and len(table.targets):
            describe_quantity(record, rows, table.targets, table.weights)

        # Is it a leaf?
        record["stop"] = LeafReason.BY_HAND.value if job.leaf else reason_to_stop(record, policy, rows)
        if cart is not None and record["stop"] == LeafReason.SPLIT and policy.least_risk > 0:
            record["ceiling"] = min(record["ceiling"], risk_as_leaf(record, present, cart.losses)) - policy.least_risk
            record["stop"] = LeafReason.SPLIT.value if record["ceiling"] > 0 else LeafReason.PRUNED.value
        if record["stop"] != LeafReason.SPLIT and job.attribute == NONE and not job.score_only:
            continue

        # Choose the attribute that best classifies its rows.
        lists, start = child_lists(split, record["branch"], rows, scratch.passes, scratch.spare, cart is not None)
        whole = weigh_rows(table.weights, policy, scratch, rows)
        if cart is not None and policy.fills_in:
            filled = filled_lists(table, policy.missing, scratch, lists, start, len(rows.keys))
            score_attributes(table, policy, scratch, cart, record, rows, whole, present, filled, 0, job)
        else:
            score_attributes(table, policy, scratch, cart, record, rows, whole, present, lists, start, job)
        attribute = choose_attribute(table.averaged, policy, scratch.scores)
        if job.score_only:
            record["attribute"] = attribute
            continue
        attribute = attribute if job.attribute == NONE else job.attribute
        record["stop"] = set_test(record, table, policy, scratch.scores, attribute, job)
        if record["stop"] != LeafReason.SPLIT:
            continue
        if cart is not None:
            sides = room(sides, sided + most_sides)
            surrogates = room(surrogates, mimicked + MOST_SURROGATES)
        tests = Tests(table.arity, sides, surrogates)
        if cart is not None and policy.binary and (table.arity[attribute] or table.ranked[attribute]):
            sided = store_sides(table, cart, record, scratch.scores[attribute]["values"], sides, sided)
        stand_ins = job.trace[:0]
        follow_test(table.values, tests, record, rows.keys, stand_ins, scratch.branch_of)
        if cart is not None and fan_out(tests, record) == 2:
            weights = weigh_sides(table, scratch, cart, record, rows.keys)
            if policy.missing == Missing.SURROGATE and (policy.binary or table.arity[attribute] == 0):
                score_mimics(table, cart, record, rows.keys, lists, start, weights, whole)
                sided, mimicked = keep_surrogates(table, cart, tests, record, weights, sided, mimicked)

        # Give it a branch for each of the test's outcomes.
        if cart is not None and policy.fills_in:
            stand_ins = stand_ins_at(table, policy.missing, record, rows)
            follow_test(table.values, tests, record, rows.keys, stand_ins, scratch.branch_of)
        groups = empty_groups(len(rows.keys), fan_out(tests, record))
        record["majority"] = NONE
        if cart is not None and policy.missing == Missing.SURROGATE:
            record["majority"] = settle_unknown(table, tests, record, rows, scratch.branch_of, groups.shares)
        fill_groups(groups, table.weights, policy, tests, record, rows, stand_ins, scratch.branch_of)
        if (
            cart is not None
            and len(table.critical)
            and job.attribute == NONE
            and not significant(table, policy.z, groups)
        ):
            record["attribute"] = LEAF
            record["stop"] = LeafReason.NOT_SIGNIFICANT.value
            continue
        if job.one_step or len(table.weights) or not too_few(policy, _most_rows(groups)):
            partition(groups, lists, start, scratch.branch_of, scratch.passes, scratch.spare)
        split = Split(groups, lists, start)
        nodes = room(nodes, used + len(groups.reached))
        first_child = used
        used = add_children(nodes, node, groups, used)
        for child in range(first_child, used if used - first_child == 2 else 0):
            nodes[child]["ceiling"] = nodes[node]["ceiling"]  # rpart's bound on what a subtree can save
        if job.one_step:
            break
        # The largest child goes last, when its parent's arrays can be let go.
        largest = _largest_child(nodes, first_child, used, groups)
        stack.append((split, largest))
        for child in range(first_child, used):
            if child != largest:
                stack.append((split, child))
    return Growth(nodes[:used], counts[:counted], sides[:sided], surrogates[:mimicked], split, visits)


id3_with_cart = id3.variant("with_cart")


@tight
def _most_rows(groups: Groups) -> float:
    """That any one branch can get."""
    most = 0
    for branch in range(len(groups.shares)):
        most = max(most, groups.starts[branch + 1] - groups.starts[branch])
    return float(most + groups.starts[-1] - groups.starts[-2])


@tight
def _largest_child(nodes: Array, first: int, last: int, groups: Groups) -> int:
    largest = first
    most = -1
    for child in range(first, last):
        branch = nodes[child]["branch"]
        if groups.starts[branch + 1] - groups.starts[branch] > most:
            largest = child
            most = groups.starts[branch + 1] - groups.starts[branch]
    return largest


def new_top() -> Array:
    """The record of a root, ready for `id3`."""
    top = zeros(1, NODE)
    top["attribute"] = LEAF
    top["share"] = 1.0
    top["ceiling"] = np.inf
    return top
