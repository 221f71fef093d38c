"""The tree's picture: one drawing for the screen and for every export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from xml.etree.ElementTree import Element, tostring

from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.i18n import ENGLISH, Language
from dtviz.render.labels import Label, rows_text, text_width
from dtviz.render.palette import LIGHT, Palette
from dtviz.render.tree.cards import PAD, Card, Cards
from dtviz.render.tree.layout import BADGE, Box, Layout, cropped, label_gap, lay_out
from dtviz.render.tree.legend import add_legend
from dtviz.render.tree.pictures import side_by_side
from dtviz.render.tree.shapes import LINE, TEXT_SIZE, TITLE_SIZE, Course, add, add_box, add_text, spelled
from dtviz.render.tree.view import WHOLE, TreeLook, lit_paths
from dtviz.schema import Schema

TRUNK, BRIEF_TRUNK = 34, 14  # the width of a branch that all the rows take
THINNEST = 1.5
DIMMED, FADED = 0.35, 0.55  # what is faded must still be read
MOST_IN_BRANCH = 6


def to_svg(
    schema: Schema,
    tree: Tree,
    *,
    t: Language = ENGLISH,
    palette: Palette = LIGHT,
    view: TreeLook = WHOLE,
) -> str:
    svg, drawing, cards, layout = _sheet(schema, tree, t, palette, view)
    draw_tree(drawing, cards, layout, palette)
    return tostring(svg, encoding="unicode")


def size_of(schema: Schema, tree: Tree, *, t: Language = ENGLISH, view: TreeLook = WHOLE) -> tuple[float, float]:
    """The picture's width and height, without drawing it."""
    svg = _sheet(schema, tree, t, LIGHT, view)[0]
    return float(svg.attrib["width"]), float(svg.attrib["height"])


def _sheet(
    schema: Schema, tree: Tree, t: Language, palette: Palette, view: TreeLook
) -> tuple[Element, Element, Cards, Layout]:
    """A picture of the right size with its legend, the empty group that the tree goes in, and the tree laid out."""
    cards = Cards(schema, tree, t, view)
    layout = lay_out(cards, view.unfolded)
    if view.grown is not None:
        layout = cropped(layout, view.grown)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    page = add(svg, "g", font_family=palette.font, font_size=TEXT_SIZE, text_anchor="middle", fill=palette.ink)
    width, top = layout.width, 0.0
    if not view.on_screen:
        add(page, "rect", width="100%", height="100%", fill=palette.paper)
        legend_width, top = add_legend(page, cards, layout.width)
        width = max(width, legend_width)
    drawing = add(page, "g", transform=_at((width - layout.width) / 2, top))
    width, height = ceil(width), ceil(top + layout.height)
    svg.attrib.update(width=str(width), height=str(height), viewBox=f"0 0 {width} {height}")
    return svg, drawing, cards, layout


def draw_tree(drawing: Element, cards: Cards, layout: Layout, palette: Palette) -> None:
    look = cards.look
    painter = _Painter(
        cards, cards.tree, cards.t, palette, look, lit_paths(cards.tree, look.lit), frozenset(look.marked)
    )
    painter.paint(drawing, layout.boxes)


def _at(x: float, y: float) -> str:
    return f"translate({spelled(x)} {spelled(y)})"


def _courses(parent: Box, width_of_row: float) -> Iterator[tuple[Box, Course, float]]:
    """Each child with its branch's course and width. The branches leave their node side by side."""
    widths = [width_of_row * child.card.weight for child in parent.children]
    leftward = sum(width for child, width in zip(parent.children, widths, strict=True) if child.x < parent.x)
    total, passed = sum(widths), 0.0
    for child, width in zip(parent.children, widths, strict=True):
        middle = passed + width / 2
        lane = middle - (leftward if child.x < parent.x else leftward + total) / 2
        yield child, Course(parent.x - total / 2 + middle, child.x, parent.bottom, child.bend, child.y, lane), width
        passed += width


def _label_rise(label: Label, look: TreeLook) -> float:
    return LINE * len(label.lines) + label_gap(look) - 2


@dataclass(frozen=True)
class _Painter:
    cards: Cards
    tree: Tree
    t: Language
    palette: Palette
    view: TreeLook
    lit: dict[Place, float]
    marked: frozenset[Place]

    def paint(self, drawing: Element, boxes: list[Box]) -> None:
        branches, nodes = add(drawing, "g", class_="branches"), add(drawing, "g", class_="nodes")
        width_of_row = (BRIEF_TRUNK if self.view.brief or self.view.tight else TRUNK) / float(self.tree.weight[ROOT])
        stack = [boxes[0]]
        while stack:
            box = stack.pop()
            card = self._so_far(box.card)
            self._node(nodes, box, card)
            if card.kind == "inner":
                for child, course, width in _courses(box, width_of_row):
                    self._branch(branches, child, course, width)
                stack.extend(reversed(box.children))

    def _so_far(self, card: Card) -> Card:
        """A node that is yet to be split does not give its attribute away."""
        if self.view.grown is None or card.kind not in ("inner", "folded") or self.view.grown[card.place.node]:
            return card
        return replace(card, kind="pending", title=Label("?", ("?",), card.title.width), hides="")

    def _share(self, box: Box) -> float:
        """How much of the lit row comes here. A stub gets what its parent's other branches leave."""
        share = self.lit.get(box.card.place, 0.0)
        if box.card.kind == "more" and box.parent:
            share -= sum(self.lit.get(other.card.place, 0.0) for other in box.parent.children[:-1])
        return share if share > 1e-9 else 0.0

    def _opacity(self, box: Box) -> float | None:
        unlit = self.lit and not self._share(box)
        return DIMMED if unlit else FADED if box.card.place in self.view.faded else None

    def _branch(self, layer: Element, box: Box, course: Course, width: float) -> None:
        """As wide as its rows, and striped by their classes."""
        card, width = box.card, max(THINNEST, width)
        group = add(layer, "g", class_="branch", data_to=card.id, opacity=self._opacity(box))
        opacity = 0.4 if card.kind == "more" else 0.65 if width > 3 else 0.9
        for strip, left, right in side_by_side(card.face.strips, width, MOST_IN_BRANCH):
            add(group, "path", d=course.band(left, right), fill=strip.colour, fill_opacity=opacity)
        line = {"d": course.line(), "fill": "none", "stroke": self.palette.ink}
        if not card.weight:
            add(group, "path", **line, stroke_opacity=0.4, stroke_dasharray="3 3")
        if share := self._share(box):
            add(group, "path", **line, class_="lit", stroke_width=0.75 + 3 * share)
        elif self.view.on_screen:
            add(group, "path", **line, class_="trail", stroke_width=0)
        if card.branch.lines:  # a gap for the label, which must stay opaque when the rest is dimmed
            top, height = box.y - _label_rise(card.branch, self.view), LINE * len(card.branch.lines)
            add_box(layer, box.x, top, max(width, 4) + 2, height, fill=self.palette.paper)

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
            add_text(group, card.branch.lines, 0, -_label_rise(card.branch, self.view), class_="condition")
        self._frame(group, card, box.card.height, lit=share > 0)
        self._contents(group, card, box.card.picture_top)
        if card.kind == "folded":
            self._badge(group, card.hides, box.card.height, "toggle")
        elif card.kind == "inner" and self.view.on_screen:
            self._fold_toggle(group, card.height)
        elif card.kind in ("leaf", "empty") and 0 < share < 0.995:
            self._badge(group, self.t.percent(share, 0 if share >= 0.01 else 1), card.height, "share")

    def _frame(self, group: Element, card: Card, height: float, lit: bool) -> None:
        ink = self.palette.ink
        width = card.width
        is_node = card.kind != "more"
        if is_node and card.place in self.marked:
            group.set("data-marked", "true")
            halo = {"fill": self.palette.mark, "stroke": ink, "stroke_dasharray": "4 3"}
            add_box(group, 0, -3.5, width + 7, height + 7, rx=9, **halo)
        add_box(group, 0, 0, width, height, rx=6, fill=self.palette.paper)
        style: dict[str, object] = {"fill": ink, "fill_opacity": 0.04, "stroke": ink, "stroke_opacity": 0.4}
        if tint := card.face.tint:
            style.update(fill=tint.colour, fill_opacity=tint.opacity)
        if card.kind in ("leaf", "empty"):
            style.update(stroke=card.face.colour, stroke_opacity=None)
        if card.kind in ("empty", "pending", "more"):
            style["stroke_dasharray"] = "4 3"
        picked = is_node and card.place == self.view.picked
        if picked or lit:
            style.update(stroke=ink, stroke_opacity=1, stroke_width=2.5 if picked else 1.5)
        add_box(group, 0, 0, width, height, class_="card", rx=6, **style)

    def _contents(self, group: Element, card: Card, picture_top: float) -> None:
        faint = 0.6 if card.kind == "empty" else None  # of the fill: `opacity` would draw each text on its own layer
        title = {"font_size": TITLE_SIZE, "font_weight": "bold", "fill_opacity": faint}
        add_text(group, card.title.lines, 0, card.title_top, class_="title", **title)
        picture = card.face.picture
        if picture.height:
            picture.draw(group, picture_top, card.width - 2 * PAD, self.palette)
        top = picture_top + picture.height
        for role, label in card.lines.items():
            add_text(group, label.lines, 0, top, class_=role, fill_opacity=faint or (0.75 if role == "rows" else None))
            top += LINE * len(label.lines)

    def _badge(self, group: Element, text: str, top: float, role: str) -> None:
        badge, ink, paper = add(group, "g", class_=role), self.palette.ink, self.palette.paper
        if role == "toggle" and self.view.on_screen:
            add(badge, "title").text = self.t("Unfold")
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
        t = self.t
        name = card.title.text
        if card.kind == "more":
            return [t("Show more branches"), name, card.face.rows]
        lines = [f"{box.parent.card.title.text}: {card.branch.text}"] if box.parent else []
        if card.kind == "pending":
            lines.append(t("Not split yet"))
        elif card.kind in ("leaf", "empty"):
            lines.append(t("Leaf: {name}", name=name))
        else:
            lines.append(t("Tests {name}", name=name))
        lines += [rows_text(card.weight, t), *self.cards.outcomes.details(card.place), card.note, card.hides]
        return [line for line in lines if line]
