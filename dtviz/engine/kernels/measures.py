"""The textbook's formulas, on numbers."""

import math

from dtviz.engine.kernels.compiler import tight
from dtviz.engine.kernels.records import EPSILON, Array, Criterion


@tight
def xlogx(x: float, known: Array) -> float:
    """x·log₂ x. For weights v, xlogx(Σv) − Σ xlogx(v) is their entropy times their total."""
    whole = int(x)
    if whole == x and whole < len(known):
        return known[whole]
    return x * math.log2(x) if x >= EPSILON else 0.0


@tight
def score(criterion: int, gain: float, split_info: float, gini: float, cost: float, cost_weight: float) -> float:
    if criterion == Criterion.GAIN_RATIO:
        return gain / split_info if split_info > 0 else 0.0
    if criterion == Criterion.GINI:
        return gini
    if criterion == Criterion.TAN_SCHLIMMER:
        return gain * gain / cost
    if criterion == Criterion.NUNEZ:
        return (2.0**gain - 1) / (cost + 1) ** cost_weight
    return gain


@tight
def beats(criterion: int, challenger: float, record: float) -> bool:
    """Ties go to the record. With costs the tolerance is relative, so that their unit does not matter."""
    if criterion == Criterion.TAN_SCHLIMMER or criterion == Criterion.NUNEZ:
        return challenger - record > EPSILON * abs(challenger)
    return challenger - record > EPSILON


@tight
def pessimistic_errors(weight: float, errors: float, confidence: float, z: float) -> float:
    """C4.5's upper limit on a leaf's errors; z is the normal quantile at 1 − confidence."""
    if weight < EPSILON:
        return 0.0
    if errors >= 1:
        return errors + _added_errors(weight, errors, z)
    at_none = weight * (1 - confidence ** (1 / weight))
    return errors + at_none + errors * (_added_errors(weight, 1.0, z) - at_none)


@tight
def _added_errors(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    f = (errors + 0.5) / weight
    spread = z * math.sqrt(f * (1 - f) / weight + z * z / (4 * weight * weight))
    return weight * (f + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors


@tight
def first_best(scores: Array) -> int:
    best, record = 0, 0.0
    for index in range(len(scores)):
        if scores[index] - record > EPSILON:
            best, record = index, scores[index]
    return best
