"""An SVG picture as PNG or PDF, and a chart as SVG."""

from importlib.util import find_spec
from io import StringIO
from math import sqrt
from types import ModuleType
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse, tostring

from dtviz.i18n import InputError, msg
from dtviz.render.export.apart import apart

SHARP, LEGIBLE = 2.0, 0.75  # pixels to a unit of the drawing: enough for a large tree, and the least that can be read
SLIDE = 1920  # pixels: a small tree is enlarged to this on its longer side
LONGEST_SIDE, MOST_PIXELS = 32_000, 64_000_000  # about what viewers open, and 256 MB while it is drawn
SLIDE_PIXELS = 24_900_000  # Google Slides and Docs refuse 25 million, so no tree is enlarged past this
LONGEST_PAGE = 14_400  # points: the largest page that Acrobat opens
SMALLEST_PRINT = 1 / 24  # half-point type, which a PDF reader can still zoom in on


def can_convert() -> bool:
    return find_spec("vl_convert") is not None


def chart_svg(specification: dict[str, Any]) -> str:
    """A Vega-Lite chart whose data is inline."""
    return str(apart(_converter().vegalite_to_svg, specification, allowed_base_urls=[]))


def fits_png(width: float, height: float) -> bool:
    return _png_scale(width, height) >= LEGIBLE


def fits_pdf(width: float, height: float) -> bool:
    return LONGEST_PAGE / max(width, height) >= SMALLEST_PRINT


def _png_scale(width: float, height: float) -> float:
    wanted = max(SHARP, SLIDE / max(width, height))
    enlarged = max(1.0, min(wanted, sqrt(SLIDE_PIXELS / (width * height))))
    return min(enlarged, LONGEST_SIDE / max(width, height), sqrt(MOST_PIXELS / (width * height)))


def to_png(svg: str) -> bytes:
    size = _size(svg)
    if not fits_png(*size):
        raise InputError(msg("This tree is too large to be read as a PNG. Download it as SVG, or make it smaller."))
    return bytes(apart(_converter().svg_to_png, svg, scale=_png_scale(*size)))


def to_pdf(svg: str) -> bytes:
    width, height = _size(svg)
    scale = min(1.0, LONGEST_PAGE / max(width, height))
    if not fits_pdf(width, height):
        raise InputError(msg("This tree is too large for a PDF page. Download it as SVG, or make it smaller."))
    if scale < 1:  # the converter takes no scale for PDF, so the picture's own size is changed
        root = fromstring(svg)
        root.attrib.update(width=str(width * scale), height=str(height * scale))
        svg = tostring(root, encoding="unicode")
    return bytes(apart(_converter().svg_to_pdf, svg))


def _size(svg: str) -> tuple[float, float]:
    """Read from the opening tag alone, so that a picture too large is refused quickly."""
    _, root = next(iterparse(StringIO(svg), events=["start"]))
    return float(root.attrib["width"]), float(root.attrib["height"])


def _converter() -> ModuleType:
    try:
        import vl_convert  # it has no build for some platforms
    except ImportError as error:
        fault = msg("PNG and PDF need the package vl-convert-python, which is not installed. Download SVG instead.")
        raise InputError(fault) from error
    return vl_convert
