"""Each node's complexity, as rpart works it out while it grows: the risk that its subtree saves for each extra leaf."""

import math

import numpy as np

from dtviz.engine.kernels.arrays import zeros
from dtviz.engine.kernels.compiler import Kernel, helper
from dtviz.engine.kernels.lists import ranking
from dtviz.engine.kernels.records import CART_TOLERANCE, LEAF, Array, Hand


@Kernel
def node_complexities(nodes: Array, fan_out: Array, risks: Array, alpha: float) -> Array:
    """In units of risk. A node that pruning at `alpha` makes a leaf has at most `alpha`, or −∞ if it is not reached.

    rpart carries a bound down the tree, and does not grow a node whose bound is at most `alpha`.
    """
    tolerance = CART_TOLERANCE * risks[0]
    complexities = np.full(len(nodes), -math.inf)
    below = risks.copy()  # the risk of the subtree that is kept
    extra = zeros(len(nodes))  # its leaves, less one
    stack = [(0, risks[0], 0)]
    while stack:
        node, bound, done = stack.pop()
        record = nodes[node]
        spared = record["hand"] != Hand.NO
        if record["attribute"] == LEAF or (done == 0 and not spared and min(risks[node], bound) - alpha <= tolerance):
            continue
        first, children = record["first_child"], record["children"]
        if done < children:
            child = first + done
            child_bound = math.inf
            if children == 2 and not spared:
                left = first + record["left"]
                child = first + (done ^ record["left"])
                saved = max((risks[node] - below[left]) / (extra[left] + 1), risks[node] - risks[left])
                child_bound = min(bound, saved if done else risks[node]) - alpha
            stack.append((node, bound, done + 1))
            stack.append((child, child_bound, 0))
            continue
        risk, added = _sums_kept(first, children, fan_out[node], risks[node], risks, below, extra, complexities)
        complexities[node] = math.inf if spared else (risks[node] - risk) / max(added, 1.0)
        if complexities[node] - alpha > tolerance:
            below[node] = risk
            extra[node] = added
    return complexities


@helper
def _sums_kept(
    first: int, children: int, fan_out: int, own: float, risks: Array, below: Array, extra: Array, complexities: Array
) -> tuple[float, float]:
    """A subtree's risk and extra leaves, counting as a leaf each child that would be pruned before the node is."""
    risk = 0.0
    added = fan_out - 1.0
    for child in range(first, first + children):
        risk += below[child]
        added += extra[child]
    for position in ranking(complexities[first : first + children]):
        child = first + position
        if extra[child] > 0 and (own - risk) / added - complexities[child] > CART_TOLERANCE * risks[0]:
            risk += risks[child] - below[child]
            added -= extra[child]
    return risk, added
