"""Keeping each attribute's keys sorted as rows go down, so that a column is sorted only once.

Where many values are unknown, their keys may give way to `NAMELESS_KEY`, which costs nothing to carry down.
"""

import numpy as np

from dtviz.engine.kernels.arrays import empty
from dtviz.engine.kernels.compiler import helper, tight
from dtviz.engine.kernels.records import NAMELESS_KEY, ROW_MASK, UNKNOWN_KEY, Array, Groups, Rows, Split

FEW_BRANCHES, SOME_BRANCHES = 5, 16
LOPSIDED = 16  # one list is so many times as long as another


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
def _named_count(keys: Array) -> int:
    return known_count(keys) if len(keys) and keys[-1] == NAMELESS_KEY else len(keys)


@tight
def _fill_nameless(keys: Array) -> None:
    for index in range(len(keys)):
        keys[index] = NAMELESS_KEY


@tight
def merge(first: Array, second: Array, merged: Array) -> None:
    if len(first) > len(second):
        first, second = second, first
    i, j = 0, 0
    if LOPSIDED * len(first) < len(second):
        for key in first:
            while j < len(second) and second[j & ROW_MASK] < key:
                merged[(i + j) & ROW_MASK] = second[j & ROW_MASK]
                j += 1
            merged[(i + j) & ROW_MASK] = key
            i += 1
    while i < len(first) and j < len(second):  # with no jump that the processor would have to predict
        a, b = first[i & ROW_MASK], second[j & ROW_MASK]
        merged[(i + j) & ROW_MASK] = min(a, b)
        i, j = i + int(a <= b), j + int(a > b)
    copy(first[i:] if i < len(first) else second[j:], merged[i + j :])


@tight
def copy(keys: Array, into: Array) -> None:
    for index in range(len(keys)):
        into[index] = keys[index]


@tight
def _sifted(groups: Groups) -> bool:
    """With unknown values and few branches, picking each child's keys out is quicker than parting and merging them."""
    unknown = groups.starts[-1] - groups.starts[-2]
    return unknown > 0 and len(groups.shares) <= (SOME_BRANCHES if 4 * unknown > len(groups.keys) else FEW_BRANCHES)


@helper
def partition(groups: Groups, lists: Array, start: int, branch_of: Array, passes: Array, spare: Array) -> None:
    """Put each list in the order of the groups, in place and stably. The last three are from the scratch."""
    starts = groups.starts
    count = len(groups.keys)
    if len(lists) == 0 or _sifted(groups):
        return
    in_two = len(starts) == 4
    for which in range(len(lists)):
        in_two &= lists[which, start + count - 1] != NAMELESS_KEY
    if in_two:
        for index in range(count):
            passes[groups.keys[index] & ROW_MASK] = index < starts[1]
        for which in range(len(lists)):
            _part_in_two(lists[which, start : start + count], passes, spare)
        return
    for branch in range(len(starts) - 1):
        for index in range(starts[branch], starts[branch + 1]):
            branch_of[groups.keys[index] & ROW_MASK] = branch
    places = empty(len(starts), np.int64)
    for which in range(len(lists)):
        _part_in_many(lists[which, start : start + count], branch_of, spare, starts, places)


@tight
def _part_in_two(keys: Array, passes: Array, spare: Array) -> None:
    """Writing to both sides spares a jump that the processor cannot predict."""
    left = 0
    for index in range(len(keys)):
        key = keys[index]
        keys[left & ROW_MASK] = spare[(index - left) & ROW_MASK] = key
        left += int(passes[key & ROW_MASK])
    copy(spare[: len(keys) - left], keys[left:])


@tight
def _part_in_many(keys: Array, branch_of: Array, spare: Array, starts: Array, places: Array) -> None:
    copy(starts, places)
    named = _named_count(keys)
    if named < len(keys):
        _fill_nameless(spare[: len(keys)])
    for key in keys[:named]:
        branch = branch_of[key & ROW_MASK]
        spare[places[branch] & ROW_MASK] = key
        places[branch] += 1
    copy(spare[: len(keys)], keys)


@helper
def child_lists(
    split: Split, branch: int, rows: Rows, passes: Array, spare: Array, needs_names: bool
) -> tuple[Array, int]:
    """A child's lists and where they start: a stretch of its parent's, or a copy if it shares unknown rows."""
    starts = split.groups.starts
    sifted = _sifted(split.groups)
    own, own_end = split.start + starts[branch], split.start + starts[branch + 1]
    if len(split.lists) == 0 or (len(rows.keys) == own_end - own and not sifted):
        return split.lists, own
    copies = empty((len(split.lists), len(rows.keys) + 1), np.int64)  # sifting writes one key past the last
    _fill_copies(split, own, own_end, rows.keys, passes, spare, needs_names, copies)
    return copies, 0


@tight
def _fill_copies(
    split: Split, own: int, own_end: int, keys: Array, passes: Array, spare: Array, needs_names: bool, copies: Array
) -> None:
    starts = split.groups.starts
    sifted = _sifted(split.groups)
    other, other_end = split.start + (0 if sifted else starts[-2]), split.start + starts[-1]
    some_stay = sifted or len(keys) - (own_end - own) < other_end - other
    if some_stay:
        for key in split.groups.keys[other - split.start :]:
            passes[key & ROW_MASK] = 0
        for key in keys:
            passes[key & ROW_MASK] = 1
    for which in range(len(copies)):
        ours, others = split.lists[which, own:own_end], split.lists[which, other:other_end]
        named = _named_count(others)
        if sifted:
            if not needs_names and others[len(others) * 7 // 8] >= UNKNOWN_KEY:
                named = known_count(others)
            filled = _sift(others[:named], passes, copies[which])
        else:
            others = spare[: _sift(others[:named], passes, spare)] if some_stay else others[:named]
            ours = ours[: _named_count(ours)]
            merge(ours, others, copies[which])
            filled = len(ours) + len(others)
        _fill_nameless(copies[which, filled:])


@tight
def _sift(keys: Array, passes: Array, kept: Array) -> int:
    count = 0
    for index in range(len(keys)):
        kept[count & ROW_MASK] = keys[index]
        count += int(passes[keys[index] & ROW_MASK])
    return count


@tight
def sort_by(numbers: Array, figures: Array) -> None:
    """By rising `figures[number]`, and then by number. Shell's sort makes no arrays, and is quick to compile."""
    gap = 1
    while gap < len(numbers) // 3:
        gap = 3 * gap + 1
    while gap:
        for index in range(gap, len(numbers)):
            number = numbers[index]
            place = index
            while place >= gap:
                other = numbers[place - gap]
                if figures[other] < figures[number] or (figures[other] == figures[number] and other < number):
                    break
                numbers[place] = other
                place -= gap
            numbers[place] = number
        gap //= 3


@helper
def ranking(figures: Array) -> Array:
    """The positions of the figures, from the lowest up. Equal ones keep their order."""
    positions = empty(len(figures), np.int64)
    for position in range(len(figures)):
        positions[position] = position
    sort_by(positions, figures)
    return positions
