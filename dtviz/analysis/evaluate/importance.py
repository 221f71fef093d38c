"""How much a finished tree needs each attribute, on rows that it has not seen."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtviz.analysis.evaluate.metric import Metric
from dtviz.analysis.evaluate.trials import spread
from dtviz.engine.threads import each, thread_count
from dtviz.engine.tree import Tree
from dtviz.schema import Examples, Floats

SHUFFLES = 10
MOST_SHUFFLED = 5000  # rows


def lost_by_shuffling(
    tree: Tree, metric: Metric, held: Examples, attributes: Sequence[int], seed: int
) -> tuple[Floats, Floats]:
    """For each of these attributes: how much worse the metric gets when its column is shuffled, and the spread."""
    held = held.take(np.random.default_rng(seed).permutation(len(held))[:MOST_SHUFFLED])
    intact = metric.of_tree(tree, held)
    local = threading.local()

    def lost_without(attribute: int) -> list[float]:
        if not hasattr(local, "rows"):
            local.rows = replace(held, values=held.values.copy())
        generator = np.random.default_rng([seed, attribute])
        losses = []
        for _ in range(SHUFFLES):
            local.rows.values[attribute] = generator.permutation(held.values[attribute])
            losses.append(metric.lead(intact, metric.of_tree(tree, local.rows)))
        local.rows.values[attribute] = held.values[attribute]
        return losses

    lost = np.reshape(each(lost_without, attributes, thread_count(None, held.values.size)), (-1, SHUFFLES)).T
    return lost.mean(axis=0), spread(lost)
