"""How many rows go down a tree together. Each block pays for every node that it reaches, so few blocks are quickest."""

from itertools import pairwise
from math import ceil

import numpy as np

from dtviz.engine.tree import Tree
from dtviz.schema import MAX_CLASSES, Examples, Floats

FEWEST_ROWS, USUAL_ROWS = 1024, 16_384
MOST_VISITS = 6_000_000  # in a block whose rows break into fragments, which bounds its memory and its time
SAMPLE = 1000  # rows, in which the blanks are counted


def blocks_of(tree: Tree, examples: Examples) -> list[range]:
    """They do not depend on the number of threads, so nor does the rounding of their sums."""
    rows = len(examples)
    if rows <= FEWEST_ROWS:
        return [range(rows)] if rows else []
    most = min(max(USUAL_ROWS, len(tree)), USUAL_ROWS * MAX_CLASSES // len(tree.class_weights))
    blank = np.isnan(examples.values[:, :: rows // SAMPLE + 1]).mean(axis=1)
    if blank.any():
        most = min(most, max(FEWEST_ROWS, int(MOST_VISITS / max(visits_per_row(tree, blank), 1))))
    count = 1 if rows <= most else 2 * ceil(rows / most / 2)  # even, so that two threads end together
    return [range(first, last) for first, last in pairwise(rows * block // count for block in range(count + 1))]


def visits_per_row(tree: Tree, blank: Floats) -> float:
    """The tests that the average row meets, given the share of each attribute's values that is blank."""
    parent = tree.parent[1:]
    unknown = blank[tree.attribute[parent]]
    known_share = tree.weight[1:] / np.maximum(tree.weight[parent], 1e-300)
    reached = np.append(1.0, unknown * (tree.share[1:] > 0) + (1 - unknown) * known_share)
    for level in tree.levels()[1:]:
        reached[level] *= reached[tree.parent[level]]
    return float(reached[tree.inner].sum())
