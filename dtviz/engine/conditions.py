"""A node's test, in words."""

import math
import sys

import numpy as np

from dtviz.engine.splits import Condition, Multiway, Test, Threshold, ValueSet
from dtviz.engine.tree import Place, Tree
from dtviz.i18n import ENGLISH, Language, Message, msg
from dtviz.schema import Attribute, Schema, as_date
from dtviz.schema.times import DAY, HOUR, MINUTE, duration_text, time_text

FEWEST_DIGITS = 6
MOST_NAMED = 3  # values of a group; a larger one is shortened


def value_text(attribute: Attribute, value: float, margin: float = 0.0, t: Language = ENGLISH) -> str:
    """A number, date or time, shortened only as far as keeps it within `margin` of the value."""
    if attribute.kind == "date":
        return _date_text(value, margin)
    if attribute.kind in ("time", "duration"):
        roundest = (round(value / unit) * unit for unit in (DAY, HOUR, MINUTE, 1))
        seconds = next((near for near in roundest if abs(near - value) < margin), value)
        return time_text(seconds) if attribute.kind == "time" else duration_text(seconds, t)
    # Dropping the last digit of 12345.65 would move a threshold that is exact on paper.
    if float(f"{value:.10g}") != value:
        shorter = (float(f"{value:.{digits}g}") for digits in range(FEWEST_DIGITS, 17))
        value = next((near for near in shorter if abs(near - value) < margin), value)
    plain = value == 0 or 1e-9 <= abs(value) < 1e16
    return t.decimal(np.format_float_positional(value + 0.0, trim="-") if plain else repr(float(value)))


def _date_text(seconds: float, margin: float) -> str:
    for unit, length in ((DAY, 10), (60, 16), (1, 19)):
        if (floor := seconds - seconds % unit) >= seconds - margin:
            return as_date(floor).isoformat(" ")[:length]
    return as_date(seconds).isoformat(" ")


def threshold_text(schema: Schema, threshold: Threshold, t: Language = ENGLISH) -> str:
    """With enough digits to split the training rows as the real threshold does."""
    attribute = schema.attributes[threshold.attribute]
    if threshold.strict and attribute.kind == "date":  # "< 3 May" must leave all of 2 May below it, so round up
        ceilings = (math.ceil(threshold.value / unit) * unit for unit in (DAY, MINUTE, 1))
        seconds = next((up for up in ceilings if up <= threshold.value + threshold.margin), threshold.value)
        return value_text(attribute, seconds, 0.0, t)
    return value_text(attribute, threshold.value, threshold.margin, t)


def _known_or_blank(schema: Schema, condition: Condition) -> Message | None:
    """scikit-learn can part the blanks from all the rest, which leaves one branch no value and the other all."""
    if isinstance(condition, ValueSet):
        values = schema.attributes[condition.attribute].values
        return (
            msg("blank") if not condition.codes else msg("known") if len(condition.codes) == len(values) > 1 else None
        )
    if condition.above:
        return msg("blank") if condition.above.value == sys.float_info.max else None
    return msg("known") if condition.up_to and condition.up_to.value == sys.float_info.max else None


def values_text(schema: Schema, condition: Condition, t: Language = ENGLISH, most: int | None = MOST_NAMED) -> str:
    """One branch's condition without the attribute's name, such as "Sunny", "Porto, Braga +40" or "≤ 27.5"."""
    if asks := _known_or_blank(schema, condition):
        return t(asks)
    if isinstance(condition, ValueSet):
        values, codes = schema.attributes[condition.attribute].values, condition.codes
        named = codes if most is None or len(codes) <= most else codes[: max(most - 1, 1)]
        more = f" +{t.number(len(codes) - len(named))}" if len(named) < len(codes) else ""
        return ", ".join(values[code] for code in named) + more
    capped = condition.up_to and condition.up_to.value < sys.float_info.max
    threshold = condition.up_to if capped else condition.above
    assert threshold is not None
    return f"{threshold.signs[0 if capped else 1]} {threshold_text(schema, threshold, t)}"


def worded(schema: Schema, condition: Condition, t: Language = ENGLISH, most: int | None = MOST_NAMED) -> str:
    """Such as "Outlook = Sunny", "City ∈ {Porto, Braga}", "Age ≤ 27.5" or "54 < Temperature ≤ 85"."""
    name, values = schema.names[condition.attribute], values_text(schema, condition, t, most)
    if _known_or_blank(schema, condition):
        return f"{name}: {values}"
    if isinstance(condition, ValueSet):
        return f"{name} = {values}" if len(condition.codes) == 1 else f"{name} ∈ {{{values}}}"
    if condition.above and condition.up_to and condition.up_to.value < sys.float_info.max:
        sign = "≤" if condition.above.strict else "<"
        return f"{threshold_text(schema, condition.above, t)} {sign} {name} {values}"
    return f"{name} {values}"


def name_of_test(schema: Schema, test: Test, t: Language = ENGLISH, most: int | None = MOST_NAMED) -> str:
    """Such as "Outlook" or "Age ≤ 27.5"."""
    return schema.names[test.attribute] if isinstance(test, Multiway) else worded(schema, test.condition(0), t, most)


def condition_at(schema: Schema, tree: Tree, node: int, branch: int) -> Condition:
    """A branch's condition. A ranked category's is without the values that tests above it have turned away."""
    condition = narrowed = tree.test(node).condition(branch)
    if schema.attributes[condition.attribute].ranked:
        for above, taken in tree.steps(Place(node)):
            if tree.attribute[above] == condition.attribute:
                narrowed &= tree.test(above).condition(taken)
    return condition if isinstance(narrowed, ValueSet) and not narrowed.codes else narrowed


def branch_text(
    schema: Schema, tree: Tree, node: int, branch: int, t: Language = ENGLISH, most: int | None = MOST_NAMED
) -> str:
    return values_text(schema, condition_at(schema, tree, node, branch), t, most)


def condition_text(
    schema: Schema, tree: Tree, node: int, branch: int, t: Language = ENGLISH, most: int | None = MOST_NAMED
) -> str:
    return worded(schema, condition_at(schema, tree, node, branch), t, most)


def path_text(
    schema: Schema, tree: Tree, place: Place, t: Language = ENGLISH, most: int | None = MOST_NAMED
) -> list[str]:
    return [condition_text(schema, tree, node, branch, t, most) for node, branch in tree.steps(place)]
