"""Surrogates: the tests of other attributes that best mimic a node's own, for rows in which that one is unknown."""

import math
from typing import NamedTuple

from dtviz.engine.kernels.categories import (
    AMOUNT,
    COUNTED,
    SIGNED_ROWS,
    SIZE,
    WEIGHED,
    WEIGHT,
    count_rows,
    forget_values,
    list_values,
    store_sides,
)
from dtviz.engine.kernels.compiler import tight
from dtviz.engine.kernels.lists import known_count
from dtviz.engine.kernels.native import one_if
from dtviz.engine.kernels.nodes import class_of
from dtviz.engine.kernels.records import (
    CART_TOLERANCE,
    NONE,
    RANK_SHIFT,
    ROW_MASK,
    Array,
    CartScratch,
    Record,
    Scratch,
    Slots,
    Table,
    Tests,
)
from dtviz.engine.kernels.slots import slot_at, unknown_slot
from dtviz.engine.kernels.thresholds import strict_threshold

MOST_SURROGATES = 5
FEWEST_ROWS = 2  # on each side of a surrogate's cut; for a category, that agree and that disagree


class Sides(NamedTuple):
    """The weights that a test sends down its two branches, and the difference that counts as none."""

    first: float
    second: float
    tolerance: float


@tight
def weigh_sides(table: Table, scratch: Scratch, cart: CartScratch, node: Record, keys: Array) -> Sides:
    """After `follow_test`, sign each row's weight in `amount_of`: + on branch 0, − on branch 1, and 0 if unknown.

    Also note which branch rpart calls left, the one with the lower mean, since some of its ties depend on that.
    """
    weight_of, branch_of, amount_of = scratch.weight_of, scratch.branch_of, cart.amount_of
    targets, class_weights, mean = table.targets, table.class_weights, node["mean"]
    numeric = len(targets) > 0
    first = second = first_weighted = second_weighted = first_sum = second_sum = 0.0
    for index, key in enumerate(keys):
        row = key & ROW_MASK
        on_first = weight_of[row] * one_if(branch_of[index] == 0)
        on_second = weight_of[row] * one_if(branch_of[index] == 1)
        amount_of[row] = on_first - on_second
        class_weight = class_weights[class_of(key)]
        target = targets[row] - mean if numeric else float(class_of(key))
        first += on_first
        second += on_second
        first_weighted += on_first * class_weight
        second_weighted += on_second * class_weight
        first_sum += on_first * class_weight * target
        second_sum += on_second * class_weight * target
    if table.arity[node["attribute"]] == 0 and min(first_weighted, second_weighted) > 0:
        unit = math.sqrt(node["errors"] / node["weight"]) if numeric else 1.0
        node["left"] = int(second_sum / second_weighted - first_sum / first_weighted <= CART_TOLERANCE * unit)
    return Sides(first, second, CART_TOLERANCE * node["weight"])


@tight
def score_mimics(
    table: Table, cart: CartScratch, node: Record, keys: Array, lists: Array, start: int, sides: Sides, whole: bool
) -> None:
    """Fill `cart.mimics`, after `weigh_sides`."""
    for attribute in range(len(table.arity)):
        cart.mimics[attribute]["agreeing"] = 0.0
        if table.arity[attribute] == 0 and attribute != node["attribute"]:
            ordered = lists[table.listed[attribute], start : start + len(keys)]
            _mimic_by_cut(cart.mimics[attribute], ordered, table.values[attribute], cart.amount_of, sides)
    if len(table.slots.attributes) == 0:
        return
    if whole:
        count_rows(table.slots, cart.by_value, cart.amount_of, keys, False)
    else:
        _tally_by_branch(table.slots, cart.by_value, cart.amount_of, keys)
    for which in range(len(table.slots.attributes)):
        first, last = list_values(table.slots, cart.by_value, cart.order, keys, which, COUNTED if whole else WEIGHED)
        values = cart.order[first:last]
        if table.slots.attributes[which] != node["attribute"]:
            mimic = cart.mimics[table.slots.attributes[which]]
            _mimic_by_groups(mimic, cart.by_value, cart.side_of, values, node["left"], sides.tolerance)
        forget_values(cart.by_value, values, unknown_slot(table.slots, which))


@tight
def _mimic_by_cut(mimic: Record, keys: Array, column: Array, signed: Array, sides: Sides) -> None:
    known = known_count(keys)
    first, second = sides.first, sides.second
    for key in keys[known:]:
        first -= max(signed[key & ROW_MASK], 0.0)
        second += min(signed[key & ROW_MASK], 0.0)
    lead = 0.0  # of branch 0 over branch 1, below the cut
    low = shared = 0
    while low < known:
        shared += int(signed[keys[low] & ROW_MASK] != 0)
        if shared == FEWEST_ROWS:
            break
        lead += signed[keys[low] & ROW_MASK]
        low += 1
    high = known
    shared = 0
    while high > low and shared < FEWEST_ROWS:
        high -= 1
        shared += int(signed[keys[high] & ROW_MASK] != 0)
    # Sending the low values one way or the other agrees with half the shared weight, plus or minus this.
    half = (first + second) / 2
    edge = lead - (first - second) / 2
    to_beat = max(sides.first, sides.second) + sides.tolerance - half
    after = NONE
    best_edge = 0.0
    cuttable = keys[low : high + 1]
    for index in range(len(cuttable) - 1):
        edge += signed[cuttable[index] & ROW_MASK]
        if abs(edge) > to_beat and cuttable[index] >> RANK_SHIFT != cuttable[index + 1] >> RANK_SHIFT:
            to_beat = abs(edge) + sides.tolerance
            after = index
            best_edge = edge
    if after != NONE:
        mimic["agreeing"] = half + abs(best_edge)
        mimic["flipped"] = int(best_edge < 0)
        mimic["low"] = column[cuttable[after] & ROW_MASK]
        mimic["high"] = column[cuttable[after + 1] & ROW_MASK]


@tight
def _tally_by_branch(slots: Slots, by_value: Array, signed: Array, keys: Array) -> None:
    for key in keys:
        row = key & ROW_MASK
        amount = signed[row]
        for which in range(len(slots.attributes) if amount != 0 else 0):
            slot = slot_at(slots, row, which)
            by_value[slot, SIZE] += 1.0
            by_value[slot, WEIGHT] += abs(amount)
            by_value[slot, AMOUNT] += amount
            by_value[slot, SIGNED_ROWS] += math.copysign(1.0, amount)


@tight
def _mimic_by_groups(
    mimic: Record, by_value: Array, side_of: Array, values: Array, left: int, tolerance: float
) -> None:
    lead = 0.0
    for slot in values:
        lead += by_value[slot, AMOUNT]
    on_a_tie = 1 - left if abs(lead) <= tolerance else int(lead < 0)
    agreeing = rows = agreeing_rows = 0.0
    for slot in values:
        amount = by_value[slot, AMOUNT]
        side_of[slot] = on_a_tie if abs(amount) <= tolerance else int(amount < 0)
        agreeing += (by_value[slot, WEIGHT] + abs(amount)) / 2
        rows += by_value[slot, SIZE]
        agreeing_rows += (by_value[slot, SIZE] + by_value[slot, SIGNED_ROWS] * (-1 if side_of[slot] else 1)) / 2
    # rpart thus throws out a perfect stand-in. It is a slip, kept so that the trees are the same.
    if min(agreeing_rows, rows - agreeing_rows) >= FEWEST_ROWS:
        mimic["agreeing"] = agreeing
        mimic["flipped"] = 0
        mimic["values"] = len(values)


@tight
def keep_surrogates(
    table: Table, cart: CartScratch, tests: Tests, node: Record, sides: Sides, sided: int, used: int
) -> tuple[int, int]:
    """Store the best mimics that beat always taking the heavier branch. Returns the new `sided` and `used`."""
    known = sides.first + sides.second
    heavier = max(sides.first, sides.second)
    node["first_surrogate"] = used
    for _ in range(MOST_SURROGATES):
        best = NONE
        record = heavier
        for attribute in range(len(cart.mimics)):
            if cart.mimics[attribute]["agreeing"] - record > sides.tolerance:
                best = attribute
                record = cart.mimics[attribute]["agreeing"]
        if best == NONE:
            break
        mimic, surrogate = cart.mimics[best], tests.surrogates[used]
        surrogate["attribute"] = best
        surrogate["flipped"] = mimic["flipped"]
        surrogate["agreement"] = record / known
        surrogate["adjusted"] = (record - heavier) / (known - heavier)
        if table.arity[best] == 0:
            surrogate["threshold"], surrogate["bound"], surrogate["margin"] = strict_threshold(
                mimic["low"], mimic["high"]
            )
        if table.arity[best] or table.ranked[best]:
            sided = store_sides(table, cart, surrogate, mimic["values"], tests.sides, sided)
        mimic["agreeing"] = 0.0
        used += 1
    node["last_surrogate"] = used
    return sided, used
