"""The small picture inside a card, and the stripes of a branch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from xml.etree.ElementTree import Element

from dtviz.render.labels import text_width
from dtviz.render.palette import GREY, Palette, ink_on
from dtviz.render.tree.shapes import LINE, TEXT_SIZE, add, add_box, add_text

BAR, THIN_BAR = 14, 5  # heights, with and without counts
MOST_IN_BAR = 40
ROOMY_BAR = 64  # a card is widened this far to hold every count in its class's strip
DOT, DOT_GAP, TALLY_GAP = 6, 2, 5


class Picture(Protocol):
    """It is drawn centred on 0."""

    @property
    def height(self) -> float: ...

    @property
    def least_width(self) -> float: ...

    def draw(self, group: Element, top: float, width: float, palette: Palette) -> None: ...


class Strip(NamedTuple):
    """A part of a node's rows that has one colour."""

    colour: str
    weight: float
    text: str = ""  # its count


def side_by_side(strips: Sequence[Strip], width: float, most: int) -> Iterator[tuple[Strip, float, float]]:
    """Each strip with its edges across a width centred on 0. All but the `most` heaviest become one."""
    total = sum(strip.weight for strip in strips)
    kept = list(strips)
    if len(strips) > most:
        heaviest = sorted(range(len(strips)), key=lambda index: -strips[index].weight)[:most]
        kept = [strips[index] for index in sorted(heaviest)]
        kept.append(Strip(GREY, total - sum(strip.weight for strip in kept)))
    left = -width / 2
    for strip in kept:
        right = left + width * strip.weight / total
        yield strip, left, right
        left = right


def _count_width(count: str) -> float:
    return text_width(count, TEXT_SIZE) + 1


@dataclass(frozen=True)
class Bar:
    """The classes side by side."""

    strips: Sequence[Strip] = ()
    height: float = BAR

    @property
    def least_width(self) -> float:
        total = sum(strip.weight for strip in self.strips)
        return max((_count_width(strip.text) * total / strip.weight for strip in self.strips if strip.text), default=0)

    def draw(self, group: Element, top: float, width: float, palette: Palette) -> None:
        if not self.strips:
            add_box(group, 0, top, width, self.height, fill=palette.ink, fill_opacity=0.06)
        for strip, left, right in side_by_side(self.strips, width, MOST_IN_BAR):
            add(group, "rect", class_="class", x=left, y=top, width=right - left, height=self.height, fill=strip.colour)
            if strip.text:
                add_text(group, [strip.text], (left + right) / 2, top - 0.25, class_="count", fill=ink_on(strip.colour))


@dataclass(frozen=True)
class Tally:
    """A thin bar with the counts under it, each beside a dot of its colour."""

    strips: Sequence[Strip]
    height: float = THIN_BAR + LINE - 1

    @property
    def least_width(self) -> float:
        return sum(DOT + DOT_GAP + _count_width(strip.text) + TALLY_GAP for strip in self.strips) - TALLY_GAP

    def draw(self, group: Element, top: float, width: float, palette: Palette) -> None:
        Bar([strip._replace(text="") for strip in self.strips], THIN_BAR).draw(group, top, width, palette)
        left = -self.least_width / 2
        for strip in self.strips:
            add(group, "circle", cx=left + DOT / 2, cy=top + THIN_BAR + LINE / 2, r=DOT / 2, fill=strip.colour)
            left += DOT + DOT_GAP
            add_text(group, [strip.text], left, top + THIN_BAR, class_="count", text_anchor="start")
            left += _count_width(strip.text) + TALLY_GAP


def counts_picture(strips: Sequence[Strip]) -> Picture:
    """No count is hidden: where a strip is too narrow for its own, all go under the bar."""
    bar = Bar(strips)
    tally = Tally(strips)
    return bar if bar.least_width <= max(ROOMY_BAR, tally.least_width + 2 * TALLY_GAP) else tally
