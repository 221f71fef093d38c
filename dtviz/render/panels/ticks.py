"""Round places along an axis that we draw ourselves."""

import numpy as np

from dtviz.engine.conditions import DAY, value_text
from dtviz.i18n import Language
from dtviz.render.labels import attribute_amount
from dtviz.schema import Attribute

CLOCK_STEPS = (1, 5, 15, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)  # seconds


def _round_step(least: float) -> float:
    power = 10.0 ** np.floor(np.log10(least))
    return float(next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least))


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [float(f"{count * step:.12g}") for count in range(int(np.ceil(low / step)), int(np.floor(high / step)) + 1)]


def round_ticks(low: float, high: float, count: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, which cut the stretch into at most so many parts."""
    return _multiples(low, high, _round_step((high - low) / (count + 0.5)))


def ticks_of(attribute: Attribute, low: float, high: float, t: Language) -> list[tuple[float, str]]:
    """With their words. Dates and times, which are in seconds, get whole days, hours or minutes."""
    if attribute.kind == "numeric":
        values = round_ticks(low, high, 7)
        words = [attribute_amount(value, t) for value in values]
        if len(set(words)) == len(words):
            return list(zip(values, words, strict=True))
        values = round_ticks(low, high, 3)
    else:
        least = (high - low) / 4
        step = next((step for step in CLOCK_STEPS if step >= least), None) or DAY * _round_step(max(least / DAY, 1))
        values = _multiples(low, high, step)
    return [(value, value_text(attribute, value, 0, t)) for value in values]
