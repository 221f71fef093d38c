"""What each node says, and the room that it needs to say it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, Literal

import numpy as np

from dtviz.analysis.explain.distributions import Column, RowsInTree
from dtviz.engine.conditions import threshold_text, values_text
from dtviz.engine.splits import Threshold, ValueSet
from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.i18n import ENGLISH, Language, plural
from dtviz.render.labels import Label, listed, rows_text, text_width, wrap
from dtviz.render.palette import GREY
from dtviz.render.tree.faces import Face, weight_at
from dtviz.render.tree.outcomes import Outcomes, outcomes_of
from dtviz.render.tree.pictures import THIN_BAR, Bar, Picture, Strip
from dtviz.render.tree.shapes import LINE, TEXT_SIZE, TITLE_SIZE
from dtviz.render.tree.split_plot import SplitPlot
from dtviz.render.tree.view import WHOLE, TreeLook
from dtviz.schema import Schema

Kind = Literal["inner", "folded", "pending", "leaf", "empty", "more"]

PAD = 5
NARROWEST, NARROWEST_TIGHT = 46, 30
TITLE_ROOM, BRANCH_ROOM = 116, 92
LONGEST_VALUE = 22  # letters of a value in a group, on screen
NO_LABEL = Label("", (), 0)
NO_PICTURE = Bar(height=0)


@dataclass(frozen=True)
class Card:
    """A node, or the stub (`more`) that stands for the branches of `place` that are not shown."""

    place: Place
    kind: Kind
    branch: Label  # of the branch that leads here
    title: Label
    weight: float
    face: Face
    hides: str = ""  # what a folded node says
    look: TreeLook = WHOLE
    note: str = ""

    @property
    def id(self) -> str:
        return f"{self.place.node}:more" if self.kind == "more" else place_id(self.place)

    @cached_property
    def lines(self) -> dict[str, Label]:
        """What is written under the picture, by its role."""
        rows = self.face.rows if self.kind == "more" or not self.look.low else ""
        lines = {"note": self.note} if self.note else {"figure": self.face.figure, "rows": rows}
        # Only a slide, which is short of width, is worth a taller card.
        room = TITLE_ROOM * self.look.text_room if self.look.brief else inf
        return {role: wrap(line, TEXT_SIZE, room, unbroken=TITLE_ROOM) for role, line in lines.items() if line}

    @cached_property
    def width(self) -> float:
        widest = max(self.title.width, self.face.picture.least_width, *(line.width for line in self.lines.values()))
        return max(NARROWEST_TIGHT, widest + 2 * PAD - 2) if self.look.tight else max(NARROWEST, widest + 2 * PAD + 2)

    @property
    def title_top(self) -> float:
        return 2 if self.look.tight or self.look.brief else PAD - 1

    @property
    def picture_top(self) -> float:
        return self.title_top + LINE * len(self.title.lines) + (1 if self.look.tight else 3)

    @cached_property
    def height(self) -> float:
        picture = self.face.picture.height
        if lines := sum(len(line.lines) for line in self.lines.values()):
            return self.picture_top + picture + LINE * lines + 2
        return self.picture_top + (picture + PAD - 1 if picture else 1 if self.look.tight else 0)

    @cached_property
    def span(self) -> float:
        """The width with the branch's label above and the badge below."""
        return max(self.width, self.branch.width + PAD, text_width(self.hides, TEXT_SIZE) + 2 * PAD)


def _narrowed(label: Label, room: float) -> Label:
    """With its long lines wrapped."""
    parts = [wrap(line, TEXT_SIZE, room, unbroken=TITLE_ROOM) for line in label.lines]
    return Label(label.text, tuple(line for part in parts for line in part.lines), max(part.width for part in parts))


def place_id(place: Place) -> str:
    """`7` for a stored node, and `7:2` for the empty leaf on its third branch."""
    return f"{place.node}:{place.empty_branch}" if place.empty else str(place.node)


def title_of(schema: Schema, tree: Tree, place: Place, t: Language = ENGLISH) -> str:
    """The attribute that an inner node tests, or the answer that a leaf gives."""
    if tree.inner[place.node] and not place.empty:
        return schema.names[tree.attribute[place.node]]
    return outcomes_of(schema, tree, t).face(place).answer


def places_on(tree: Tree, node: int, branches: Collection[int]) -> list[Place]:
    """What lies on some of a node's branches, in order, at a cost that does not grow with the others."""
    children, wanted = tree.children(node), sorted(branches)
    stored = tree.branch[children.start : children.stop]
    return [
        Place(children[at]) if at < len(stored) and stored[at] == branch else Place(node, branch)
        for branch, at in zip(wanted, np.searchsorted(stored, wanted).tolist(), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Cards:
    """Makes a tree's cards as they are asked for, each once."""

    schema: Schema
    tree: Tree
    t: Language
    look: TreeLook = WHOLE
    _made: dict[tuple[Place, bool], Card] = field(default_factory=dict)

    @cached_property
    def rows(self) -> RowsInTree | None:
        return self.look.style.rows_in(self.tree)

    @cached_property
    def outcomes(self) -> Outcomes:
        return outcomes_of(self.schema, self.tree, self.t, self.look.style, self.rows)

    def with_look(self, **changes: Any) -> "Cards":
        other = Cards(self.schema, self.tree, self.t, replace(self.look, **changes))
        vars(other)["rows"] = self.rows  # they are costly to find again
        return other

    def of(self, place: Place, unfolded: bool) -> Card:
        if (place, unfolded) not in self._made:
            self._made[place, unfolded] = self._make(place, unfolded)
        return self._made[place, unfolded]

    def stub(self, node: int, shown: list[Place]) -> Card:
        tree = self.tree
        children = tree.children(node)
        seen = tree.weight[[place.node for place in shown if not place.empty]].sum()
        weight = max(0.0, float(tree.weight[children.start : children.stop].sum() - seen))
        title = self._title(self.t("+{count} more", count=int(tree.fan_out[node]) - len(shown)))
        strips = [Strip(GREY, weight)] if weight else []
        rows = rows_text(weight, self.t)
        face = Face(answer="", colour=GREY, tint=None, strips=strips, picture=NO_PICTURE, figure="", rows=rows)
        return Card(Place(node), "more", NO_LABEL, title, weight, face, look=self.look)

    def _make(self, place: Place, unfolded: bool) -> Card:
        tree = self.tree
        face = self.outcomes.face(place, self.look.low)
        kind: Kind = "empty" if place.empty else "leaf"
        title = face.answer
        hides = ""
        if self.look.tight:
            bar = Bar([strip._replace(text="") for strip in face.strips], THIN_BAR)
            figure = face.figure if tree.is_leaf(place) else ""
            face = replace(face, picture=NO_PICTURE if tree.numeric else bar, figure=figure)
        if not tree.is_leaf(place):
            kind = "inner" if unfolded else "folded"
            title = self.schema.names[tree.attribute[place.node]]
            if self.look.brief and unfolded:
                face = replace(face, tint=None, picture=NO_PICTURE, figure="", rows="")
            if plot := self._split_plot(place.node):
                face = replace(face, tint=None, picture=plot)
        if kind == "folded":
            hides = self.t(plural("+{n} node", "+{n} nodes", int(tree.sizes[place.node]) - 1))
        return Card(
            place,
            kind,
            self._branch(place),
            self._title(title),
            weight_at(tree, place),
            face,
            hides,
            self.look,
            self.look.notes.get(place, ""),
        )

    def _split_plot(self, node: int) -> Picture | None:
        if not (self.look.style.splits and self.rows):
            return None
        test = self.tree.test(node)
        column = Column.of(self.rows.model, self.rows.at(node), test.attribute)
        # Another program's test may part the known values from the blanks, which no plot shows.
        if len(column) == 0 or (isinstance(test, Threshold) and test.value > column.values.max()):
            return None
        target = self.schema.target
        attribute = self.schema.attributes[test.attribute]
        if isinstance(test, Threshold):
            words = threshold_text(self.schema, test, self.t)
            return SplitPlot(column, target, attribute, self.t, test, threshold_words=words)
        conditions = map(test.condition, range(test.fan_out))
        groups = [condition.codes for condition in conditions if isinstance(condition, ValueSet)]
        return SplitPlot(column, target, attribute, self.t, None, groups)

    @property
    def _most_lines(self) -> int | None:
        return 2 if self.look.on_screen else None

    def _title(self, text: str) -> Label:
        room = TITLE_ROOM * self.look.text_room
        return wrap(text, TITLE_SIZE, room, bold=True, most_lines=self._most_lines, unbroken=TITLE_ROOM)

    def _branch(self, place: Place) -> Label:
        if place == Place(ROOT):
            return NO_LABEL
        node, branch = self.tree.step_to(place)
        condition = self.tree.test(node).condition(branch)
        text = values_text(self.schema, condition, self.t, most=None)
        values = self.schema.attributes[condition.attribute].values
        names = [values[code] for code in condition.codes] if isinstance(condition, ValueSet) else []
        room = BRANCH_ROOM * self.look.text_room
        # An imported tree may ask only whether a value is known, which has words of its own.
        if len(names) > 1 and text == ", ".join(names):
            label = listed(names, TEXT_SIZE, room, LONGEST_VALUE if self.look.on_screen else None)
            return _narrowed(label, 1.3 * room) if self.look.brief else label
        return wrap(text, TEXT_SIZE, room, most_lines=self._most_lines, unbroken=BRANCH_ROOM)
