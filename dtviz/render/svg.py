"""The tree's picture: one drawing for the screen and for every export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from xml.etree.ElementTree import Element, tostring

from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.i18n import ENGLISH, Language, plural
from dtviz.render.cards import BAR, LINE, PAD, TEXT_SIZE, TITLE_SIZE, Card, Cards, rounded
from dtviz.render.labels import Label, harmless, text_width
from dtviz.render.layout import BADGE, LABEL_GAP, Box, lay_out
from dtviz.render.legend import add_legend
from dtviz.render.palette import LIGHT, Palette, class_colour, ink_on
from dtviz.render.shapes import Course, add, add_box, add_text, spelled
from dtviz.render.view import WHOLE, View, lit_paths
from dtviz.schema import Schema

TRUNK = 30  # the width of a branch that all the rows take
THINNEST = 1.5
DIMMED = 0.3
GREY = "#8b95a1"  # for classes too many to tell apart
MOST_IN_BAR, MOST_IN_BRANCH, MOST_IN_TOOLTIP = 40, 6, 8

Mix = list[tuple[int, float]]  # classes and their weights


def to_svg(schema: Schema, tree: Tree, *, t: Language = ENGLISH, palette: Palette = LIGHT, view: View = WHOLE) -> str:
    layout = lay_out(Cards(schema, tree, t, shorten=view.on_screen), view.unfolded)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    page = add(svg, "g", font_family=palette.font, font_size=TEXT_SIZE, text_anchor="middle", fill=palette.ink)
    width, top = layout.width, 0.0
    if not view.on_screen:
        add(page, "rect", width="100%", height="100%", fill=palette.paper)
        legend_width, top = add_legend(page, schema, layout.width)
        width = max(width, legend_width)
    drawing = add(page, "g", transform=_at((width - layout.width) / 2, top))
    _Painter(schema, tree, t, palette, view, lit_paths(tree, view.lit), frozenset(view.marked)).paint(
        drawing, layout.boxes
    )
    width, height = ceil(width), ceil(top + layout.height)
    svg.attrib.update(width=str(width), height=str(height), viewBox=f"0 0 {width} {height}")
    return tostring(svg, encoding="unicode")


def _at(x: float, y: float) -> str:
    return f"translate({spelled(x)} {spelled(y)})"


def _heaviest(mix: Mix, most: int) -> Mix:
    return sorted(mix, key=lambda entry: -entry[1])[:most]


def _strips(mix: Mix, width: float, most: int) -> Iterator[tuple[str, float, float, float]]:
    """The colour, weight and edges of each class across a width centred on 0. Those past the `most` are one strip."""
    kept = sorted(_heaviest(mix, most))
    strips = [(class_colour(label), weight) for label, weight in kept]
    total, left = sum(weight for _, weight in mix), -width / 2
    if len(mix) > most:
        strips.append((GREY, total - sum(weight for _, weight in kept)))
    for colour, weight in strips:
        right = left + width * weight / total
        yield colour, weight, left, right
        left = right


@dataclass(frozen=True)
class _Painter:
    schema: Schema
    tree: Tree
    t: Language
    palette: Palette
    view: View
    lit: dict[Place, float]
    marked: frozenset[Place]

    def paint(self, drawing: Element, boxes: list[Box]) -> None:
        branches, nodes = add(drawing, "g", class_="branches"), add(drawing, "g", class_="nodes")
        stack = [boxes[0]]
        while stack:
            box = stack.pop()
            card = self._so_far(box.card)
            self._node(nodes, box, card)
            if card.kind == "inner":
                self._branches(branches, box)
                stack.extend(reversed(box.children))

    def _so_far(self, card: Card) -> Card:
        """A node that is yet to be split does not give its attribute away."""
        if self.view.grown is None or card.kind not in ("inner", "folded") or self.view.grown[card.place.node]:
            return card
        return replace(card, kind="pending", title=Label("?", ("?",), card.title.width), hides="")

    def _mix(self, card: Card) -> Mix:
        if card.kind in ("empty", "more"):
            return []
        record = self.tree.nodes[card.place.node]
        return [entry for entry in self.tree.counts[record["first_count"] : record["last_count"]].tolist() if entry[1]]

    def _share(self, box: Box) -> float:
        """How much of the lit row comes here. A stub gets what its parent's other branches leave."""
        share = self.lit.get(box.card.place, 0.0)
        if box.card.kind == "more" and box.parent:
            share -= sum(self.lit.get(other.card.place, 0.0) for other in box.parent.children[:-1])
        return share if share > 1e-9 else 0.0

    def _opacity(self, box: Box) -> float | None:
        return DIMMED if self.lit and not self._share(box) else None

    def _branches(self, layer: Element, parent: Box) -> None:
        """The branches leave their node side by side, each as wide as its rows and striped by their classes."""
        widths = [TRUNK * child.card.weight / float(self.tree["weight"][ROOT]) for child in parent.children]
        start, ink = parent.x - sum(widths) / 2, self.palette.ink
        for child, width in zip(parent.children, widths, strict=True):
            course = Course(start + width / 2, child.x, parent.bottom, child.bend, child.y)
            start += width
            group = add(layer, "g", class_="branch", data_to=child.card.id, opacity=self._opacity(child))
            width, mix = max(THINNEST, width), self._mix(child.card)
            for colour, _, left, right in _strips(mix, width, MOST_IN_BRANCH):
                add(group, "path", d=course.band(left, right), fill=colour, fill_opacity=0.55 if width > 3 else 0.85)
            line = {"d": course.line(), "fill": "none", "stroke": ink}
            if not mix and child.card.weight:
                add(group, "path", d=course.band(-width / 2, width / 2), fill=GREY, fill_opacity=0.5)
            elif not mix:
                add(group, "path", **line, stroke_opacity=0.4, stroke_dasharray="3 3")
            if share := self._share(child):
                add(group, "path", **line, class_="lit", stroke_width=0.75 + 3 * share)
            elif self.view.on_screen:
                add(group, "path", **line, class_="trail", stroke_width=0)

    def _node(self, layer: Element, box: Box, card: Card) -> None:
        share = self._share(box)
        group = add(
            layer,
            "g",
            class_="node",
            transform=_at(box.x, box.y),
            data_place=card.id,
            data_kind=card.kind,
            data_lit=share or None,
            opacity=self._opacity(box),
        )
        if self.view.on_screen:
            self._describe(group, box, card)
        if card.branch.lines:
            self._branch_label(group, card.branch)
        self._frame(group, card, box.card.height, lit=share > 0)
        self._contents(group, card, box.card.height)
        if card.kind == "folded":
            self._badge(group, card.hides, box.card.height, "toggle")
        elif card.kind == "inner" and self.view.on_screen:
            self._fold_toggle(group, card.height)
        elif card.kind in ("leaf", "empty") and 0 < share < 0.995:
            self._badge(group, self.t.percent(share, 0 if share >= 0.01 else 1), card.height, "share")

    def _branch_label(self, group: Element, label: Label) -> None:
        height = LINE * len(label.lines)
        top = -height - LABEL_GAP + 2
        add_box(group, 0, top, label.width + PAD, height, rx=4, fill=self.palette.paper, fill_opacity=0.88)
        add_text(group, label.lines, 0, top, class_="condition")

    def _frame(self, group: Element, card: Card, height: float, lit: bool) -> None:
        ink, width, is_node = self.palette.ink, card.width, card.kind != "more"
        if is_node and card.place in self.marked:
            group.set("data-marked", "true")
            halo = {"fill": self.palette.mark, "stroke": ink, "stroke_dasharray": "4 3"}
            add_box(group, 0, -4, width + 8, height + 8, rx=9, **halo)
        add_box(group, 0, 0, width, height, rx=6, fill=self.palette.paper)
        style: dict[str, object] = {"fill": ink, "fill_opacity": 0.04, "stroke": ink, "stroke_opacity": 0.4}
        if card.kind in ("leaf", "empty"):
            colour = class_colour(int(self.tree.label[card.place.node]))
            style = {"fill": colour, "fill_opacity": 0.2 if card.kind == "leaf" else 0.05, "stroke": colour}
        if card.kind in ("empty", "pending", "more"):
            style["stroke_dasharray"] = "4 3"
        picked = is_node and card.place == self.view.picked
        if picked or lit:
            style.update(stroke=ink, stroke_opacity=1, stroke_width=2.5 if picked else 1.5)
        add_box(group, 0, 0, width, height, class_="card", rx=6, **style)

    def _contents(self, group: Element, card: Card, height: float) -> None:
        bar, faint = height - 2 - LINE - BAR, 0.6 if card.kind == "empty" else None
        title = PAD - 1 if card.kind != "more" else PAD + BAR / 2
        add_text(
            group, card.title.lines, 0, title, class_="title", font_size=TITLE_SIZE, font_weight="bold", opacity=faint
        )
        if card.kind == "empty":
            add_box(group, 0, bar, card.width - 2 * PAD, BAR, fill=self.palette.ink, fill_opacity=0.06)
        for colour, weight, left, right in _strips(self._mix(card), card.width - 2 * PAD, MOST_IN_BAR):
            add(group, "rect", class_="class", x=left, y=bar, width=right - left, height=BAR, fill=colour)
            if right - left > 9 and text_width(count := self.t.number(rounded(weight)), TEXT_SIZE) + 2 <= right - left:
                add_text(group, [count], (left + right) / 2, bar - 0.25, class_="count", fill=ink_on(colour))
        rows = bar + BAR if card.kind != "more" else bar + BAR / 2
        add_text(group, [card.rows], 0, rows, class_="rows", opacity=faint or 0.75)

    def _badge(self, group: Element, text: str, top: float, role: str) -> None:
        badge, ink, paper = add(group, "g", class_=role), self.palette.ink, self.palette.paper
        fill, colour = (ink, paper) if role == "share" else (paper, ink)
        width = text_width(text, TEXT_SIZE) + 2 * PAD
        add_box(badge, 0, top - 1, width, BADGE, rx=BADGE / 2, fill=fill, stroke=ink, stroke_opacity=0.4)
        add_text(badge, [text], 0, top, fill=colour)

    def _fold_toggle(self, group: Element, top: float) -> None:
        toggle, ink = add(group, "g", class_="toggle"), self.palette.ink
        add(toggle, "title").text = self.t("Fold")
        add_box(toggle, 0, top - 2, 26, 22, fill="none", pointer_events="all")
        add(toggle, "circle", cy=top + 5, r=6.5, fill=self.palette.paper, stroke=ink, stroke_opacity=0.4)
        add(toggle, "path", d=f"M-3 {spelled(top + 5)}h6", stroke=ink, stroke_opacity=0.75, stroke_width=1.3)

    def _describe(self, group: Element, box: Box, card: Card) -> None:
        """What the tooltip and a screen reader say, and what the keys need to walk the tree."""
        lines = self._description(box, card)
        add(group, "title").text = "\n".join(lines)
        group.attrib.update({"role": "treeitem", "aria-label": "; ".join(lines), "aria-level": str(box.depth + 1)})
        group.attrib.update({"data-title": card.title.text, "data-branch": card.branch.text})
        if box.parent:
            group.set("data-parent", box.parent.card.id)
        if card.kind in ("inner", "folded"):
            group.set("aria-expanded", str(card.kind == "inner").lower())

    def _description(self, box: Box, card: Card) -> list[str]:
        t, name, mix = self.t, card.title.text, self._mix(card)
        if card.kind == "more":
            return [t("Show more branches"), name, card.rows]
        lines = [f"{box.parent.card.title.text}: {card.branch.text}"] if box.parent else []
        if card.kind == "pending":
            lines.append(t("Not split yet"))
        elif card.kind in ("leaf", "empty"):
            lines.append(t("Leaf: {name}", name=name))
        else:
            lines.append(t("Tests {name}", name=name))
        lines.append(card.rows)
        for label, weight in _heaviest(mix, MOST_IN_TOOLTIP):
            share = t.percent(weight / card.weight)
            lines.append(f"{harmless(self.schema.class_names[label])}: {t.number(weight)} ({share})")
        if len(mix) > MOST_IN_TOOLTIP:
            lines.append(t(plural("{n} other class", "{n} other classes", len(mix) - MOST_IN_TOOLTIP)))
        return [*lines, card.hides] if card.hides else lines
