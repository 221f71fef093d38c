"""What every chart shares. Fields have fixed names, since Vega reads a dot or bracket as a path.

Write a channel as `alt.Text("label:N")`. For each `text="label:N"`, Altair indexes all its classes anew.
"""

from collections.abc import Iterable
from itertools import count, pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from babel.numbers import get_decimal_symbol, get_group_symbol

from dtviz.i18n import Language
from dtviz.render.labels import text_width
from dtviz.render.palette import GREY, Palette
from dtviz.schema import Floats, Ints

# Apart from the first class colours, so that a bar or line is not taken for a class.
ACCENT, PRUNED = "#8563d6", "#1a9c7d"
MOST_POINTS = 400
WIDEST_NAME = 190  # pixels beside a bar
Chart = Any  # any of Altair's top-level charts


def styled(chart: Chart, t: Language, palette: Palette, size: int = 12) -> Chart:
    """With the language's number format and the palette's ink. Every chart ends with this."""
    number = {
        "decimal": get_decimal_symbol(t.locale),
        "thousands": get_group_symbol(t.locale),
        "grouping": [3],
        "currency": ["", ""],
    }
    ink = {"labelColor": palette.ink, "titleColor": palette.ink, "labelFontSize": size, "titleFontSize": size}
    # In place, since `properties` would copy every layer and check the result against Vega-Lite's schema.
    chart.config = {
        "locale": {"number": number},
        "axis": ink | {"titleFontWeight": "normal", "titlePadding": 6, "gridColor": GREY, "gridOpacity": 0.2},
        "axisXQuantitative": {"labelFlush": 1.5 * size},  # a label this near the end would be cut
        "legend": ink | {"orient": "top", "title": None, "offset": 6, "padding": 0, "labelLimit": 260},
        "text": {"color": palette.ink, "fontSize": size},
        "view": {"stroke": None},
        "background": "transparent",
    }
    return chart


class _Layers(alt.TopLevelMixin, alt.TopLevelLayerSpec):
    """Altair's own `LayerChart` copies every layer three times when it is made, and again when it is written."""


def layered(*layers: Chart) -> Chart:
    """One of them may have a selection."""
    chart = _Layers(layer=list(layers))
    for layer in layers:
        if layer.params is not alt.Undefined:  # Streamlit looks for selections only at the top
            chart.params = [selection.to_dict(validate=False) | {"views": ["picked"]} for selection in layer.params]
            layer.name = "picked"
            layer.params = alt.Undefined
    return chart


def rows_of(frame: pd.DataFrame) -> dict[str, Any]:
    """Inline data, in which NaN is null. A tuple, since Altair would copy a list at each step of building a chart."""
    null: Any = None  # pandas takes None here, though its stubs do not
    names, cells = list(frame), frame.to_numpy(object, na_value=null).tolist()
    return {"values": tuple(dict(zip(names, row, strict=True)) for row in cells)}


def ungrouped(t: Language) -> dict[str, Any]:
    """For a numeric attribute's axis. As on a branch, digits are not grouped."""
    return {"labelExpr": f"join(split(datum.label, '{get_group_symbol(t.locale)}'), '')"}


def names_axis(size: int) -> dict[str, Any]:
    """For the names beside bars."""
    plain = dict.fromkeys(("ticks", "domain", "labelOverlap", "labelFlush"), False)
    return plain | {"labelLimit": min(14 * size, WIDEST_NAME), "labelPadding": 6}


def room_for_labels(ends: Iterable[float], labels: Iterable[str], size: int) -> list[Any]:
    """A scale's range that leaves each bar's label inside the chart, whose width only the browser knows.

    `ends` are where the bars end, as shares of the scale.
    """
    limits = [
        f"(width - {text_width(label, size) + size:.0f}) / {end:.4f}"
        for end, label in zip(ends, labels, strict=True)
        if end >= 0.01
    ]
    return [0, {"expr": f"max(1, min({', '.join(['width', *limits])}))"}]


def count_axis(field: str, title: str, least: int, largest: int, logarithmic: bool, size: int) -> alt.X:
    """For nodes or rows. No tick lies past `largest`, and the last one's label has room."""
    if logarithmic:
        digits = (1, 2, 5) if largest < 1000 else (1,)
        ticks = [digit * 10**power for power in range(len(str(largest))) for digit in digits]
        ticks = [tick for tick in ticks if tick <= largest]
    else:
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if largest <= 7 * step)
        ticks = [tick for tick in range(0, largest + 1, step) if tick >= least]
    padding = max(8, round(text_width(f"{ticks[-1]:,}", size) / 2) + 2)
    scale = {"type": "log" if logarithmic else "linear", "domain": [least, largest], "nice": False, "padding": padding}
    return alt.X(f"{field}:Q", title=title, scale=scale, axis={"format": ",d", "values": ticks, "labelFlush": False})


def peaks(values: Floats, edges: Ints) -> Ints:
    """The place of the largest value in each stretch, which keeps a thinned line's outline."""
    return np.array([start + int(values[start:end].argmax()) for start, end in pairwise(edges)], int)
