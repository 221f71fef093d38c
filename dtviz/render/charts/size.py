"""The size curve: how well the tree does at each size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd

from dtviz.analysis.evaluate.metric import Metric
from dtviz.analysis.evaluate.size_curve import one_error_limit
from dtviz.i18n import Language, Message, msg
from dtviz.render.charts.common import (
    ACCENT,
    GREY,
    MOST_POINTS,
    PRUNED,
    Chart,
    count_axis,
    layered,
    peaks,
    rows_of,
    styled,
)
from dtviz.render.labels import text_width
from dtviz.render.palette import Palette

MANY_LEAVES = 100  # in a larger tree the interest lies among the small sizes, so the scale is logarithmic
FEW_POINTS = 25
SIZE_TITLES = {
    ("leaves", False): msg("Leaves"),
    ("leaves", True): msg("Leaves (log scale)"),
    ("nodes", False): msg("Nodes"),
    ("nodes", True): msg("Nodes (log scale)"),
}


@dataclass(frozen=True)
class SizeCurve:
    points: pd.DataFrame  # as `curve_of` gives them
    metric: Metric
    held_out: Message  # the name of the line that is not of the training rows
    unit: Literal["leaves", "nodes"] = "leaves"
    with_errors: bool = False  # that line's standard error, and the limit of the 1-SE rule


@dataclass(frozen=True)
class Marker:
    """A tree to point out on the size curve."""

    label: str
    size: int  # in the curve's unit
    value: float
    pruned: bool = False
    offered: bool = False  # it is not the tree in use


def size_curve_chart(
    curve: SizeCurve, markers: Sequence[Marker], t: Language, palette: Palette, size: int = 12
) -> Chart:
    """A click selects `splits`, the curve's row. The fields on the axes are `size` and `value`."""
    metric = curve.metric
    points = _thinned(curve, markers)
    names = {"train": t("Training"), "validation": t(curve.held_out)}
    lines = points.assign(training=points["train"], held=points["validation"])
    lines = lines.melt(["splits", "size", "training", "held"], list(names), "rows", "value").dropna(subset="value")
    lines["rows"] = lines["rows"].map(names)

    logarithmic = bool(points["leaves"].iloc[-1] > MANY_LEAVES)
    largest = max([int(points["size"].iloc[-1]), 2, *(marker.size for marker in markers)])
    x = count_axis("size", t(SIZE_TITLES[curve.unit, logarithmic]), 1, largest, logarithmic, size)
    # The markers' labels get a band of their own under the curves, a line each.
    band = len(markers) * (size + 4)
    y = _value_axis(metric, [*lines["value"], *(marker.value for marker in markers)], band, t)

    series = {"domain": list(names.values())}
    base = alt.Chart(rows_of(lines)).encode(x, y)
    line = base.mark_line(strokeWidth=2).encode(
        alt.Color("rows:N", scale=series | {"range": [GREY, ACCENT]}, legend={"symbolType": "stroke"}),
        alt.StrokeDash("rows:N", scale=series | {"range": [[5, 3], [1, 0]]}),
    )
    tips = [
        alt.Tooltip("size:Q", title=t(SIZE_TITLES[curve.unit, False]), format=",d"),
        alt.Tooltip("training:Q", title=names["train"], format=metric.tip_format),
        alt.Tooltip("held:Q", title=names["validation"], format=metric.tip_format),
    ]
    dots = base.mark_circle(size=45 if len(points) <= FEW_POINTS else 10, opacity=1, cursor="pointer")
    dots = dots.encode(fill=alt.Fill("rows:N", scale=series | {"range": [GREY, ACCENT]}, legend=None), tooltip=tips)
    layers = [line, *(_errors(curve, points, x, y) if curve.with_errors else ())]
    for number, marker in enumerate(markers):
        layers += _marks(marker, x, y, band, band - (number + 0.6) * (size + 4), size, palette)
    # On the points' own layer: on the line's, a click would report the first size.
    pick = alt.selection_point("pick", fields=["splits"], nearest=True, toggle=False, clear=False)
    return styled(layered(*layers, dots.add_params(pick)), t, palette, size)


def _thinned(curve: SizeCurve, markers: Sequence[Marker]) -> pd.DataFrame:
    """Of very many points: the best in each stretch, the marked ones and the last."""
    points = curve.points.reset_index(names="splits").assign(size=curve.points[curve.unit])
    if len(points) <= MOST_POINTS:
        return points
    edges = np.unique(np.geomspace(1, len(points) + 1, MOST_POINTS).round().astype(int) - 1)
    best = peaks(curve.metric.lead(points["validation"].fillna(0).to_numpy(), 0), edges)
    marked = np.flatnonzero(points["size"].isin([marker.size for marker in markers]))
    return points.iloc[np.unique([*best, *marked, len(points) - 1])]


def _value_axis(metric: Metric, values: list[float], band: int, t: Language) -> alt.Y:
    least, most = metric.limits
    margin = 0.1 * (max(values) - min(values)) or 0.05 * abs(max(values)) or 0.05
    domain = [max(least, min(values) - margin), min(most, max(values) + margin)]
    axis = {"format": metric.axis_format, "tickCount": 5}
    scale = {"domain": domain, "nice": False, "range": [{"expr": f"max(1, height - {band})"}, 0]}
    return alt.Y("value:Q", title=t(metric.name), scale=scale, axis=axis)


def _errors(curve: SizeCurve, points: pd.DataFrame, x: alt.X, y: alt.Y) -> list[Chart]:
    held = points["validation"]
    if held.isna().all():
        return []
    ends = {"value": held - points["std_error"], "to": held + points["std_error"]}
    band = pd.DataFrame(ends).clip(*y["scale"]["domain"]).assign(size=points["size"])
    limit = alt.Chart({"values": [{"value": one_error_limit(curve.points, curve.metric)}]})
    return [
        alt.Chart(rows_of(band)).mark_area(color=ACCENT, opacity=0.15, clip=True).encode(x, y, alt.Y2("to:Q")),
        limit.mark_rule(color=ACCENT, strokeDash=[4, 3], clip=True).encode(y),
    ]


def _marks(marker: Marker, x: alt.X, y: alt.Y, band: int, rise: float, size: int, palette: Palette) -> list[Chart]:
    """The label is centred under its rule, as far as the chart's sides allow."""
    half = text_width(marker.label, size, bold=True) / 2
    middle = f"min(max(scale('x', datum.size), {half:.0f}), width - {half:.0f})"
    place: dict[str, Any] = {"x": {"expr": middle}, "y": {"expr": f"height - {rise:.0f}"}}
    at = alt.Chart({"values": [{"size": marker.size, "value": marker.value, "label": marker.label}]})
    ink = PRUNED if marker.pruned else ACCENT if marker.offered else palette.ink
    shape = "diamond" if marker.pruned else "circle"
    return [
        at.mark_rule(color=ink, strokeDash=[2, 3], y=0, y2={"expr": f"height - {band}"}).encode(x),
        at.mark_point(shape=shape, filled=marker.pruned, color=ink, size=150, opacity=1).encode(x, y),
        at.mark_text(color=ink, fontWeight="bold", **place).encode(alt.Text("label:N")),
    ]
