"""The two passes around the sorting of columns. Integers sort several times quicker than `argsort` would."""

import math

from dtviz.engine.kernels.compiler import Kernel
from dtviz.engine.kernels.records import RANK_SHIFT, ROW_MASK, UNKNOWN_KEY, Array

MAGNITUDE, INFINITY = 2**63 - 1, 0x7FF << 52  # in the bits of a float


@Kernel
def sortable(bits: Array, attributes: Array, keys: Array, position_mask: int, orders: Array) -> None:
    """For each attribute and key, an integer that rises with the value, and whose last bits are the key's position."""
    for which in range(len(attributes)):
        column, order = bits[attributes[which]], orders[which]
        for position in range(len(keys)):
            value = column[keys[position] & ROW_MASK]
            magnitude = value & MAGNITUDE
            rising = INFINITY if magnitude > INFINITY else -magnitude if value < 0 else magnitude
            order[position] = rising & ~position_mask | position


@Kernel
def rank_keys(values: Array, attributes: Array, keys: Array, position_mask: int, orders: Array, lists: Array) -> bool:
    """Write the keys in these orders, with their values' ranks. False if some values turn out not to rise."""
    rising = True
    for which in range(len(attributes)):
        column, order, ranked = values[attributes[which]], orders[which], lists[which]
        rank, previous = -1, math.nan
        for place in range(len(order)):
            key = keys[order[place] & position_mask & ROW_MASK]
            value = column[key & ROW_MASK]
            rising &= not value < previous
            rank += value != previous
            previous = value
            ranked[place] = key | (rank << RANK_SHIFT if value < math.inf else UNKNOWN_KEY)
    return rising
