"""The textbook's measures, as chapter 3 of Mitchell's Machine Learning writes them.

`counts` is a weight for each class. `known[branch, class]` is a test's table of weights, and `unknown` is the weight
of the rows that have no value for it. The scans in `kernels/` keep these measures as running sums, and call the
formulas that are marked for compiling.
"""

from typing import TypeVar

import numpy as np
import scipy

from dtviz.engine.kernels.compiler import tight
from dtviz.schema import Floats

Figures = TypeVar("Figures", float, Floats)


def entropies(counts: Floats) -> Floats:
    """−Σ p·log₂ p, in bits, for each row of counts."""
    p = _shares(counts)
    return np.abs((p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1))


def ginis(counts: Floats) -> Floats:
    """1 − Σ p², for each row of counts."""
    p = _shares(counts)
    return np.where(p.any(axis=-1), 1 - (p**2).sum(axis=-1), 0.0)


def _shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)


def entropy(counts: Floats) -> float:
    return float(entropies(counts))


def gini(counts: Floats) -> float:
    return float(ginis(counts))


def variance(values: Floats, weights: Floats | None = None) -> float:
    """The mean squared distance of a numeric target from its mean."""
    if len(values) == 0:
        return 0.0
    return float(np.average((values - np.average(values, weights=weights)) ** 2, weights=weights))


def remainder(known: Floats, impurities: Floats) -> float:
    """The mean of the branches' impurities, each counted by its weight."""
    return float(known.sum(axis=1) @ impurities / known.sum()) if known.any() else 0.0


def gain(known: Floats, unknown: float = 0.0) -> float:
    """The entropy that a test removes, times the share of the rows whose value is known."""
    if not known.any():
        return 0.0
    removed = entropy(known.sum(axis=0)) - remainder(known, entropies(known))
    return max(float(known.sum() / (known.sum() + unknown)) * removed, 0.0)


def split_information(known: Floats, unknown: float = 0.0) -> float:
    """The entropy of the branches' sizes. The unknown values count as one more branch."""
    return entropy(np.append(known.sum(axis=1), unknown))


@tight
def gain_ratio(gains: Figures, split_informations: Figures) -> Figures:
    """Gain / split information, for one test or several. It is 0 for a test that splits nothing."""
    return (split_informations > 0) * np.maximum(gains, 0.0) / np.maximum(split_informations, 1e-300)


@tight
def chi_squared_of_branch(observed: Floats, by_class: Floats) -> float:
    """Σ (observed − expected)² / expected, where a branch is expected to have the node's mix of classes."""
    share = observed.sum() / by_class.sum()
    total = 0.0
    for label in range(len(observed)):
        expected = share * by_class[label]
        total += (observed[label] - expected) ** 2 / expected if expected > 0 else 0.0
    return total


def chi_squared(known: Floats) -> tuple[float, int, float]:
    """χ² of branch against class, its degrees of freedom, and p."""
    observed = known[known.any(axis=1)][:, known.any(axis=0)]
    by_class = observed.sum(axis=0)
    statistic = float(sum(chi_squared_of_branch(branch, by_class) for branch in observed))
    freedom = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    return statistic, freedom, float(scipy.special.chdtrc(freedom, statistic)) if observed.size and freedom else 1.0
