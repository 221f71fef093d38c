"""The tree: flat, immutable arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dtviz.engine import outcomes
from dtviz.engine.kernels.nodes import first_best_classes, renumber
from dtviz.engine.kernels.records import LEAF, NONE, Array, Hand, LeafReason, Tests, writable
from dtviz.engine.packing import surrogate_from, test_from
from dtviz.engine.splits import Surrogate, Test
from dtviz.schema import Floats, Ints

ROOT = 0
Path = tuple[int, ...]  # branch numbers from the root


class Place(NamedTuple):
    """A node as the textbook counts them: a stored one, or the empty leaf on a branch of a stored one."""

    node: int
    empty_branch: int | None = None

    @property
    def empty(self) -> bool:
        return self.empty_branch is not None


class ClassCounts(NamedTuple):
    """What a node knows of a target of classes."""

    weights: dict[int, float]  # of the training rows, by class, before class weights
    probabilities: dict[int, float]  # its answer for a row that ends there


def _field(name: str) -> Any:
    return property(lambda tree: tree.nodes[name])


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered breadth-first, and empty leaves are implied rather than stored.

    Ask for a node's `test`, `outcome` or `leaf_reason`, or for a figure by node, such as `weight[node]`. The records
    themselves, `tree[field]`, are for the engine alone.
    """

    nodes: Array
    counts: Array  # each node's classes and their weights, at `first_count:last_count`
    tests: Tests
    class_weights: Floats
    numeric: bool = False  # its target is a number, and its rows all count as class 0
    costs: Floats | None = None  # of errors: [actual, predicted]
    cutoff: tuple[int, float] | None = None  # a class, and the rate from which it is predicted

    parent = _field("parent")
    branch = _field("branch")  # the parent's branch that leads here
    level = _field("depth")  # the node's own depth
    attribute = _field("attribute")  # that an inner node tests
    gain = _field("gain")  # of its test, as growth found it; for a number, the variance removed
    score = _field("score")  # of its test, by the criterion
    mean = _field("mean")  # of a numeric target
    weight = _field("weight")  # of the training rows, before class weights
    errors = _field("errors")  # the part of that weight outside the majority; for a number, the squared error
    withheld = _field("withheld")  # the weight of the fragments that were too light to pass down to it
    fragments = _field("fragments")  # the number of rows, whole or not, that reach it
    share = _field("share")  # the part of a row that comes here when the parent's attribute is unknown
    origin = _field("origin")  # its number in the grown tree, or `NONE` for a leaf that raising filled

    def __len__(self) -> int:
        """The number of stored nodes; `size` counts the empty leaves too."""
        return len(self.nodes)

    def __getitem__(self, field: str) -> Array:
        return self.nodes[field]

    def __getstate__(self) -> dict[str, Any]:
        """Without the arrays that it has cached."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        arrays = {name: writable(value) for name, value in state.items() if isinstance(value, np.ndarray)}
        self.__dict__.update(state | arrays, tests=Tests(*map(writable, state["tests"])))

    @property
    def arity(self) -> Ints:
        """By attribute: its number of values, or 0 if it is ordered."""
        return self.tests.arity

    @cached_property
    def by_hand(self) -> Array:
        return self["hand"] == Hand.CHOSEN

    @cached_property
    def spread(self) -> Floats:
        """The standard deviation of a numeric target."""
        return np.sqrt(self["errors"] / self["weight"])

    @cached_property
    def inner(self) -> Array:
        return self["attribute"] != LEAF

    @cached_property
    def grouped(self) -> Array:
        """Whether each node parts categories into two groups."""
        return self.inner & (self["last_side"] > self["first_side"])

    @cached_property
    def fan_out(self) -> Ints:
        """Each node's number of branches, empty ones included."""
        branches = np.append(np.where(self.arity, self.arity, 2), 0)[self["attribute"]]
        return np.where(self.grouped, 2, branches)

    @cached_property
    def size(self) -> int:
        return 1 + int(self.fan_out.sum())

    @property
    def leaves(self) -> int:
        return self.size - int(self.inner.sum())

    @property
    def depth(self) -> int:
        return int(self["depth"][-1])

    @cached_property
    def sizes(self) -> Ints:
        """The size of the subtree at each node."""
        return 1 + self.sum_below(self.fan_out)

    @cached_property
    def label(self) -> Ints:
        """Each node's class: its majority after class weights, unless there are costs or a cut-off."""
        if self.costs is not None or self.cutoff:
            return self.vote
        ballots = outcomes.weighted_counts(self)
        ballots["weight"] /= min(1.0, self["weight"][ROOT] / max(self["fragments"][ROOT], 1))  # tiny weights all tie
        return first_best_classes(len(self), self.nodes, ballots)

    @cached_property
    def probabilities(self) -> Array:
        """Laid out like `counts`: what each node answers for a row that ends there."""
        return outcomes.shares(self, outcomes.weighted_counts(self))

    @cached_property
    def rates(self) -> Array:
        """The same without class weights."""
        return outcomes.shares(self, self.counts)

    @cached_property
    def vote(self) -> Ints:
        """The class predicted for a whole row. It differs from `label` only within the tolerance on ties."""
        return outcomes.votes(self)

    @cached_property
    def risk(self) -> Floats:
        """Each node's loss as a leaf on the training rows, after class weights and costs; or its squared error."""
        return outcomes.risks(self)

    def entries(self, node: int) -> slice:
        """Where a node's classes lie in `counts` and `probabilities`."""
        return slice(self["first_count"][node], self["last_count"][node])

    def class_counts(self, node: int) -> Floats:
        present, dense = self.counts[self.entries(node)], np.zeros(len(self.class_weights))
        dense[present["label"]] = present["weight"]
        return dense

    def outcome(self, node: int) -> ClassCounts:
        entries = self.entries(node)
        return ClassCounts(dict(self.counts[entries].tolist()), dict(self.probabilities[entries].tolist()))

    def test(self, node: int) -> Test:
        """Of an inner node."""
        return test_from(self.nodes[node], self.tests)

    def surrogates(self, node: int) -> tuple[Surrogate, ...]:
        """Best first."""
        records = self.tests.surrogates[self["first_surrogate"][node] : self["last_surrogate"][node]]
        return tuple(surrogate_from(record, self.tests) for record in records) if self.inner[node] else ()

    def leaf_reason(self, node: int) -> LeafReason:
        return LeafReason(int(self["stop"][node]))

    def same_as(self, other: "Tree") -> bool:
        """Whether it makes the same tests and gives the same answers as another tree of the same rows."""
        alike = all(np.array_equal(self[name], other[name]) for name in ("attribute", "branch", "mean"))
        if not (alike and np.array_equal(self.label, other.label)):
            return False
        grouped = np.flatnonzero(self.grouped)
        cuts_alike = np.array_equal(self["threshold"][self.inner], other["threshold"][self.inner])
        return cuts_alike and all(self.test(node) == other.test(node) for node in grouped.tolist())

    def is_leaf(self, place: Place) -> bool:
        return place.empty or not self.inner[place.node]

    def children(self, node: int) -> range:
        """The stored children, in branch order."""
        first = int(self["first_child"][node])
        return range(first, first + int(self["children"][node]))

    def children_by_branch(self, node: int) -> dict[int, int]:
        children = self.children(node)
        return dict(zip(self.branch[children.start : children.stop].tolist(), children, strict=True))

    def branches(self, node: int) -> list[Place]:
        """What lies on each branch, empty leaves included."""
        stored = self.children_by_branch(node)
        return [Place(stored[at]) if at in stored else Place(node, at) for at in range(self.fan_out[node])]

    def walk(self) -> Iterator[Place]:
        """Every node, empty leaves included, parents first and from left to right."""
        stack = [Place(ROOT)]
        while stack:
            place = stack.pop()
            yield place
            if not place.empty:
                stack.extend(reversed(self.branches(place.node)))

    def step_to(self, place: Place) -> tuple[int, int]:
        """The parent, and its branch that leads to a place other than the root."""
        if place.empty_branch is not None:
            return place.node, place.empty_branch
        return int(self["parent"][place.node]), int(self["branch"][place.node])

    def steps(self, place: Place) -> list[tuple[int, int]]:
        """The (node, branch) pairs from the root down to a place."""
        steps = []
        while place != Place(ROOT):
            steps.append(self.step_to(place))
            place = Place(steps[-1][0])
        return steps[::-1]

    def path(self, place: Place) -> Path:
        return tuple(branch for _, branch in self.steps(place))

    def nearest(self, path: Path) -> Place:
        """The place at the end of a path, or the last one on it that exists."""
        place = Place(ROOT)
        for branch in path:
            if place.empty or not 0 <= branch < self.fan_out[place.node]:
                break
            place = self.branches(place.node)[branch]
        return place

    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        starts = np.searchsorted(self["depth"], np.arange(self.depth + 2)).tolist()
        return [slice(starts[depth], starts[depth + 1]) for depth in range(self.depth + 1)]

    def sum_below(self, values: Array) -> Array:
        """For each node, the sum of `values` over it and all its descendants."""
        sums = values.copy()
        for level in self.levels()[:0:-1]:
            np.add.at(sums, self["parent"][level], sums[level].copy())
        return sums

    def cut(self, nodes: Array, stop: LeafReason) -> "Tree":
        """The tree with these nodes (a mask or numbers) made leaves."""
        chosen = np.zeros(len(self), bool)
        chosen[nodes] = True
        chosen &= self.inner
        records = self.nodes.copy()
        records["attribute"][chosen] = LEAF
        records["children"][chosen] = 0
        records["stop"][chosen] = stop
        return self.rebuilt(records, self.counts)

    def as_grown(self) -> "Tree":
        """The same tree, as the one to which `origin` refers."""
        nodes = self.nodes.copy()
        nodes["origin"] = np.arange(len(nodes))
        return replace(self, nodes=nodes)

    def rebuilt(self, nodes: Array, counts: Array) -> "Tree":
        """The tree that hangs from the first of these records, numbered afresh."""
        nodes, counts = renumber(len(nodes), nodes, counts)
        return replace(self, nodes=nodes, counts=counts)

    def node_from(self, origin: int) -> int | None:
        """The node that stands for a node of the grown tree, if it is still there."""
        found = np.flatnonzero(self["origin"] == origin)
        return int(found[0]) if len(found) and origin != NONE else None
