"""Grows a tree: the top nodes one at a time, and the subtrees below them on a pool of threads."""

import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dtviz.engine import outcomes
from dtviz.engine.choices import Choices
from dtviz.engine.kernels.id3 import id3, id3_with_cart, new_top
from dtviz.engine.kernels.records import (
    NONE,
    Array,
    Growth,
    GrowthRequest,
    Hand,
    LeafReason,
    Policy,
    Split,
    Table,
    Tests,
)
from dtviz.engine.packing import test_from
from dtviz.engine.pieces import Pieces
from dtviz.engine.preparation import arity_of
from dtviz.engine.scratch import new_cart_scratch, new_scratch
from dtviz.engine.threads import pool_of
from dtviz.engine.tree import Tree
from dtviz.schema import Floats, Schema
from dtviz.watching import check_in

# The work budget. A visit is one row, or a fragment of one, at one node; wide tables pay for each of its cells.
ROW_VISITS, CELL_VISITS = 300_000_000, 6_000_000_000
SMALLEST_PIECE = 150_000  # cells: less is not worth handing to another thread
PIECES_PER_THREAD = 16
VISITS_PER_ROW = 300  # for each row of a piece, so that no piece keeps an interruption waiting


@dataclass(frozen=True, eq=False)
class Plan:
    """All that a tree is grown by, but for its rows."""

    schema: Schema
    table: Table
    policy: Policy
    class_weights: Floats
    costs: Floats | None
    choices: Choices

    def tree(self, nodes: Array, counts: Array, sides: Array, surrogates: Array) -> Tree:
        tests = Tests(arity_of(self.schema), sides, surrogates)
        return Tree(nodes, counts, tests, self.class_weights, self.schema.target.numeric, self.costs)

    def with_policy(self, **changes: float) -> "Plan":
        return replace(self, policy=self.policy._replace(**changes))  # type: ignore[arg-type]


class _Task(NamedTuple):
    split: Split
    tops: Array
    slots: Array  # where the tops stand among all nodes
    one_step: bool
    choices: Choices  # with their paths from the top, which is then alone


def budget(table: Table) -> int:
    return min(ROW_VISITS, CELL_VISITS // max(len(table.arity), 1))


def grow(plan: Plan, rows: Callable[[], Split], threads: int) -> tuple[Tree, int | None]:
    """The tree and, if the budget would not cover it whole, the depth at which it was stopped.

    `rows` gives a fresh first split for each attempt, since growth reorders its lists.
    """
    allowance = budget(plan.table)
    if tree := _Grower(plan, threads).run(rows(), allowance):
        return tree, None
    # Deepen for as long as the next levels, judged by the last ones, should fit in half the budget.
    depth = 0
    further = 1
    tree = stump(plan, rows())
    while further and depth + further < plan.policy.max_depth:
        deeper = _Grower(plan.with_policy(max_depth=depth + further), threads).run(rows(), allowance)
        if not deeper:
            break
        tree = deeper
        depth += further
        further = _levels_that_fit(np.bincount(tree["depth"], tree["fragments"]), allowance / 2)
    tree["stop"][tree["stop"] == LeafReason.MAX_DEPTH] = LeafReason.BUDGET
    return tree, depth


def stump(plan: Plan, rows: Split) -> Tree:
    """The root alone."""
    tree = _Grower(replace(plan.with_policy(max_depth=0), choices=()), 1).run(rows, GrowthRequest().allowance)
    assert tree is not None
    return tree


def _levels_that_fit(visits: Array, allowance: float) -> int:
    growth = max(1.0, visits[-1] / visits[-2])
    with np.errstate(over="ignore"):
        ahead = np.cumsum(visits[-1] * growth ** np.arange(1.0, 5 * len(visits)))
    fit = int(np.searchsorted(ahead, allowance - visits.sum()))
    return fit if fit > len(visits) // 4 else 0  # a few levels more are not worth growing it all again


class _Grower:
    def __init__(self, plan: Plan, threads: int) -> None:
        self.plan = plan
        self.threads = threads
        cells = plan.table.values.size
        piece = min(max(SMALLEST_PIECE, cells // (PIECES_PER_THREAD * threads)), 10 * SMALLEST_PIECE)
        self.piece_rows = piece // max(len(plan.table.arity), 1) + 1
        self.local = threading.local()
        self.pieces = Pieces()

    def run(self, rows: Split, allowance: int) -> Tree | None:
        """The tree, or None if it takes more row visits than the allowance."""
        one_step = len(rows.groups.keys) > self.piece_rows or bool(self.plan.choices)
        # Last in, first out, so that few of the copies that unknown values call for are alive at once.
        waiting = [_Task(rows, new_top(), np.array([0]), one_step, self.plan.choices)]
        del rows
        running: dict[Future[Growth], _Task] = {}
        with pool_of(self.threads if one_step else 1) as pool:
            while waiting or running:
                # One task more than threads, so that none waits for this loop.
                while waiting and len(running) <= self.threads:
                    task = waiting.pop()
                    running[pool.submit(copy_context().run, self._work, task, allowance)] = task
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    growth, task = future.result(), running.pop(future)
                    allowance -= growth.visits
                    if allowance < 0:
                        return None
                    if task.one_step and len(growth.nodes) > 1:
                        waiting += self._children(growth, task.choices)
                    self.pieces.graft(task.slots, growth)
                check_in()
        del task, growth, future  # they hold the sorted lists, and joining needs the room
        return _marking_ancestors(self.plan.tree(*self.pieces.joined()))

    def _work(self, task: _Task, allowance: int) -> Growth:
        job = GrowthRequest(allowance, task.one_step)
        policy = self.plan.policy
        choice = next((choice for choice in reversed(task.choices) if not choice.path), None)
        if choice is None:
            return self._grow(task, policy, job)
        chosen = job._replace(
            leaf=choice.attribute is None,
            attribute=NONE if choice.attribute is None else self.plan.schema.names.index(choice.attribute),
            threshold=np.nan if choice.threshold is None else float(choice.threshold),
        )
        # A hand is not bound by the minimum rows, nor by the need to gain.
        for rules in (policy, policy._replace(min_rows=1e-3, needs_gain=False, c45=False)):
            growth = self._grow(task, rules, chosen)
            if growth.nodes["stop"][0] != LeafReason.NO_TEST:
                growth.nodes["hand"][0] = Hand.CHOSEN
                return growth
        return self._grow(task, policy, job)

    def _grow(self, task: _Task, policy: Policy, job: GrowthRequest) -> Growth:
        plan, local = self.plan, self.local
        if not hasattr(local, "scratch"):
            plain = plan.costs is None and (plan.class_weights == 1).all()
            losses = None if plain else outcomes.losses(plan.class_weights, plan.costs)
            local.scratch = new_scratch(plan.table, policy)
            local.cart = new_cart_scratch(plan.table, policy, losses)
        kernel = id3 if local.cart is None else id3_with_cart
        return kernel(plan.table.values.size, plan.table, policy, local.scratch, local.cart, task.split, task.tops, job)

    def _children(self, growth: Growth, choices: Choices) -> list[_Task]:
        """A task for each child that is large or leads to a choice, and the rest in batches. The largest goes last."""
        split = growth.split
        children = growth.nodes[1:].copy()
        slots = self.pieces.used + 1 + np.arange(len(children))
        in_group = np.diff(split.groups.starts)
        sizes = in_group[children["branch"]] + in_group[-1] * (children["share"] >= self.plan.policy.lightest)
        # Many fragments may add up to few rows, and then to few nodes below.
        whole_rows = split.groups.fractions.mean() * (in_group[children["branch"]] + in_group[-1] * children["share"])
        large = (sizes > self.piece_rows) & (sizes * whole_rows > VISITS_PER_ROW * self.piece_rows)
        below = self._choices_by_branch(growth, choices)
        alone = large | np.isin(children["branch"], list(below))
        tasks = [
            _Task(split, children[[child]], slots[[child]], True, below.get(children["branch"][child], ()))
            for child in np.argsort(-sizes)
            if alone[child]
        ]
        small = np.flatnonzero(~alone)
        batches = np.split(small, 1 + np.flatnonzero(np.diff(np.cumsum(sizes[small]) // self.piece_rows)))
        return tasks + [_Task(split, children[batch], slots[batch], False, ()) for batch in batches if len(batch)]

    def _choices_by_branch(self, growth: Growth, choices: Choices) -> dict[int, Choices]:
        below: dict[int, Choices] = {}
        if choices:
            test = test_from(growth.nodes[0], Tests(arity_of(self.plan.schema), growth.sides, growth.surrogates))
            for choice in choices:
                branch = test.branch_of(self.plan.schema, choice.path[0]) if choice.path else None
                if branch is not None:
                    below[branch] = (*below.get(branch, ()), choice._replace(path=choice.path[1:]))
        return below


def _marking_ancestors(tree: Tree) -> Tree:
    if tree.by_hand.any():
        tree["hand"][~tree.by_hand & (tree.sum_below(tree.by_hand.astype(int)) > 0)] = Hand.ABOVE
    return tree
