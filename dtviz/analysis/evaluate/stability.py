"""Which of a tree's tests come back when it is learned again from resamples of its training rows.

A resample's tree has the same test if the same attributes and branches lead to a node that tests the same attribute.
The threshold, or the grouping of the categories, may differ.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from dtviz.analysis.evaluate.trials import Piece, Problem, results
from dtviz.engine.domains import Number, check
from dtviz.engine.learner import learn_from
from dtviz.engine.model import Model
from dtviz.engine.splits import Subset, Test, Threshold
from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.schema import Ints

RESAMPLES = 100
FRAGILE = 0.5  # a test is fragile below this share


class Counterpart(NamedTuple):
    """What a resample's tree does in the place of one of our tests."""

    attribute: int | None = None  # None at a leaf
    threshold: float | None = None


Counterparts = dict[int, Counterpart]  # by our node; one is absent if the trees part above it


@dataclass(frozen=True)
class Recurrence:
    """How one test fared. Shares are of all the resamples."""

    node: int
    share: float
    thresholds: tuple[float, float] | None  # the lowest and the highest
    instead: tuple[tuple[int | None, float], ...]  # the attributes in its place, commonest first; None is a leaf

    @property
    def fragile(self) -> bool:
        return self.share < FRAGILE


def resample_problem(model: Model) -> Problem:
    history = model.history
    options = model.options
    if history.complexity is not None:  # folds of a resample would share rows, and choose too large a tree
        options = replace(options, complexity=history.complexity)
    return Problem(model.schema, history.training, options, history.validation, model.tree)


def resample_pieces(count: int = RESAMPLES) -> list[Piece]:
    return [Piece(_resample, (number,)) for number in range(count)]


def resampled_rows(rows: int, seed: int, number: int) -> Ints:
    """As many rows again, drawn with replacement. They keep the table's order, which settles ties."""
    return np.sort(np.random.default_rng([seed, number]).integers(rows, size=rows))


def _resample(problem: Problem, number: int) -> Counterparts:
    assert problem.tree is not None
    rows = resampled_rows(len(problem.examples), problem.options.random_state, number)
    # The schema is not narrowed, so that both trees number their values alike.
    model = learn_from(
        problem.schema, problem.examples.take(rows), problem.options, problem.validation, n_jobs=problem.n_jobs
    )
    return counterparts(problem.tree, model.tree)


def counterparts(ours: Tree, theirs: Tree) -> Counterparts:
    found: Counterparts = {}
    waiting: list[tuple[int, int | None]] = [(ROOT, ROOT)] if ours.inner[ROOT] else []
    while waiting:
        node, other = waiting.pop()
        if other is None or not theirs.inner[other]:  # None is an empty leaf
            found[node] = Counterpart()
            continue
        test = theirs.test(other)
        found[node] = Counterpart(test.attribute, test.value if isinstance(test, Threshold) else None)
        if test.attribute == ours.attribute[node]:
            below = theirs.children_by_branch(other)
            if isinstance(test, Subset) and _crossed(ours.test(node), test):
                below = {1 - branch: child for branch, child in below.items()}
            children = ours.children_by_branch(node).items()
            waiting += [(child, below.get(branch)) for branch, child in children if ours.inner[child]]
    return found


def _crossed(ours: Test, theirs: Subset) -> bool:
    """Whether our left group has more in common with their right one."""
    if not isinstance(ours, Subset):
        return False
    straight = len({*ours.left} & {*theirs.left}) + len({*ours.right} & {*theirs.right})
    return len({*ours.left} & {*theirs.right}) + len({*ours.right} & {*theirs.left}) > straight


def recurrences(tree: Tree, resamples: Sequence[Counterparts]) -> list[Recurrence]:
    """One for each of the tree's tests, level by level from the root."""
    met: dict[int, list[Counterpart]] = {node: [] for node in np.flatnonzero(tree.inner).tolist()}
    for resample in resamples:
        for node, counterpart in resample.items():
            met[node].append(counterpart)
    return [_recurrence(node, int(tree.attribute[node]), found, len(resamples)) for node, found in met.items()]


def _recurrence(node: int, attribute: int, met: list[Counterpart], resamples: int) -> Recurrence:
    times = Counter(one.attribute for one in met)
    share = times.pop(attribute, 0) / resamples
    cuts = [one.threshold for one in met if one.attribute == attribute and one.threshold is not None]
    instead = tuple((other, count / resamples) for other, count in times.most_common())
    return Recurrence(node, share, (min(cuts), max(cuts)) if cuts else None, instead)


def stability(model: Model, resamples: int = RESAMPLES, n_jobs: int | None = None) -> pd.DataFrame:
    """A row for each test, root first.

    `path` leads to it, `share` of the resamples have it, and their thresholds run from `low` to `high`. `instead` is
    the attribute that most often took its place, if any did, in `instead_share` of them.
    """
    check("resamples", resamples, Number("1, 2, 3, …", 1, whole=True))
    schema = model.schema
    tree = model.tree
    done = results(resample_problem(model), resample_pieces(resamples), abreast=True, n_jobs=n_jobs)
    paths: dict[int, tuple[str, ...]] = {ROOT: ()}
    rows = []
    for test in recurrences(tree, done):
        if test.node != ROOT:
            parent, branch = tree.step_to(Place(test.node))
            paths[test.node] = (*paths[parent], tree.test(parent).branch_labels(schema)[branch])
        rivals = ((schema.names[other], share) for other, share in test.instead if other is not None)
        name = schema.names[tree.attribute[test.node]]
        low_and_high = test.thresholds or (np.nan, np.nan)
        rows.append((paths[test.node], name, test.share, *low_and_high, *next(rivals, (None, 0.0))))
    return pd.DataFrame(rows, columns=["path", "attribute", "share", "low", "high", "instead", "instead_share"])
