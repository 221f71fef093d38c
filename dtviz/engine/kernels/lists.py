"""Keeping each attribute's keys sorted as rows go down, so that a column is sorted only once."""

import numpy as np

from dtviz.engine.kernels.compiler import helper, tight
from dtviz.engine.kernels.records import ROW_MASK, UNKNOWN_KEY, Array, Groups, Rows, Scratch, Split


@tight
def known_count(keys: Array) -> int:
    low, high = 0, len(keys)
    if high and keys[high - 1] < UNKNOWN_KEY:
        return high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < UNKNOWN_KEY else (low, middle)
    return low


@tight
def merge(first: Array, second: Array, merged: Array) -> None:
    i, j = 0, 0
    while i < len(first) and j < len(second):
        a, b = first[i & ROW_MASK], second[j & ROW_MASK]
        merged[(i + j) & ROW_MASK] = min(a, b)
        i, j = i + int(a <= b), j + int(a > b)
    for index in range(i, len(first)):
        merged[index + j] = first[index]
    for index in range(j, len(second)):
        merged[len(first) + index] = second[index]


@helper
def partition(scratch: Scratch, groups: Groups, lists: Array, start: int) -> None:
    """Put each list in the order of the groups, in place and stably."""
    starts, branch_of, spare, count = groups.starts, scratch.branch_of, scratch.spare, len(groups.keys)
    if len(lists) == 0:
        return
    for branch in range(len(starts) - 1):
        for index in range(starts[branch], starts[branch + 1]):
            branch_of[groups.keys[index] & ROW_MASK] = branch
    places = np.empty(len(starts), np.int64)
    for which in range(len(lists)):
        keys = lists[which, start : start + count]
        if len(starts) == 4 and starts[2] == count:
            _part_in_two(keys, branch_of, spare)
        else:
            _part_in_many(keys, branch_of, spare, starts, places)


@tight
def _part_in_two(keys: Array, branch_of: Array, spare: Array) -> None:
    """Writing to both sides spares a jump that the processor cannot predict."""
    left = 0
    for index in range(len(keys)):
        key = keys[index]
        keys[left & ROW_MASK] = spare[(index - left) & ROW_MASK] = key
        left += 1 - int(branch_of[key & ROW_MASK])
    rest = keys[left:]
    for index in range(len(rest)):
        rest[index] = spare[index]


@tight
def _part_in_many(keys: Array, branch_of: Array, spare: Array, starts: Array, places: Array) -> None:
    for branch in range(len(starts)):
        places[branch] = starts[branch]
    for index in range(len(keys)):
        branch = branch_of[keys[index] & ROW_MASK]
        spare[places[branch] & ROW_MASK] = keys[index]
        places[branch] += 1
    for index in range(len(keys)):
        keys[index] = spare[index]


@helper
def child_lists(scratch: Scratch, split: Split, branch: int, rows: Rows) -> tuple[Array, int]:
    """A child's lists and where they start: a stretch of its parent's, or a copy if it shares unknown rows."""
    starts, keys, lists = split.groups.starts, split.groups.keys, split.lists
    own, own_end = split.start + starts[branch], split.start + starts[branch + 1]
    shared = len(rows.keys) - (own_end - own)
    if shared == 0 or len(lists) == 0:
        return lists, own
    other, other_end = split.start + starts[-2], split.start + starts[-1]
    some_withheld, passes = shared < other_end - other, scratch.branch_of
    if some_withheld:
        for index in range(starts[-2], starts[-1]):
            passes[keys[index] & ROW_MASK] = 0
        for key in rows.keys:
            passes[key & ROW_MASK] = 1
    merged = np.empty((len(lists), len(rows.keys)), np.int64)
    for which in range(len(lists)):
        unknown = lists[which, other:other_end]
        if some_withheld:
            count = 0
            for key in unknown:
                scratch.spare[count & ROW_MASK] = key
                count += int(passes[key & ROW_MASK])
            unknown = scratch.spare[:count]
        merge(lists[which, own:own_end], unknown, merged[which])
    return merged, 0
