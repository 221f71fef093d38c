"""The learner's options: one frozen value, which is also the cache key."""

from dataclasses import dataclass
from math import inf
from numbers import Integral, Real

from dtviz.i18n import InputError, msg

CHOICES = {
    "algorithm": ("id3", "c45"),
    "criterion": ("gain", "gain_ratio", "gini", "tan_schlimmer", "nunez"),
    "pruning": ("none", "reduced_error", "error_based"),
    "missing": ("fractional", "node_mode", "class_mode"),
    "thresholds": ("midpoint", "observed"),
    "subtree_raising": (True, False),
}
Pairs = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Options:
    algorithm: str = "id3"
    criterion: str = "gain"
    pruning: str = "none"
    confidence: float = 0.25
    subtree_raising: bool = True
    missing: str = "fractional"
    thresholds: str = "midpoint"
    max_depth: int | None = None
    min_rows: float = 1
    min_gain: float | None = None
    significance: float | None = None
    costs: Pairs = ()  # (attribute, cost)
    cost_weight: float = 1.0
    class_weight: Pairs | str = ()  # (class name, weight), or "balanced"
    random_state: int = 0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            _require(name, getattr(self, name), getattr(self, name) in choices, ", ".join(map(repr, choices)))
        _require("confidence", self.confidence, _within(self.confidence, 1e-9, 0.5), "0 < confidence ≤ 0.5")
        _require("min_rows", self.min_rows, _within(self.min_rows, 1e-3), "min_rows ≥ 0.001")
        _require("cost_weight", self.cost_weight, _within(self.cost_weight, 0, 1), "0 ≤ cost_weight ≤ 1")
        _require("random_state", self.random_state, _whole(self.random_state), "0, 1, 2, …")
        if self.max_depth is not None:
            _require("max_depth", self.max_depth, _whole(self.max_depth), "None, 0, 1, 2, …")
        if self.min_gain is not None:
            _require("min_gain", self.min_gain, _within(self.min_gain, 0), "min_gain ≥ 0")
        if self.significance is not None:
            _require("significance", self.significance, _within(self.significance, 1e-300, 1), "0 < significance ≤ 1")
        divides = self.criterion == "tan_schlimmer"
        for name, cost in self.costs:
            if divides and isinstance(cost, Real) and cost == 0:  # the app can get here, as other criteria allow it
                raise InputError(msg("Gain² / cost needs costs above 0, and that of “{name}” is 0.", name=name))
            valid = _within(cost, 1e-300 if divides else 0)
            _require(f"costs[{name!r}]", cost, valid, "cost > 0" if divides else "cost ≥ 0")
        if isinstance(self.class_weight, str):
            _require("class_weight", self.class_weight, self.class_weight == "balanced", "'balanced', {class: weight}")
        else:
            for name, weight in self.class_weight:
                _require(f"class_weight[{name!r}]", weight, _within(weight, 0), "weight ≥ 0")

    @property
    def c45(self) -> bool:
        return self.algorithm == "c45"


def refusal(name: str, value: object, allowed: str) -> InputError:
    """For callers of the library, so `allowed` is not translated: the app's controls offer only valid values."""
    return InputError(
        msg("{name} cannot be {value}. Allowed: {allowed}.", name=name, value=repr(value), allowed=allowed)
    )


def _within(value: object, low: float, high: float = inf) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high and value != inf


def _whole(value: object) -> bool:
    return isinstance(value, Integral) and int(value) >= 0


def _require(name: str, value: object, valid: bool, allowed: str) -> None:
    if not valid:
        raise refusal(name, value, allowed)


ID3 = Options()
C45 = Options(algorithm="c45", criterion="gain_ratio", pruning="error_based", thresholds="observed", min_rows=2)
