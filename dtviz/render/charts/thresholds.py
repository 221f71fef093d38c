"""The score of each threshold of an ordered attribute."""

import json
from typing import Any

import altair as alt
import numpy as np

from dtviz.analysis.explain.scores import NodeScores
from dtviz.engine.conditions import threshold_text, value_text
from dtviz.i18n import Language
from dtviz.render.charts.common import ACCENT, GREY, MOST_POINTS, Chart, layered, peaks, rows_of, styled, ungrouped
from dtviz.render.labels import harmless
from dtviz.render.palette import Palette
from dtviz.render.panels.ticks import ticks_of
from dtviz.schema import Attribute, Floats


def threshold_chart(node: NodeScores, attribute: int, t: Language, palette: Palette, size: int = 12) -> Chart:
    """Gain against threshold, with the best cut marked."""
    cuts, column = node.cuts(attribute), node.model.schema.attributes[attribute]
    if len(cuts) > MOST_POINTS:
        cuts = cuts.iloc[peaks(cuts["gain"].to_numpy(), np.linspace(0, len(cuts), MOST_POINTS + 1).astype(int))]
    cuts = cuts.assign(text=[value_text(column, value, abs(value) * 1e-6, t) for value in cuts["threshold"]])
    best = cuts.iloc[[int(cuts["gain"].round(9).argmax())]]
    if cut := node.threshold(attribute):
        best = best.assign(text=threshold_text(node.model.schema, cut, t))
    dated = column.kind == "date"
    title = t(node.fall_label)
    if dated:
        cuts, best = (part.assign(threshold=part["threshold"] * 1000) for part in (cuts, best))
    encoding: dict[str, Any] = {
        "x": alt.X(
            "threshold:T" if dated else "threshold:Q",
            title=t("Threshold for {name}", name=harmless(column.name)),
            scale={"type": "utc", "padding": 20} if dated else {"zero": False, "nice": False, "padding": 2 * size},
            axis=_axis(column, cuts["threshold"].to_numpy(), t),
        ),
        "y": alt.Y("gain:Q", title=title, scale={"domain": [0, 1.2 * cuts["gain"].max() or 1]}, axis={"tickCount": 4}),
        "tooltip": [
            alt.Tooltip("text:N", title=t("Threshold")),
            alt.Tooltip("gain:Q", title=title, format=f",.{node.decimals}f"),
        ],
    }
    dots = {"color": GREY, "size": 40 if len(cuts) < 30 else 8}
    line = alt.Chart(rows_of(cuts)).mark_line(color=GREY, strokeWidth=1.5, point=dots).encode(**encoding)
    winner = alt.Chart(rows_of(best)).encode(**encoding)
    marks = (
        winner.mark_circle(color=ACCENT, size=110, opacity=1),
        winner.mark_text(dy=-13, fontWeight="bold").encode(alt.Text("text:N")),
    )
    return styled(layered(line, *marks), t, palette, size)


def _axis(attribute: Attribute, thresholds: Floats, t: Language) -> dict[str, Any]:
    if attribute.kind == "date":
        return {"format": "%Y-%m-%d", "tickCount": 4}
    if attribute.kind == "numeric":
        return {"tickCount": 7} | ungrouped(t)
    # Times and durations are held as seconds, which Vega cannot word.
    ticks = dict(ticks_of(attribute, thresholds.min(), thresholds.max(), t))
    values = list(ticks)
    return {"values": values, "labelExpr": f"{json.dumps(list(ticks.values()))}[indexof({values}, datum.value)]"}
