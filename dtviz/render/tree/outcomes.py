"""What a node says of the target. Each kind of target has one renderer, and the drawing knows no other."""

from dataclasses import dataclass
from functools import cached_property

from dtviz.analysis.explain.distributions import RowsInTree
from dtviz.analysis.explain.interest import rate
from dtviz.engine.tree import Place, Tree
from dtviz.i18n import Language, plural
from dtviz.render.labels import harmless, rounded, rows_text, shortened
from dtviz.render.palette import colour_of
from dtviz.render.tree.faces import Face, Tint, shade, share_of_rows, share_text, weight_at
from dtviz.render.tree.means import MeanOutcomes
from dtviz.render.tree.pictures import THIN_BAR, Bar, Strip, counts_picture
from dtviz.render.tree.view import PLAIN, NodeStyle
from dtviz.schema import Schema, Target

MOST_COUNTED = 4  # classes at a node whose bar shows their counts
MOST_DETAILED = 8
YES = ("yes", "sim", "true", "1")
PLAIN_TARGETS = ("class", "classe", "target", "alvo", "label", "y")  # whose names say nothing
LONGEST_NAME = 18  # letters of the class of interest on a card; the legend has it whole


@dataclass(frozen=True, eq=False)
class ClassOutcomes:
    """The classes' counts, in the table's order."""

    target: Target
    tree: Tree
    t: Language

    def key(self, plots: bool = True) -> list[tuple[str, str]]:
        """The legend's names and colours. A note on the cards' `plots`, if they need one, has no colour."""
        target = self.target
        return [(harmless(target.names[code]), colour_of(target, code)) for code in target.in_table_order]

    def face(self, place: Place, low: bool = False) -> Face:
        """A `low` card has no line of rows."""
        mix = self._mix(place)
        # One class's count would repeat the line of rows, where there is one.
        counted = (1 if low else 2) <= len(mix) <= MOST_COUNTED
        strips = [
            Strip(colour_of(self.target, code), weight, self.t.number(rounded(weight)) if counted else "")
            for code, weight in mix
        ]
        rows = rows_text(weight_at(self.tree, place), self.t)
        return Face(*self._answer(place), strips, counts_picture(strips), "", rows)

    def _answer(self, place: Place) -> tuple[str, str, Tint | None]:
        """Its name and colour, and the tint that it gives a leaf."""
        label = int(self.tree.label[place.node])
        colour = colour_of(self.target, label)
        tint = Tint(colour, 0.05 if place.empty else 0.2) if self.tree.is_leaf(place) else None
        return self.target.names[label], colour, tint

    def details(self, place: Place) -> list[str]:
        """For a tooltip."""
        t = self.t
        mix = sorted(self._mix(place), key=lambda entry: -entry[1])
        total = weight_at(self.tree, place)
        lines = [
            f"{harmless(self.target.names[code])}: {t.number(weight)} ({t.percent(weight / total)})"
            for code, weight in mix[:MOST_DETAILED]
        ]
        if len(mix) > MOST_DETAILED:
            lines.append(t(plural("{n} other class", "{n} other classes", len(mix) - MOST_DETAILED)))
        return lines

    def _mix(self, place: Place) -> list[tuple[int, float]]:
        """The classes that are present, with their weights."""
        if place.empty:
            return []
        weights = self.tree.class_counts(place.node)
        present = sorted(weights.nonzero()[0].tolist(), key=self.target.table_codes.__getitem__)
        return [(code, float(weights[code])) for code in present]


@dataclass(frozen=True, eq=False)
class RateOutcomes(ClassOutcomes):
    """The true rate of one class, which shades every card."""

    interest: int
    by_answer: bool  # the leaves keep their answers' colours instead

    @cached_property
    def _colour(self) -> str:
        return colour_of(self.target, self.interest)

    @cached_property
    def _name(self) -> str:
        """For the Yes of a column Churn, "70% Churn" says more than "70% Yes"."""
        name = self.target.names[self.interest]
        column = self.target.name
        asks = len(self.target.names) == 2 and column.casefold() not in PLAIN_TARGETS
        return shortened(column if asks and name.casefold() in YES else name, LONGEST_NAME)

    def face(self, place: Place, low: bool = False) -> Face:
        answer, colour, tint = self._answer(place)
        strips = [Strip(colour_of(self.target, code), weight) for code, weight in self._mix(place)]
        here = 0.0 if place.empty else rate(self.tree, place.node, self.interest)
        tint = tint if self.by_answer else shade(self._colour, here)
        figure = "" if place.empty else f"{share_text(here, self.t)} {self._name}"
        return Face(
            answer, colour, tint, strips, Bar(strips, THIN_BAR), figure, share_of_rows(self.tree, place, self.t)
        )


Outcomes = ClassOutcomes | MeanOutcomes


def outcomes_of(
    schema: Schema, tree: Tree, t: Language, style: NodeStyle = PLAIN, rows: RowsInTree | None = None
) -> Outcomes:
    if schema.target.numeric:
        return MeanOutcomes(tree, t, rows or style.rows_in(tree), style.splits)
    if style.rate_of is not None:
        return RateOutcomes(schema.target, tree, t, style.rate_of, style.by_answer)
    return ClassOutcomes(schema.target, tree, t)
