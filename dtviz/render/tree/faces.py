"""A node's outcome as the drawing takes it, whatever the kind of target."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from dtviz.engine.tree import ROOT, Place, Tree
from dtviz.i18n import Language
from dtviz.render.tree.pictures import Picture, Strip

PALEST, DEEPEST = 0.05, 0.6  # opacities of a shaded card, under which its text can still be read


class Tint(NamedTuple):
    colour: str
    opacity: float

    @property
    def translucent(self) -> str:
        return f"{self.colour}{round(255 * self.opacity):02x}"


@dataclass(frozen=True)
class Face:
    """A node's outcome, ready to draw."""

    answer: str  # what it would give as a leaf
    colour: str  # of that answer
    tint: Tint | None  # of its card; None leaves it grey
    strips: Sequence[Strip]  # of the branch that leads to it
    picture: Picture
    figure: str  # under the picture, if anything
    rows: str


def shade(colour: str, depth: float) -> Tint:
    """`depth` runs from 0 to 1."""
    return Tint(colour, PALEST + (DEEPEST - PALEST) * depth)


@lru_cache(maxsize=4096)
def share_text(share: float, t: Language) -> str:
    """In whole percents, except that some is never 0% and not all is never 100%."""
    if 0 < share < 0.001:
        return "<" + t.percent(0.001)
    if 0.999 < share < 1 - 1e-9:
        return ">" + t.percent(0.999)
    return t.percent(share, 1 if 0 < share < 0.01 or 0.99 < share < 1 - 1e-9 else 0)


def weight_at(tree: Tree, place: Place) -> float:
    return 0.0 if place.empty else float(tree.weight[place.node])


def share_of_rows(tree: Tree, place: Place, t: Language) -> str:
    return _of_rows(weight_at(tree, place) / float(tree.weight[ROOT]), t)


@lru_cache(maxsize=4096)
def _of_rows(share: float, t: Language) -> str:
    return t("{share} of rows", share=share_text(share, t))
