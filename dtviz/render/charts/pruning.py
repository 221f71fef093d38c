"""The size curve, with the way that pruning has come so far."""

from collections.abc import Sequence

import altair as alt

from dtviz.analysis.teach.pruning_steps import Point
from dtviz.i18n import Language
from dtviz.render.charts.common import PRUNED, Chart
from dtviz.render.charts.size import Marker, SizeCurve, size_curve_chart
from dtviz.render.palette import Palette


def pruning_chart(curve: SizeCurve, trail: Sequence[Point], t: Language, palette: Palette, size: int) -> Chart:
    """The trail's last tree is the present one."""
    now = trail[-1]
    value = curve.metric.text(now.value, t)
    label = t("{n} nodes: {value}", n=now.nodes, value=value) if now.nodes > 1 else t("One leaf: {value}", value=value)
    chart = size_curve_chart(curve, [Marker(label, now.nodes, now.value, pruned=True)], t, palette, size)
    points = [{"size": point.nodes, "value": point.value, "way": t("Pruning")} for point in trail]
    stroke = alt.Stroke("way:N", scale={"range": [PRUNED]}, legend={"symbolType": "stroke"})
    line = alt.Chart({"values": points}).mark_line(strokeWidth=3, clip=True)
    chart.layer.insert(1, line.encode(alt.X("size:Q"), alt.Y("value:Q"), stroke=stroke))
    return chart
