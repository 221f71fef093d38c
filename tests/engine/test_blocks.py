from dataclasses import replace

import numpy as np
import pytest

from benchmarks.workloads import workload
from dtviz.engine import blocks, learner
from dtviz.engine.options import C45, ID3
from dtviz.engine.prediction import loss_as_grown, probabilities, trail
from dtviz.engine.sizes import growth_order


def learned(rows, options=ID3, n_jobs=None, missing=0.4):
    table = workload("mixed", rows, missing=missing)
    return learner.learn(table.drop(columns="y"), table["y"], options, n_jobs=n_jobs)


def test_the_tests_that_a_row_meets_are_foreseen():
    model = learned(400)
    tree, rows = model.tree, model.history.training
    met = [sum(not tree.is_leaf(place) for place, _ in trail(tree, rows, row)) for row in range(len(rows))]
    assert blocks.visits_per_row(tree, np.isnan(rows.values).mean(axis=1)) == pytest.approx(np.mean(met), rel=0.2)


def test_rows_that_break_into_fragments_go_in_smaller_blocks_to_the_same_ends(monkeypatch):
    model = learned(3001)
    tree, rows = model.tree, model.history.training
    order = growth_order(tree)
    assert blocks.blocks_of(tree, rows) == [range(3001)]
    whole, curve = probabilities(tree, rows), loss_as_grown(tree, rows, order)
    monkeypatch.setattr(blocks, "MOST_VISITS", 20_000)
    parts = blocks.blocks_of(tree, rows)
    assert [len(part) for part in parts] == [750, 750, 750, 751]
    assert [row for part in parts for row in part] == list(range(3001))
    assert np.array_equal(probabilities(tree, rows), whole)
    assert np.array_equal(loss_as_grown(tree, rows, order), curve)
    assert blocks.blocks_of(tree, replace(rows, values=np.nan_to_num(rows.values))) == [range(3001)]


@pytest.mark.parametrize("options", [ID3, C45])
def test_a_tree_of_fragments_is_the_same_however_its_growth_is_shared_out(options, monkeypatch):
    alone = learned(1500, options, n_jobs=1, missing=0.6).history.full
    monkeypatch.setattr("dtviz.engine.growth.SMALLEST_PIECE", 2000)
    monkeypatch.setattr("dtviz.engine.threads.WORTH_THREADS", 0)
    shared = learned(1500, options, n_jobs=2, missing=0.6).history.full
    assert len(alone) > 20
    assert shared.same_as(alone)
