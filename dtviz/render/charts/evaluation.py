"""The charts of folds, yardsticks, the learning curve and importance."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from dtviz.analysis.evaluate.cross_validation import CrossValidation
from dtviz.analysis.evaluate.learning_curve import LOGARITHMIC_FROM
from dtviz.analysis.evaluate.metric import Baseline, Metric
from dtviz.i18n import Language
from dtviz.render.charts.common import (
    ACCENT,
    GREY,
    Chart,
    count_axis,
    layered,
    names_axis,
    room_for_labels,
    rows_of,
    styled,
)
from dtviz.render.distinct import distinctly_shortened
from dtviz.render.labels import harmless
from dtviz.render.palette import Palette
from dtviz.schema import Floats

LONGEST_NAME = 28  # letters beside a bar


def _metric_scale(metric: Metric, low: float, high: float) -> dict[str, Any]:
    """From a little under `low` to a little over `high`, within the values that the metric can have."""
    least, most = metric.limits
    margin = 0.08 * max(high - low, 0.25 * abs(high)) or 1.0
    return {"domain": [max(least, low - margin), min(most, high + margin)], "nice": False, "padding": 8}


def metric_axis(field: str, metric: Metric, low: float, high: float, t: Language) -> alt.Y:
    scale = _metric_scale(metric, low, high)
    return alt.Y(f"{field}:Q", title=t(metric.name), scale=scale, axis={"format": metric.axis_format, "tickCount": 6})


def _baseline(guess: Baseline, value: float, t: Language, under: bool) -> list[Chart]:
    at = alt.Chart({"values": [{"value": value}]}).encode(alt.Y("value:Q"))
    label = t("{name}: {value}", name=guess.name, value=guess.metric.text(value, t))
    return [
        at.mark_rule(color=GREY, strokeDash=[2, 3]),
        at.mark_text(align="right", x="width", dy=11 if under else -9, text=label, opacity=0.75),
    ]


def _fold_points(result: CrossValidation) -> pd.DataFrame:
    columns = {"value": result.values, "rows": result.rows, "nodes": result.nodes}
    return pd.DataFrame({"fold": np.arange(len(result.nodes)) + 1, **columns})


def _fold_encoding(metric: Metric, t: Language) -> dict[str, Any]:
    tips = [
        alt.Tooltip("fold:O", title=t("Fold")),
        alt.Tooltip("value:Q", title=t(metric.name), format=metric.tip_format),
        alt.Tooltip("nodes:Q", title=t("Nodes"), format=",d"),
    ]
    return {"x": alt.X("fold:O", title=t("Fold"), axis={"labelAngle": 0, "ticks": False}), "tooltip": tips}


def folds_chart(
    result: CrossValidation, guess: Baseline, baseline: float, t: Language, palette: Palette, size: int = 12
) -> Chart:
    """Each fold's figure, over a band of one standard deviation either side of the whole."""
    metric = result.metric
    low, high = np.clip([result.value - result.spread, result.value + result.spread], *metric.limits).tolist()
    shown = [low, high, baseline, *result.values]
    y = metric_axis("value", metric, min(shown), max(shown), t)
    whole = alt.Chart({"values": [{"value": result.value, "low": low, "high": high}]})
    dots = alt.Chart(rows_of(_fold_points(result))).mark_circle(color=ACCENT, size=130, opacity=1)
    layers = [
        whole.mark_rect(color=ACCENT, opacity=0.13).encode(
            metric_axis("low", metric, min(shown), max(shown), t), alt.Y2("high:Q")
        ),
        whole.mark_rule(color=ACCENT, strokeWidth=2).encode(y),
        *_baseline(guess, baseline, t, under=baseline == max(shown)),
        dots.encode(y, **_fold_encoding(metric, t)),
    ]
    return styled(layered(*layers), t, palette, size)


def paired_folds_chart(results: Mapping[str, CrossValidation], t: Language, palette: Palette, size: int = 12) -> Chart:
    """Two settings, fold by fold."""
    metric = next(iter(results.values())).metric
    points = pd.concat([_fold_points(result).assign(side=name) for name, result in results.items()])
    y = metric_axis("value", metric, points["value"].min(), points["value"].max(), t)
    base = alt.Chart(rows_of(points)).encode(y, **_fold_encoding(metric, t))
    sides = {"domain": list(results)}
    dots = base.mark_point(filled=True, size=150, opacity=0.9).encode(
        alt.Color("side:N", scale=sides | {"range": [GREY, ACCENT]}),
        alt.Shape("side:N", scale=sides | {"range": ["square", "diamond"]}),
    )
    return styled(
        layered(base.mark_line(color=GREY, strokeWidth=1).encode(alt.Detail("fold:O")), dots), t, palette, size
    )


def yardsticks_chart(
    results: Mapping[str, CrossValidation],
    guess: Baseline,
    baseline: float,
    t: Language,
    palette: Palette,
    size: int = 12,
) -> Chart:
    """A line for each learner, ours first: its folds as small dots, and its figure on all rows as a large one."""
    metric = guess.metric
    wholes = pd.DataFrame({"learner": list(results), "value": [result.value for result in results.values()]})
    wholes["label"] = [metric.text(value, t) for value in wholes["value"]]
    folds = pd.concat([_fold_points(result).assign(learner=name) for name, result in results.items()])
    scale = _metric_scale(metric, min(folds["value"].min(), baseline), max(folds["value"].max(), baseline))
    x = alt.X("value:Q", title=t(metric.name), scale=scale, axis={"format": metric.axis_format, "tickCount": 6})
    y = alt.Y("learner:N", title=None, scale={"domain": list(results)}, axis=names_axis(size))
    colours = {"domain": list(results), "range": [ACCENT] + [GREY] * (len(results) - 1)}
    colour = alt.Color("learner:N", scale=colours, legend=None)
    whole = alt.Chart(rows_of(wholes)).encode(x, y)
    at = alt.Chart({"values": [{"value": baseline}]}).encode(x)
    label = t("{name}: {value}", name=guess.name, value=metric.text(baseline, t))
    side: Any = "left" if 2 * baseline < sum(scale["domain"]) else "right"
    layers = [
        at.mark_rule(color=GREY, strokeDash=[2, 3]),
        at.mark_text(align=side, y=0, dy=-8, text=label, opacity=0.75),
        alt.Chart(rows_of(folds)).mark_circle(size=45, opacity=0.45).encode(x, y, colour),
        whole.mark_circle(size=260, opacity=1).encode(colour),
        whole.mark_text(dy=-size - 6, fontWeight="bold").encode(alt.Text("label:N")),
    ]
    return styled(layered(*layers), t, palette, size)


def learning_chart(
    curve: pd.DataFrame, guess: Baseline, baseline: float, t: Language, palette: Palette, size: int = 12
) -> Chart:
    """The metric's mean against training rows, in bands of one standard deviation."""
    metric = guess.metric
    names = {"training": t("On the training rows"), "test": t("On the other rows")}
    points = pd.concat(
        curve.assign(
            series=name,
            value=curve[field],
            low=(curve[field] - curve[f"{field}_spread"]).clip(*metric.limits),
            high=(curve[field] + curve[f"{field}_spread"]).clip(*metric.limits),
        )
        for field, name in names.items()
    )
    largest = int(curve["rows"].iloc[-1])
    if largest >= LOGARITHMIC_FROM:
        x = count_axis("rows", t("Training rows (log scale)"), int(curve["rows"].iloc[0]), largest, True, size)
    else:
        x = count_axis("rows", t("Training rows"), 0, largest, False, size)
    # The baseline's label goes on the side that the curve's end leaves free.
    high = max(points["high"].max(), baseline)
    under = bool(curve["test"].iloc[-1] >= baseline > 0.05 * high)
    ends = min(points["low"].min(), baseline - 0.05 * (high - baseline) * under), high
    y = metric_axis("value", metric, *ends, t)
    series = {"domain": list(names.values())}
    colours = series | {"range": [GREY, ACCENT]}
    base = alt.Chart(rows_of(points)).encode(x)
    fill = alt.Fill("series:N", scale=colours, legend=None)
    tips = [alt.Tooltip("rows:Q", title=t("Training rows"), format=",d")]
    tips += [alt.Tooltip(f"{field}:Q", title=name, format=metric.tip_format) for field, name in names.items()]
    tips += [alt.Tooltip("test_spread:Q", title=t("Standard deviation"), format=metric.tip_format)]
    tips += [alt.Tooltip("nodes:Q", title=t("Nodes"), format=",.1f")]
    layers = [
        base.mark_line(strokeWidth=2).encode(
            y,
            alt.Color("series:N", scale=colours, legend={"symbolType": "stroke", "symbolOpacity": 1}),
            alt.StrokeDash("series:N", scale=series | {"range": [[5, 3], [1, 0]]}),
        ),
        base.mark_area(opacity=0.16).encode(metric_axis("low", metric, *ends, t), fill, alt.Y2("high:Q")),
        *_baseline(guess, baseline, t, under),
        base.mark_circle(size=55, opacity=1).encode(y, fill, tooltip=tips),
    ]
    return styled(layered(*layers), t, palette, size)


class Bars(NamedTuple):
    """A figure for each attribute."""

    names: Sequence[str]
    values: Floats
    labels: Sequence[str]
    title: str
    axis_format: str = ".1~%"
    spread: Floats | None = None  # drawn as whiskers


def bars_chart(bars: Bars, t: Language, palette: Palette, size: int = 12) -> Chart:
    names, values, labels, title, axis_format, spread = bars
    reach = np.zeros(len(values)) if spread is None else spread
    frame = pd.DataFrame({"name": list(map(harmless, names)), "value": values, "label": labels})
    # Numbered, since two names may read alike once they are harmless.
    short = distinctly_shortened(names, LONGEST_NAME)
    frame = frame.assign(bar=[f"{number} {name}" for number, name in enumerate(short)])
    frame = frame.assign(low=values - reach, high=values + reach, end=np.maximum(values + reach, 0))
    low = min(0.0, frame["low"].min())
    high = frame["end"].max() or 0.01
    room = room_for_labels((frame["end"] - low) / (high - low), labels, size)
    scale = {"domain": [low, high], "range": room, "nice": False}
    axis = {"labelExpr": "slice(datum.value, indexof(datum.value, ' ') + 1)", "labelLimit": 0}

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=title, scale=scale, axis={"format": axis_format, "tickCount": 4})

    base = alt.Chart(rows_of(frame)).encode(
        y=alt.Y("bar:N", sort=None, title=None, axis=names_axis(size) | axis),
        tooltip=[alt.Tooltip("name:N", title=t("Attribute")), alt.Tooltip("label:N", title=title)],
    )
    layers = [
        base.mark_bar(color=ACCENT if spread is None else GREY, cornerRadiusEnd=2, height={"band": 0.7}).encode(
            x("value")
        ),
        base.mark_text(align="left", dx=5).encode(x("end"), alt.Text("label:N")),
    ]
    if spread is not None:
        layers.append(base.mark_rule(color=palette.ink).encode(x("low"), alt.X2("high:Q")))
    return styled(layered(*layers), t, palette, size)
