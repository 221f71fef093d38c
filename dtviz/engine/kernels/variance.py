"""A node's mean and squared error, and the cut that removes the most of that error.

This serves CART's two classes as well, since their Gini impurity is twice the variance of being in the first.
"""

import math
from typing import NamedTuple

from dtviz.engine.kernels.commonest import value_of
from dtviz.engine.kernels.compiler import inlined, tight
from dtviz.engine.kernels.lists import known_count
from dtviz.engine.kernels.native import one_if
from dtviz.engine.kernels.nodes import class_of, row_weight
from dtviz.engine.kernels.records import (
    EPSILON,
    NONE,
    RANK_SHIFT,
    ROW_MASK,
    Array,
    CartScratch,
    Criterion,
    GrowthRequest,
    Policy,
    Record,
    Rows,
    Scratch,
    Table,
    Totals,
)
from dtviz.engine.kernels.scores import clear, exclusion, set_gain, two_class_bits, xlogx


class Bar(NamedTuple):
    """What a cut must clear."""

    min_rows: float
    to_beat: float
    tolerance: float


class Cut(NamedTuple):
    admissible: bool  # whether any is
    after: int  # the last place on the left of the best, or NONE
    amount: float  # on its left
    weight: float


@tight
def describe_quantity(node: Record, rows: Rows, targets: Array, weights: Array) -> None:
    """Write the node's mean, and its squared error as its `errors`."""
    first = targets[rows.keys[0] & ROW_MASK]  # summing differences from it keeps the mean of equal values exact
    excess = squares = 0.0
    for index, key in enumerate(rows.keys):
        excess += rows.fractions[index] * row_weight(weights, key) * (targets[key & ROW_MASK] - first)
    mean = first + excess / node["weight"]
    for index, key in enumerate(rows.keys):
        squares += rows.fractions[index] * row_weight(weights, key) * (targets[key & ROW_MASK] - mean) ** 2
    node["mean"] = mean
    node["errors"] = squares


@tight
def set_amounts(table: Table, weight_of: Array, cart: CartScratch, node: Record, keys: Array) -> float:
    """Note each row's weight after class weights, and its amount. Returns the sum of the amounts."""
    weighted_of, amount_of, targets, class_weights = cart.weight_of, cart.amount_of, table.targets, table.class_weights
    mean, first_class = node["mean"], class_of(keys[0])
    total = 0.0
    for key in keys:
        row = key & ROW_MASK
        weight = weighted_of[row] = weight_of[row] * class_weights[class_of(key)]
        amount = amount_of[row] = weight * (
            targets[row] - mean if len(targets) else one_if(class_of(key) == first_class)
        )
        total += amount
    return total


@tight
def squares_removed(left_amount: float, left_weight: float, amount: float, weight: float) -> float:
    """The fall in squared error when rows are parted in two. An amount is a weighted sum of the target."""
    sides = left_weight * (weight - left_weight)
    return (left_amount - amount * left_weight / weight) ** 2 * weight / sides if sides > 0 else 0.0


@tight
def bits_gained(left_amount: float, left_weight: float, amount: float, weight: float, known: Array) -> float:
    """The fall in entropy times weight, where an amount is the weight of the first of two classes."""
    left = two_class_bits(left_weight, left_amount, known)
    right = two_class_bits(weight - left_weight, amount - left_amount, known)
    return two_class_bits(weight, amount, known) - left - right


@tight
def set_two_sided(
    test: Record,
    policy: Policy,
    totals: Totals,
    left_amount: float,
    left_weight: float,
    amount: float,
    weight: float,
    known: Array,
) -> None:
    """Write the scores of a test with two branches, for a number or for two classes."""
    removed = squares_removed(left_amount, left_weight, amount, weight) / totals.weight
    if policy.criterion == Criterion.VARIANCE:
        test["gain"] = removed
        return
    sides = xlogx(left_weight, known) + xlogx(max(weight - left_weight, 0.0), known)
    bits = bits_gained(left_amount, left_weight, amount, weight, known)
    set_gain(test, bits, sides, weight, totals.weight, policy.tolerance, known)
    test["gini"] = 2 * removed


@tight
def score_cuts_by_variance(
    table: Table,
    policy: Policy,
    scratch: Scratch,
    cart: CartScratch,
    totals: Totals,
    lists: Array,
    start: int,
    count: int,
    job: GrowthRequest,
) -> None:
    """Score every ordered attribute. In growth, a cut that cannot beat an earlier attribute's is passed over."""
    numeric = policy.criterion == Criterion.VARIANCE
    tolerance = policy.tolerance * (totals.squares if numeric else totals.weight / 2)
    to_beat = tolerance if policy.needs_gain else -1.0
    racing = job.attribute == NONE and not job.score_only
    whole = totals.whole and not table.class_weighted and len(job.trace) == 0
    for attribute in range(len(table.arity)):
        if table.arity[attribute] or table.listed[attribute] == NONE:
            continue
        test = scratch.scores[attribute]
        clear(test)
        keys = lists[table.listed[attribute], start : start + count]
        known = known_count(keys)
        size, weight, amount = totals.size, totals.weight, totals.amount
        for key in keys[known:]:
            size -= scratch.size_of[key & ROW_MASK]
            weight -= cart.weight_of[key & ROW_MASK]
            amount -= cart.amount_of[key & ROW_MASK]
        if known == 0 or keys[0] >> RANK_SHIFT == keys[known - 1] >> RANK_SHIFT:
            test["excluded"] = exclusion(min(known, 1), False)
            continue
        bar = Bar(policy.min_rows, to_beat, tolerance)
        if whole:
            cut = _scan_whole(keys[:known], cart.amount_of, amount, bar)
        else:
            trace_unit = (1 if numeric else 2) / totals.weight
            cut = _scan(keys[:known], scratch.size_of, cart, size, weight, amount, bar, job.trace, trace_unit)
        test["excluded"] = exclusion(2, cut.admissible)
        if cut.after != NONE:
            set_two_sided(test, policy, totals, cut.amount, cut.weight, amount, weight, table.xlogx)
            test["low"] = value_of(table.values[attribute], keys[cut.after], scratch.stand_ins[attribute])
            test["high"] = value_of(table.values[attribute], keys[cut.after + 1], scratch.stand_ins[attribute])
            if racing:
                to_beat = squares_removed(cut.amount, cut.weight, amount, weight)


@inlined
def _scan_whole(keys: Array, amount_of: Array, amount: float, bar: Bar) -> Cut:
    """For rows that all weigh 1."""
    count = len(keys)
    fewest = max(1, math.ceil(min(bar.min_rows, count) - EPSILON))
    if 2 * fewest > count or keys[fewest - 1] >> RANK_SHIFT == keys[count - fewest] >> RANK_SHIFT:
        return Cut(False, NONE, 0.0, 0.0)
    mean = amount / count
    level = bar.to_beat / count
    after = NONE
    left = left_amount = best_amount = 0.0
    for index in range(count - fewest):
        left += 1.0
        left_amount += amount_of[keys[index] & ROW_MASK]
        excess = left_amount - mean * left
        if excess * excess <= level * left * (count - left):  # `squares_removed`, without its division
            continue
        if index + 1 >= fewest and keys[index] >> RANK_SHIFT != keys[index + 1] >> RANK_SHIFT:
            level = excess * excess / (left * (count - left)) + bar.tolerance / count
            after = index
            best_amount = left_amount
    return Cut(True, after, best_amount, after + 1.0)


@tight
def _scan(
    keys: Array,
    size_of: Array,
    cart: CartScratch,
    size: float,
    weight: float,
    amount: float,
    bar: Bar,
    trace: Array,
    trace_unit: float,
) -> Cut:
    """For any weights. A `trace` that is not empty gets the improvement at every admissible cut."""
    to_beat = bar.to_beat
    admissible = False
    after = NONE
    left_size = left_weight = left_amount = best_weight = best_amount = 0.0
    for index in range(len(keys) - 1):
        row = keys[index] & ROW_MASK
        left_size += size_of[row]
        left_weight += cart.weight_of[row]
        left_amount += cart.amount_of[row]
        apart = keys[index] >> RANK_SHIFT != keys[index + 1] >> RANK_SHIFT
        cut = apart & (bar.min_rows - left_size < EPSILON) & (bar.min_rows - (size - left_size) < EPSILON)
        admissible |= cut
        removed = squares_removed(left_amount, left_weight, amount, weight)
        if len(trace) and cut:
            trace[index] = removed * trace_unit
        if removed > to_beat and cut:
            to_beat = removed + bar.tolerance
            after = index
            best_weight, best_amount = left_weight, left_amount
    return Cut(admissible, after, best_amount, best_weight)
