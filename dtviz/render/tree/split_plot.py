"""The data behind a split, small enough for its node's card."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from dtviz.analysis.explain.distributions import Column, span
from dtviz.engine.conditions import value_text
from dtviz.engine.splits import Threshold
from dtviz.i18n import Language
from dtviz.render.labels import amount, attribute_amount, rounded, shortened, text_width
from dtviz.render.palette import QUANTITY, Palette
from dtviz.render.tree.plots import Area, Scale, draw_histogram, draw_line, draw_scatter, draw_stacks, layers
from dtviz.render.tree.shapes import LINE, add, add_text, spelled
from dtviz.schema import Attribute, Target

BINS, MOST_VALUES, MOST_DOTS = 22, 24, 200
SMALL_TYPE = 10
UNDER_AXIS = 17  # the height of the threshold's mark and the labels
LABEL_GAP = 3


@dataclass(frozen=True, eq=False)
class SplitPlot:
    """A tested attribute among a node's rows: its distribution by class, or its scatter with a numeric target."""

    column: Column
    target: Target
    attribute: Attribute
    t: Language
    threshold: Threshold | None  # None for categories
    branches: Sequence[Sequence[int]] = ()  # the categories of each, in order
    threshold_words: str = ""  # as on its branches

    height: float = 74
    least_width: float = 140

    def draw(self, group: Element, top: float, width: float, palette: Palette) -> None:
        room = Area(-width / 2, width / 2, top + 3, top + self.height - UNDER_AXIS)
        plot = add(group, "g", class_="plot", font_size=SMALL_TYPE)
        if self.threshold is None:
            self._categories(plot, room, palette)
        elif self.target.numeric:
            self._scatter(plot, room, self.threshold, palette)
        else:
            self._histogram(plot, room, self.threshold, palette)

    def _histogram(self, plot: Element, room: Area, test: Threshold, palette: Palette) -> None:
        histogram = self.column.histogram(BINS, test)
        area = self._axes(plot, room, 0, rounded(histogram.weights.sum(axis=1).max()), palette)
        draw_histogram(plot, area, histogram, self.target)
        self._threshold(plot, area, area.across(histogram.edges[0], histogram.edges[-1]), test, palette)

    def _scatter(self, plot: Element, room: Area, test: Threshold, palette: Palette) -> None:
        """With the mean of each side."""
        column = self.column
        low, high = span(column.targets)
        area = self._axes(plot, room, low, high, palette)
        inside = Area(area.left + 3, area.right - 2, area.top, area.bottom - 2)
        x = inside.across(*span(column.values, test.value))
        y = inside.upward(low, high)
        draw_scatter(plot, column, x, y, MOST_DOTS, 1.6)
        below = column.values <= test.bound
        for side, edge in ((below, area.left), (~below, area.right)):
            if side.any():
                mean = y(column.mean_where(side))
                draw_line(plot, (edge, mean), (x(test.value), mean), palette.ink, stroke_dasharray="3 2")
        self._threshold(plot, area, x, test, palette)

    def _categories(self, plot: Element, room: Area, palette: Palette) -> None:
        """A bar for each of the commonest, branch by branch."""
        found = self.column.by_value()
        commonest = np.argsort(-found.weights.sum(axis=1), kind="stable")[:MOST_VALUES]
        place_of = {int(found.codes[place]): place for place in commonest.tolist()}
        groups = [[place_of[code] for code in codes if code in place_of] for codes in self.branches]
        order = [place for group in groups for place in group]
        if not order:
            return
        if self.target.numeric:  # bars rise to the means, on the scale of the node's own values
            low, high = span(self.column.targets)
            stacked = [(QUANTITY, np.maximum(found.means[order] - low, (high - low) / 100))]
            area = self._axes(plot, room, low, high, palette)
        else:
            low, high = 0, float(found.weights[order].sum(axis=1).max())
            stacked = layers(self.target, found.weights[order])
            area = self._axes(plot, room, 0, rounded(high), palette)
        edges = np.linspace(area.left, area.right, len(order) + 1).tolist()
        draw_stacks(plot, area, edges, stacked, high - low)
        each = edges[1] - edges[0]
        for left, place in zip(edges, order, strict=False):
            names = (shortened(self.attribute.values[found.codes[place]], most) for most in range(20, 4, -1))
            if name := next((name for name in names if text_width(name, SMALL_TYPE) <= each), None):
                add_text(plot, [name], left + each / 2, area.bottom, opacity=0.75)
        if len(groups) == 2:
            _cut(plot, area, edges[len(groups[0])], palette)

    def _axes(self, plot: Element, room: Area, low: float, high: float, palette: Palette) -> Area:
        """Draws both, with the ends of the upright one. Returns what is left of the room."""
        ends = [amount(end, self.t, brief=True) for end in (low, high)]
        left = room.left + max(text_width(end, SMALL_TYPE) for end in ends) + LABEL_GAP
        for end, middle in zip(ends, (room.bottom - 3, room.top + 1), strict=True):
            add_text(plot, [end], left - LABEL_GAP, middle - LINE / 2, class_="up", text_anchor="end", opacity=0.75)
        corner = f"M{spelled(left)} {spelled(room.top)}V{spelled(room.bottom)}H{spelled(room.right)}"
        add(plot, "path", d=corner, fill="none", stroke=palette.ink, stroke_opacity=0.4)
        return Area(left + 1, room.right, room.top, room.bottom)

    def _threshold(self, plot: Element, area: Area, x: Scale, test: Threshold, palette: Palette) -> None:
        """Its mark and its value, and then the axis's ends where they keep clear of it."""
        cut = x(test.value)
        _cut(plot, area, cut, palette)
        taken: list[tuple[float, float]] = []
        for value in (test.value, *span(self.column.values, test.value)):
            words = self._end(value) if taken else self.threshold_words
            half = text_width(words, SMALL_TYPE, bold=not taken) / 2
            middle = min(max(x(value), area.left - 6 + half), area.right + 2 - half)
            if all(abs(middle - other) >= half + reach + LABEL_GAP for other, reach in taken):
                look: dict[str, object] = {"opacity": 0.75} if taken else {"font_weight": "bold"}
                add_text(plot, [words], middle, area.bottom + 2, class_="across" if taken else "threshold", **look)
                taken.append((middle, half))

    def _end(self, value: float) -> str:
        if self.attribute.kind == "numeric":
            return attribute_amount(value, self.t)
        return value_text(self.attribute, value, 0, self.t)[:10]


def _cut(plot: Element, area: Area, x: float, palette: Palette) -> None:
    draw_line(plot, (x, area.top), (x, area.bottom), palette.ink, class_="cut", stroke_width=1.1)
    add(plot, "path", d=f"M{spelled(x)} {spelled(area.bottom)}l3 4.5h-6z", fill=palette.ink)
