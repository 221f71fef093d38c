"""A node's test, in words."""

import numpy as np

from dtviz.engine.tree import Place, Tree
from dtviz.i18n import ENGLISH, Language
from dtviz.schema import Attribute, Schema, as_date

FEWEST_DIGITS = 6
DAY = 86_400


def value_text(attribute: Attribute, value: float, margin: float = 0.0, t: Language = ENGLISH) -> str:
    """A number or date, shortened only as far as keeps it within `margin` of the value."""
    if attribute.kind == "date":
        return _date_text(value, margin)
    for digits in range(FEWEST_DIGITS, 17):
        # Dropping the last digit of 12345.65 would move a threshold that is exact on paper.
        if abs((shorter := float(f"{value:.{digits}g}")) - value) < margin and float(f"{value:.10g}") != value:
            value = shorter
            break
    plain = value == 0 or 1e-9 <= abs(value) < 1e16
    return t.decimal(np.format_float_positional(value + 0.0, trim="-") if plain else repr(float(value)))


def _date_text(seconds: float, margin: float) -> str:
    for unit, length in ((DAY, 10), (60, 16), (1, 19)):
        if (floor := seconds - seconds % unit) >= seconds - margin:
            return as_date(floor).isoformat(" ")[:length]
    return as_date(seconds).isoformat(" ")


def threshold_text(schema: Schema, tree: Tree, node: int, t: Language = ENGLISH) -> str:
    """With enough digits to split the training rows as the real threshold does."""
    attribute = schema.attributes[tree["attribute"][node]]
    return value_text(attribute, float(tree["threshold"][node]), float(tree["margin"][node]), t)


def branch_text(schema: Schema, tree: Tree, node: int, branch: int, t: Language = ENGLISH) -> str:
    """Such as "Sunny" or "≤ 27.5"."""
    attribute = schema.attributes[tree["attribute"][node]]
    return f"{'≤>'[branch]} {threshold_text(schema, tree, node, t)}" if attribute.ordered else attribute.values[branch]


def condition_text(schema: Schema, tree: Tree, node: int, branch: int, t: Language = ENGLISH) -> str:
    """Such as "Outlook = Sunny" or "Age ≤ 27.5"."""
    attribute = schema.attributes[tree["attribute"][node]]
    return f"{attribute.name} {'' if attribute.ordered else '= '}{branch_text(schema, tree, node, branch, t)}"


def path_text(schema: Schema, tree: Tree, place: Place, t: Language = ENGLISH) -> list[str]:
    return [condition_text(schema, tree, node, branch, t) for node, branch in tree.steps(place)]
