"""Which rows meet which conditions, as sets of bits."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from dtviz.engine.kernels.records import Array
from dtviz.engine.rules.listing import Condition, Conditions
from dtviz.engine.splits import Threshold
from dtviz.engine.tree import Tree
from dtviz.schema import Examples, Ints
from dtviz.watching import check_in

WORD = 64
KEPT_WORDS = 2**21  # 16 MB of sets that are kept for the next rule, which mostly shares them


def words_for(rows: int) -> int:
    return rows // WORD + 1


def _members(bits: Array) -> Ints:
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8)).view(bool))


class Cover:
    """The rows that conditions cover. An unknown value meets no condition."""

    def __init__(self, tree: Tree, examples: Examples) -> None:
        self.tree, self.examples, self.words = tree, examples, words_for(len(examples))
        self.everything = self._packed(np.ones(len(examples), bool))
        self.meeting = lru_cache(KEPT_WORDS // self.words + 1)(self._meeting)
        self.of_class = lru_cache(KEPT_WORDS // self.words + 1)(lambda label: self._packed(examples.labels == label))

    def meeting_all(self, conditions: Conditions) -> Array:
        bits = self.everything.copy()
        for condition in conditions:
            bits &= self.meeting(condition)
        return bits

    def rows(self, conditions: Conditions) -> Ints:
        return _members(self.meeting_all(conditions))

    def left_by(self, rules: Iterable[Conditions]) -> Ints:
        """The rows that none of them covers."""
        left = self.everything.copy()
        for conditions in rules:
            check_in()
            left &= ~self.meeting_all(conditions)
        return _members(left)

    def _meeting(self, condition: Condition) -> Array:
        test = self.tree.test(condition.node)
        column = self.examples.values[test.attribute]
        if isinstance(test, Threshold):
            return self._packed(column > test.bound if condition.branch else column <= test.bound)
        return self._packed(np.isin(column, test.condition(condition.branch).codes))

    def _packed(self, mask: Array) -> Array:
        bits, packed = np.zeros(self.words, np.uint64), np.packbits(mask)
        bits.view(np.uint8)[: len(packed)] = packed
        return bits
