"""Options as the keywords of `TreeClassifier`, which the saved model and the snippet spell out too."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from dtviz.engine.options import Options, Pairs, refusal
from dtviz.schema import spell


def arguments_of(options: Options) -> dict[str, Any]:
    """The keywords that give a `TreeClassifier` these options."""
    weights = options.class_weight if isinstance(options.class_weight, str) else dict(options.class_weight)
    return asdict(options) | {"costs": dict(options.costs) or None, "class_weight": weights or None}


def options_of(arguments: Mapping[str, Any]) -> Options:
    """The options among these keywords, with defaults for the rest."""
    given = {field.name: arguments[field.name] for field in fields(Options) if field.name in arguments}
    given["costs"] = _pairs("costs", given.get("costs"), "None, {attribute: cost}")
    if not isinstance(weights := given.get("class_weight"), str):
        given["class_weight"] = _pairs("class_weight", weights, "None, 'balanced', {class: weight}")
    return Options(**given)


def _pairs(name: str, mapping: Any, allowed: str) -> Pairs:
    if mapping is not None and not hasattr(mapping, "items"):
        raise refusal(name, mapping, allowed)
    return () if mapping is None else tuple((spell(key), value) for key, value in mapping.items())
