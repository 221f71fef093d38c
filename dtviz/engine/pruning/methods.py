"""Reduced-error and error-based pruning. Each returns a new tree, and its decisions in the order they were made."""

import numpy as np
import scipy

from dtviz.engine.growth import budget
from dtviz.engine.halting import haltable
from dtviz.engine.kernels.error_based import Pessimism, prune_by_estimates
from dtviz.engine.kernels.records import DECISION, Array, Hand, LeafReason, Policy, Rows, Table, Verdict, writable
from dtviz.engine.kernels.reduced_error import decide_by_validation
from dtviz.engine.options import Options
from dtviz.engine.prediction import descend, predictor_of, truth_of
from dtviz.engine.tree import ROOT, Tree
from dtviz.schema import Examples

COLLAPSE_SLACK = 1e-3
NO_DECISIONS = np.zeros(0, DECISION)


def collapse(tree: Tree) -> Tree:
    """C4.5's last step of growth: drop each subtree that makes no fewer training errors than a leaf would."""
    unit = 1.0 if tree.costs is None else min(1.0, tree.costs.max())
    useless = tree.sum_below(np.where(tree.inner, 0, tree.risk)) >= tree.risk - COLLAPSE_SLACK * unit
    collapsed = tree.cut(useless & (tree["hand"] == Hand.NO), LeafReason.COLLAPSED)
    collapsed["origin"][:] = np.arange(len(collapsed))
    return collapsed


def reduced_error(tree: Tree, validation: Examples, n_jobs: int | None = None) -> tuple[Tree, Array]:
    """A subtree becomes a leaf if the whole tree then does as well or better on the validation rows."""
    if not tree.inner[ROOT]:
        return tree, NO_DECISIONS
    scores = np.zeros((len(validation), len(tree.class_weights)))
    said = descend(tree, validation, scores, n_jobs=n_jobs)["value"].copy()
    values = writable(validation.values)
    truth = truth_of(validation, tree.costs)
    predictor = predictor_of(tree)
    decisions = haltable(lambda halt: decide_by_validation(values.size, predictor, values, truth, said, scores, halt))
    return replaced(tree, decisions), decisions


def replaced(tree: Tree, decisions: Array) -> Tree:
    """The grown tree after decisions among which none raises a subtree."""
    return tree.cut(decisions["origin"][decisions["verdict"] == Verdict.REPLACE], LeafReason.PRUNED)


def error_based(
    tree: Tree, table: Table, policy: Policy, options: Options, rows: Rows, limit: int = 2**62
) -> tuple[Tree, Array, bool]:
    """Prune by pessimistic estimates, up to `limit` decisions. The flag says that raising ran out of budget."""
    if not tree.inner[ROOT]:
        return tree, NO_DECISIONS, False
    allowance = budget(table) if options.subtree_raising else 0
    z = float(scipy.special.ndtri(1 - options.confidence))
    if not options.subtree_raising:
        rows = Rows(rows.keys[:0], rows.fractions[:0])  # the counts at the nodes are enough

    def prune(halt: Array) -> tuple[Array, Array, Array, int]:
        pessimism = Pessimism(float(options.confidence), z, allowance, int(limit), halt)
        nodes, counts = tree.nodes.copy(), tree.counts.copy()
        return prune_by_estimates(table.values.size, table, policy, tree.tests, pessimism, nodes, counts, rows)

    nodes, counts, decisions, visits = haltable(prune)
    return tree.rebuilt(nodes, counts), decisions, 0 < allowance <= visits
