"""One chart of a tree's cut-offs, as cost, gains, ROC, or precision against recall."""

from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from dtviz.i18n import Language, Message, msg
from dtviz.render.charts.common import ACCENT, GREY, MOST_POINTS, Chart, layered, rows_of, styled
from dtviz.render.palette import Palette
from dtviz.schema import Floats


class Curve(NamedTuple):
    name: Message
    across: str
    up: str


CURVES = {
    "cost": Curve(msg("Cost"), "flagged", "cost"),
    "gains": Curve(msg("Gains and lift"), "flagged", "recall"),
    "roc": Curve(msg("ROC"), "false_alarms", "recall"),
    "precision": Curve(msg("Precision and recall"), "recall", "precision"),
}
FIELDS = {
    "flagged": (msg("Rows flagged"), ".1~%"),
    "recall": (msg("Share of the class caught (recall)"), ".1~%"),
    "precision": (msg("Flags that are right (precision)"), ".1~%"),
    "false_alarms": (msg("Other rows flagged (false alarms)"), ".1~%"),
    "lift": (msg("Lift"), ".2f"),
    "cost": (msg("Cost per row"), ",.3~r"),
}
# For the baselines' labels: their middles and half their width as shares of the axis, and then pixels.
PLACES, HALF_LABEL = np.linspace(0.13, 0.87, 16), 0.13
PLOT_HEIGHT, CLEAR, ABOVE, BELOW = 180, 16, -10, 12


def thinned(points: pd.DataFrame) -> pd.DataFrame:
    """Few enough to draw, with both ends and the cheapest."""
    evenly = np.linspace(0, len(points) - 1, MOST_POINTS).round().astype(int)
    return points.iloc[np.union1d(evenly, [points["cost"].argmin()])]


def cut_off_text(cutoff: float, t: Language) -> str:
    if cutoff >= 1:
        return t("Flag no one")
    return t("From a rate of {rate:.9g}%", rate=100 * cutoff) if cutoff else t("Flag everyone")


def cut_offs_chart(
    kind: str, points: pd.DataFrame, present: dict[str, float], t: Language, palette: Palette, size: int = 12
) -> Chart:
    """`points` run from flagging no one to flagging everyone, and `present` is ringed. A click selects `cutoff`."""
    curve = CURVES[kind]
    points = thinned(points).reset_index(drop=True).reset_index(names="order")
    points["name"] = [cut_off_text(cutoff, t) for cutoff in points["cutoff"]]
    highest = 1.08 * max(points["cost"].max(), present["cost"]) or 1.0
    x = alt.X(f"{curve.across}:Q", **_axis(curve.across, 1.0, t))
    y = alt.Y(f"{curve.up}:Q", **_axis(curve.up, highest if kind == "cost" else 1.0, t))
    base = alt.Chart(rows_of(points.dropna(subset=[curve.across, curve.up]))).encode(x, y)
    tips = [alt.Tooltip("name:N", title=t("Cut-off"))]
    tips += [alt.Tooltip(f"{field}:Q", title=t(name), format=shape) for field, (name, shape) in FIELDS.items()]
    pick = alt.selection_point("pick", fields=["cutoff"], nearest=True, toggle=False, clear=False)
    ring = alt.Chart(rows_of(pd.DataFrame([present]).dropna(subset=[curve.across, curve.up]))).encode(x, y)
    layers = [
        *(layer.encode(x, y) for layer in _baselines(kind, points, t)),
        base.mark_line(color=ACCENT, strokeWidth=2).encode(alt.Order("order:Q")),
        ring.mark_point(size=330, color=palette.ink, strokeWidth=2, opacity=1),
        base.mark_circle(color=ACCENT, size=70 if len(points) < 40 else 20, opacity=1, cursor="pointer")
        .encode(tooltip=tips)
        .add_params(pick),
    ]
    return styled(layered(*layers), t, palette, size)


def _axis(field: str, highest: float, t: Language) -> dict[str, Any]:
    name, shape = FIELDS[field]
    scale = {"domain": [0, highest], "nice": False, "padding": 12}
    return {"title": t(name), "scale": scale, "axis": {"format": shape, "tickCount": 5}}


def _baselines(kind: str, points: pd.DataFrame, t: Language) -> list[Chart]:
    """What flagging no one and flagging everyone give, and the line of flagging at random."""
    curve = CURVES[kind]
    no_one = points.iloc[0]
    everyone = points.iloc[-1]

    def line(start: float, end: float) -> Chart:
        ends = pd.DataFrame({curve.across: [0, 1], curve.up: [start, end]})
        return alt.Chart(rows_of(ends)).mark_line(color=GREY, strokeDash=[2, 3], strokeWidth=1.5)

    def label(text: str, across: float, up: float, **place: Any) -> Chart:
        at = pd.DataFrame({curve.across: [across], curve.up: [up]})
        return alt.Chart(rows_of(at)).mark_text(text=text, opacity=0.75, **place)

    if kind == "cost":
        # Each label is on the side of its line that is away from the other line.
        start_dy, end_dy = (ABOVE, BELOW) if no_one["cost"] > everyone["cost"] else (BELOW, ABOVE)
        start = _clear_place(points, no_one["cost"], start_dy, PLACES)
        end = _clear_place(points, everyone["cost"], end_dy, PLACES[::-1])
        return [
            line(no_one["cost"], no_one["cost"]),
            line(everyone["cost"], everyone["cost"]),
            label(no_one["name"], start, no_one["cost"], dy=start_dy),
            label(everyone["name"], end, everyone["cost"], dy=end_dy),
        ]
    if kind == "precision":
        level = everyone["precision"]
        return [line(level, level), label(everyone["name"], 1, level, align="right", dy=16)]
    return [
        line(0, 1),
        label(no_one["name"], 0, 0, align="left", dx=20),
        label(everyone["name"], 1, 1, align="right", dx=-10, dy=-9),
    ]


def _clear_place(points: pd.DataFrame, level: float, dy: int, places: Floats) -> float:
    """The first place at which the curve keeps clear of a baseline's label, or else the clearest."""
    pixel = points["cost"].max() / PLOT_HEIGHT or 1.0
    curve = np.interp(places[:, None] + np.linspace(-HALF_LABEL, HALF_LABEL, 30), points["flagged"], points["cost"])
    clearance = np.abs((curve - level) / pixel + dy).min(axis=1)
    return float(places[np.minimum(clearance, CLEAR).round().argmax()])
