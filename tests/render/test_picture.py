import struct
import sys
from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from pypdf import PdfReader

from dtviz.i18n import InputError
from dtviz.render.export.picture import LONGEST_PAGE, LONGEST_SIDE, to_pdf, to_png
from dtviz.render.tree.svg import size_of, to_svg
from tests.render.trees import fan, sample

pytest.importorskip("vl_convert")


def blank(width, height):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"/>'


def pixels(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


def test_a_png_is_sharp_unless_that_makes_it_too_long():
    assert pixels(to_png(blank(300, 200))) == (1920, 1280)
    assert pixels(to_png(blank(1500, 200))) == (3000, 400)
    assert pixels(to_png(blank(LONGEST_SIDE, 10))) == (LONGEST_SIDE, 10)


def test_a_png_is_not_enlarged_past_what_google_slides_takes_nor_shrunk_for_it():
    width, height = pixels(to_png(blank(6406, 2257)))
    assert 24_000_000 < width * height <= 25_000_000
    assert pixels(to_png(blank(26_000, 1000))) == (26_000, 1000)


def test_the_labels_reach_the_png():
    svg = to_svg(*sample("play_tennis"))
    assert to_png(svg) != to_png(svg.replace("Outlook", "Weather"))


def test_a_pdf_holds_real_text():
    [page] = PdfReader(BytesIO(to_pdf(to_svg(*sample("restaurante")))), strict=True).pages
    assert all(word in page.extract_text() for word in ("Pessoas", "Francês", "Não", "12 rows"))


def test_a_wide_tree_is_shrunk_to_a_page_that_readers_open():
    [page] = PdfReader(BytesIO(to_pdf(to_svg(*fan(300)))), strict=True).pages
    assert page.mediabox.width == pytest.approx(LONGEST_PAGE)


@pytest.mark.parametrize("convert", [to_png, to_pdf])
def test_a_huge_picture_is_refused(convert):
    with pytest.raises(InputError, match="too large"):
        convert(blank(2_000_000, 3000))


@pytest.mark.parametrize("convert", [to_png, to_pdf])
def test_a_missing_converter_is_named(convert, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    with pytest.raises(InputError, match="vl-convert-python"):
        convert(blank(10, 10))


def test_the_size_that_is_foreseen_is_that_of_the_picture():
    schema, tree = sample("iris")
    drawn = fromstring(to_svg(schema, tree)).attrib
    assert size_of(schema, tree) == (float(drawn["width"]), float(drawn["height"]))
