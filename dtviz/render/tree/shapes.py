"""SVG elements: the few shapes that the tree's picture is made of."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import atan2, tan
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

TITLE_SIZE, TEXT_SIZE = 13, 12
LINE = 15  # from one baseline to the next


@lru_cache(maxsize=4096, typed=True)  # the cards of a tree have few different sizes
def spelled(value: object) -> str:
    return f"{value + 0:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)


@cache
def _attribute(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def add(parent: Element, tag: str, /, **attributes: object) -> Element:
    """A child element. `stroke_width` is written `stroke-width` and `class_` is `class`; None is left out."""
    named = {
        _attribute(name): value if type(value) is str else spelled(value)
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(parent, tag, named)


def add_box(parent: Element, middle: float, top: float, width: float, height: float, **attributes: object) -> Element:
    return add(parent, "rect", x=middle - width / 2, y=top, width=width, height=height, **attributes)


def add_text(parent: Element, lines: Sequence[str], x: float, top: float, **attributes: object) -> Element:
    """Lines of text, each in a band `LINE` high."""
    baseline = top + LINE - 3.5
    text = add(parent, "text", x=x, y=baseline, **attributes)
    text.text = lines[0]
    for number, line in enumerate(lines[1:], 1):
        add(text, "tspan", x=x, y=baseline + number * LINE).text = line
    return text


class Course(NamedTuple):
    """The middle line of a branch: down from `top`, across between the two heights of `bend`, and down to `bottom`."""

    start: float
    end: float
    top: float
    bend: tuple[float, float]
    bottom: float
    lane: float  # its distance from the middle of the branches that lean the same way

    def line(self) -> str:
        return f"M{self._down(0)}"

    def band(self, left: float, right: float) -> str:
        """The outline of the strip between two distances from the middle line."""
        start, end, turn = self.start + right, self.end + right, self._turn(right)
        back = f"H{end:.1f}V{self.bend[1]:.1f}C{end:.1f} {turn:.1f} {start:.1f} {turn:.1f} {start:.1f} "
        return f"M{self._down(left)}{back}{self.bend[0]:.1f}V{self.top:.1f}Z"

    def _down(self, offset: float) -> str:
        start, end, turn = self.start + offset, self.end + offset, self._turn(offset)
        curve = f"C{start:.1f} {turn:.1f} {end:.1f} {turn:.1f} {end:.1f} {self.bend[1]:.1f}"
        return f"{start:.1f} {self.top:.1f}V{self.bend[0]:.1f}{curve}V{self.bottom:.1f}"

    def _turn(self, offset: float) -> float:
        """The height of the control points. The outer edge turns later, so a band keeps its width as it leans."""
        lean = atan2(2 * (self.end - self.start), self.bend[1] - self.bend[0])
        return sum(self.bend) / 2 - (self.lane + offset) * tan(lean / 2) / 0.75
