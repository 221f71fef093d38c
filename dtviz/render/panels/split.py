"""An ordered attribute at a node: its rows above, and the gain of each threshold below, on one axis."""

from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np

from dtviz.analysis.explain.distributions import Column, span
from dtviz.analysis.explain.scores import NodeScores
from dtviz.analysis.explain.sides import Side, Sides, sides_of
from dtviz.engine.conditions import threshold_text, value_text
from dtviz.engine.splits import Threshold
from dtviz.i18n import Language
from dtviz.render.charts.common import ACCENT
from dtviz.render.labels import amount, shortened, text_width
from dtviz.render.palette import GREY, SCREEN, colour_of
from dtviz.render.panels.ticks import round_ticks, ticks_of
from dtviz.render.tree.plots import Area, Scale, draw_histogram, draw_line, draw_scatter
from dtviz.render.tree.shapes import TEXT_SIZE, add, add_text

WIDTH, HEIGHT = 560, 290
ROWS = Area(54, WIDTH - 14, 20, 160)
GAINS = Area(ROWS.left, ROWS.right, 190, 254)
BINS, MOST_DOTS, MOST_CLASSES = 40, 1500, 6
INK = SCREEN.ink


@dataclass(frozen=True, eq=False)
class SplitPicture:
    """All that the browser needs to follow a dragged threshold. It only looks figures up."""

    svg: str
    stops: list[dict[str, Any]]  # each threshold's place in the picture, and its figures
    start: int  # the stop that parts the rows as the test does
    colours: list[str]  # of the classes that the stops count
    note: str


def split_picture(node: NodeScores, test: Threshold, t: Language) -> SplitPicture:
    """`test` is where the handle starts. The attribute must have an admissible cut."""
    target = node.model.schema.target
    attribute = node.model.schema.attributes[test.attribute]
    column = Column.of(node.model, node.rows, test.attribute)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {HEIGHT}")
    page = add(svg, "g", fill=INK, font_size=TEXT_SIZE, text_anchor="middle")
    if target.numeric:
        x = ROWS.across(*span(column.values, test.value))
        y = ROWS.upward(*span(column.targets))
        _value_axis(page, y, shortened(target.name, 60), t)
        draw_scatter(page, column, x, y, MOST_DOTS, 3 if len(column) < 300 else 2)
    else:
        histogram = column.histogram(BINS if len(column) > BINS else BINS // 2, test)
        x = ROWS.across(histogram.edges[0], histogram.edges[-1])
        y = ROWS.upward(0, histogram.weights.sum(axis=1).max())
        _value_axis(page, y, t("Rows"), t, whole=True)
        draw_histogram(page, ROWS, histogram, target)
    sides = sides_of(node, column, test, x.low, x.high)
    gain = GAINS.upward(0, float(sides.gains.max()) or 1)
    _value_axis(page, gain, t(node.fall_label), t, count=2)
    _gains(page, sides, x, gain)
    ticks = ticks_of(attribute, x.low, x.high, t)
    for value, words in ticks:
        draw_line(page, (x(value), GAINS.bottom), (x(value), GAINS.bottom + 4), INK, stroke_opacity=0.5)
        half = text_width(words, TEXT_SIZE) / 2
        add_text(page, [words], min(x(value), WIDTH - half), GAINS.bottom + 4)
    add_text(page, [shortened(attribute.name, 70)], (ROWS.left + ROWS.right) / 2, GAINS.bottom + 20)

    totals = sides.left.weights[0] + sides.right.weights[0]
    commonest = np.argsort(-totals, kind="stable")[:MOST_CLASSES]
    listed = [code for code in target.in_table_order if code in commonest and totals[code] > 0]

    def figures(side: Side) -> list[dict[str, Any]]:
        columns = side.weights.sum(axis=1), side.weights[:, listed], side.impurities, side.means
        return [
            {
                "rows": rows,
                "counts": counts,
                "impurity": impurity,
                "mean": amount(mean, t) if target.numeric else None,
                "y": y(mean),
            }
            for rows, counts, impurity, mean in zip(*(column.tolist() for column in columns), strict=True)
        ]

    left, right = figures(sides.left), figures(sides.right)
    stops = [
        {
            "x": x(value),
            "y": gain(sides.gains[at]),
            "value": value,
            "text": value_text(attribute, value, sides.margins[at], t),
            "gain": float(sides.gains[at]),
            "sides": [left[at], right[at]],
        }
        for at, value in enumerate(sides.thresholds.tolist())
    ]
    stops[sides.start] |= {"x": x(test.value), "text": threshold_text(node.model.schema, test, t)}
    note = _note(node, column, sides, x, t)
    return SplitPicture(tostring(svg, "unicode"), stops, sides.start, [colour_of(target, c) for c in listed], note)


def _value_axis(page: Element, y: Scale, title: str, t: Language, count: int = 4, whole: bool = False) -> None:
    add_text(page, [title], 0, y.end - 20, text_anchor="start", opacity=0.75)
    for value in round_ticks(y.low, y.high, count):
        if value.is_integer() or not whole:
            draw_line(page, (ROWS.left, y(value)), (ROWS.right, y(value)), GREY, stroke_opacity=0.25)
            add_text(page, [amount(value, t, brief=True)], ROWS.left - 5, y(value) - 7.5, text_anchor="end")


def _gains(page: Element, sides: Sides, x: Scale, y: Scale) -> None:
    points = [(x(value), y(gain)) for value, gain in zip(sides.thresholds, sides.gains, strict=True)]
    course = " ".join(f"{across:.1f},{down:.1f}" for across, down in points)
    add(page, "polyline", class_="gains", points=course, fill="none", stroke=GREY, stroke_width=1.5)
    for across, down in points if len(points) <= BINS else ():
        add(page, "circle", cx=across, cy=down, r=2.5, fill=GREY)
    best_x, best_y = points[int(sides.gains.round(9).argmax())]
    add(page, "circle", class_="best", cx=best_x, cy=best_y, r=7, fill="none", stroke=ACCENT, stroke_width=1.5)


def _note(node: NodeScores, column: Column, sides: Sides, x: Scale, t: Language) -> str:
    """What the picture leaves out."""
    notes = []
    if len(column) < len(node.rows):
        notes.append(t("Only the rows whose value is known are counted."))
    if node.model.schema.target.numeric and len(column) > MOST_DOTS:
        notes.append(t("The dots are a sample of {shown} of the {rows} rows.", shown=MOST_DOTS, rows=len(column)))
    if column.values.min() < x.low or column.values.max() > x.high:
        notes.append(t("The few values beyond the axis are drawn at its ends."))
    if len(sides.thresholds) < sides.all_cuts:
        notes.append(
            t("The line stops at {shown} of the {cuts} thresholds.", shown=len(sides.thresholds), cuts=sides.all_cuts)
        )
    return " ".join(notes)
