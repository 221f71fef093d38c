"""Many trees: their vote on a map, and how well they do as the rounds go by."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import altair as alt
import numpy as np

from dtviz.analysis.evaluate.metric import Metric
from dtviz.analysis.teach.ensemble import Ensemble
from dtviz.analysis.teach.vote_map import Axis, VoteMap
from dtviz.engine.conditions import value_text
from dtviz.i18n import Language, Message
from dtviz.render.charts.common import ACCENT, GREY, PRUNED, Chart, count_axis, layered, styled, ungrouped
from dtviz.render.labels import harmless, shortened
from dtviz.render.palette import Palette, colour_of
from dtviz.schema import Floats

LONGEST_VALUE = 14  # letters beside an axis
HEAVIEST_DOT = 8  # times the usual weight


def map_chart(
    ensemble: Ensemble, plane: VoteMap, labels: Floats, rounds: int, t: Language, palette: Palette, size: int
) -> Chart:
    """The vote after so many rounds, under the training rows, whose size is their weight in the last of them."""
    x = alt.X("x:Q", **_axis(plane.across, t))
    y = alt.Y("y:Q", **_axis(plane.up, t))
    fill = _fill(ensemble, labels)
    cells = alt.Chart({"values": _cells(plane, rounds)}).mark_rect(opacity=0.4, clip=True, aria=False)
    weights = ensemble.rounds[rounds - 1].weights[plane.dots] if rounds else np.ones(len(plane.dots))
    usual = 70 if len(plane.dots) <= 50 else 22
    columns = plane.x.tolist(), plane.y.tolist(), labels[plane.dots].tolist(), weights.tolist()
    rows = [
        {"x": across, "y": up, "answer": label, "area": usual * min(weight, HEAVIEST_DOT)}
        for across, up, label, weight in zip(*columns, strict=True)
    ]
    dots = alt.Chart({"values": rows}).mark_circle(opacity=0.9, stroke=palette.paper, strokeWidth=0.6, aria=False)
    layers = (
        cells.encode(x, y, fill, alt.X2("x2:Q"), alt.Y2("y2:Q")),
        dots.encode(x, y, fill, alt.Size("area:Q", scale=None)),
    )
    return styled(layered(*layers), t, palette, size)


def _cells(plane: VoteMap, rounds: int) -> list[dict[str, float]]:
    """Neighbours with the same answer are one rectangle."""
    across, up, cells = plane.across.edges.tolist(), plane.edges_up.tolist(), []
    for row, answers in enumerate(plane.votes[rounds - 1].tolist() if rounds else []):
        start = 0
        for answer, run in groupby(answers):
            end = start + len(list(run))
            cells.append({"x": across[start], "x2": across[end], "y": up[row], "y2": up[row + 1], "answer": answer})
            start = end
    return cells


def _fill(ensemble: Ensemble, labels: Floats) -> alt.Fill:
    target = ensemble.schema.target
    if target.numeric:
        scale = {"domain": np.quantile(labels, [0.02, 0.98]).tolist(), "scheme": "viridis", "clamp": True}
        return alt.Fill("answer:Q", scale=scale, legend={"gradientThickness": 8})
    codes = list(range(len(target.names)))
    return alt.Fill("answer:N", scale={"domain": codes, "range": [colour_of(target, c) for c in codes]}, legend=None)


def _axis(axis: Axis | None, t: Language) -> dict[str, Any]:
    if axis is None:
        return {"scale": {"domain": [-0.5, 0.5]}, "axis": None}
    attribute, look = axis.attribute, dict[str, Any](grid=False, tickCount=5)
    if attribute.kind == "numeric":
        look |= ungrouped(t)
    else:
        if attribute.ordered:
            ticks = axis.values[[5, -6]].tolist()
            names = [value_text(attribute, tick, float(axis.edges[1] - axis.edges[0]), t) for tick in ticks]
        else:
            ticks = list(range(len(axis.values)))
            names = [shortened(harmless(attribute.values[int(code)]), LONGEST_VALUE) for code in axis.values]
        look |= {"values": ticks, "labelExpr": f"{json.dumps(names)}[indexof({json.dumps(ticks)}, datum.value)]"}
    scale = {"domain": axis.edges[[0, -1]].tolist(), "nice": False, "zero": False}
    return {"title": harmless(attribute.name), "scale": scale, "axis": look}


def rounds_chart(
    lines: Mapping[Message, Sequence[float]], metric: Metric, rounds: int, t: Language, palette: Palette, size: int
) -> Chart:
    """Up to this round, on axes that have room for them all. The last line is the one that matters."""
    values = [value for line in lines.values() for value in line]
    margin = 0.1 * (max(values) - min(values)) or 0.05
    domain = [max(metric.limits[0], min(values) - margin), min(metric.limits[1], max(values) + margin)]
    names = [t(name) for name in lines]
    points = [
        {"round": number, "value": value, "line": name}
        for name, line in zip(names, lines.values(), strict=True)
        for number, value in enumerate(line[:rounds], 1)
    ]
    x = count_axis("round", t("Rounds"), 1, max(2, *map(len, lines.values())), False, size)
    axis = {"format": metric.axis_format, "tickCount": 4}
    y = alt.Y("value:Q", title=t(metric.name), scale={"domain": domain, "nice": False}, axis=axis)
    colour = alt.Color("line:N", scale={"domain": names, "range": [PRUNED, GREY, ACCENT][-len(names) :]})
    tips = [
        alt.Tooltip("line:N", title=t("Line")),
        alt.Tooltip("value:Q", title=t(metric.name), format=metric.tip_format),
    ]
    chart = alt.Chart({"values": points}).mark_line(
        point={"size": 18, "aria": bool(points)}, strokeWidth=2, aria=bool(points)
    )
    return styled(chart.encode(x, y, colour, tooltip=tips), t, palette, size)
