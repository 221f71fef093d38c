"""Sorts each attribute once, at the root. Growth then keeps the lists in order."""

import numpy as np

from dtviz.engine.kernels.ranks import rank_keys, sortable
from dtviz.engine.kernels.records import NONE, ROW_MASK, Array, Groups, Rows, Split, Table
from dtviz.engine.threads import column_batches, each
from dtviz.schema import Floats, Ints

_NO_LISTS = np.empty((0, 0), np.int64)


def first_split(table: Table, rows: Rows, threads: int = 1) -> Split:
    """The rows as the only branch of a split, with each listed attribute sorted."""
    listed = np.flatnonzero(table.listed != NONE)
    lists = np.empty((len(listed), len(rows.keys)), np.int64)
    batches = column_batches(*lists.shape)
    each(lambda batch: _sort(table.values, listed[batch], rows.keys, lists[batch], lists.size), batches, threads)
    return only_branch(rows, lists)


def _sort(values: Floats, attributes: Ints, keys: Ints, lists: Ints, cells: int) -> None:
    """Write the keys in the stable order of each attribute's values, with their ranks. Unknown values come last."""
    position_mask = (1 << len(keys).bit_length()) - 1
    orders = np.empty_like(lists)
    sortable(cells, values.view(np.int64), attributes, keys, position_mask, orders)
    orders.sort()
    if not rank_keys(cells, values, attributes, keys, position_mask, orders, lists):  # some differ only in last bits
        exact = np.argsort(values[attributes[:, None], lists & ROW_MASK], kind="stable")
        rank_keys(cells, values, attributes, keys, position_mask, np.take_along_axis(orders, exact, 1), lists)


def part_of(split: Split, chosen: Array) -> Split:
    """The same for those of a first split's rows that a mask chooses, without sorting again."""
    kept = chosen[split.groups.keys & ROW_MASK]
    lists = np.empty((len(split.lists), kept.sum()), np.int64)
    for keys, part in zip(split.lists, lists, strict=True):
        part[:] = keys[chosen.take(keys & ROW_MASK)]
    return only_branch(Rows(split.groups.keys[kept], split.groups.fractions[kept]), lists)


def only_branch(rows: Rows, lists: Array = _NO_LISTS) -> Split:
    starts = np.array([0, len(rows.keys), len(rows.keys)])
    return Split(Groups(rows.keys, rows.fractions, starts, np.ones(1), np.ones(1, bool)), lists, 0)
