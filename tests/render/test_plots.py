import re
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest

from dtviz import TreeRegressor
from dtviz.analysis.explain.scores import scores_at
from dtviz.analysis.explain.working import working_of_test
from dtviz.engine.options import CART, ID3
from dtviz.engine.prediction import predict
from dtviz.engine.tree import ROOT, Place
from dtviz.i18n import ENGLISH, Language
from dtviz.render.labels import amount, attribute_amount, breakable
from dtviz.render.map.svg import MOST_POINTS, Plane, map_notes, map_svg
from dtviz.render.palette import LIGHT
from dtviz.render.panels.arithmetic import lines_of
from dtviz.render.panels.split import split_picture
from dtviz.render.panels.values import values_table
from dtviz.render.tree.view import NodeStyle
from tests.render.test_svg import drawn, nodes, parts, texts
from tests.render.trees import AWKWARD, learned, noisy

SMALL = replace(CART, min_split=2, min_rows=1)
HOUSES = pd.DataFrame({"area": [1, 2, 3, 4], "price": [9.5, 10.5, 28.0, 32.0]})


def root_of(model):
    return scores_at(model, model.tree, Place(ROOT))


@pytest.mark.parametrize(
    ("value", "words"),
    [(0, "0"), (22.5328, "22.53"), (-0.012346, "-0.01235"), (4210.4, "4,210"), (180921.2, "180,921")],
)
def test_an_amount_has_about_four_digits(value, words):
    assert amount(value, ENGLISH) == words


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("en", ["1995", "-48000", "12.5", "250K"]),
        ("pt-BR", ["1995", "-48000", "12,5", "250\xa0mil"]),
        ("pt-PT", ["1995", "-48000", "12,5", "250\xa0mil"]),
    ],
)
def test_an_attributes_digits_are_not_grouped(code, words):
    assert [attribute_amount(value, Language(code)) for value in (1995, -48_000, 12.5, 250_000)] == words


@pytest.mark.parametrize("with_rows", [True, False])
def test_a_numeric_targets_nodes_show_their_means_shaded_on_one_axis(with_rows):
    model = learned(HOUSES, replace(SMALL, max_depth=1))
    svg = drawn(model.schema, model.tree, style=NodeStyle(source=model if with_rows else None))
    assert (texts(svg, "title"), texts(svg, "figure")) == (["area", "10", "30"], ["mean 20"])
    root, low, high = (float(card.get("fill-opacity")) for card in parts(svg, "card"))
    assert low < root < high
    root, low, high = (float(re.match(r"M(\S+)", mark.get("d"))[1]) for mark in parts(svg, "mean"))
    assert root == pytest.approx((low + high) / 2, abs=0.02) and low < high
    assert len(parts(svg, "stack")) == 3 * with_rows


def test_the_variance_is_worked_out():
    lines = lines_of(working_of_test(root_of(learned(HOUSES, SMALL))))
    assert [line.as_text(ENGLISH) for line in lines] == [
        "Var(S) = Σ(y − 20)²/4 = 408.50/4 = 102.12",
        "Var(< 2.5) = Σ(y − 10)²/2 = 0.50/2 = 0.25",
        "Var(≥ 2.5) = Σ(y − 30)²/2 = 8.00/2 = 4.00",
        "Remainder(area) = 2/4 × 0.25 + 2/4 × 4.00 = 2.12",
        "Variance removed(area) = 102.12 − 2.12 = 100.00",
    ]


@pytest.mark.parametrize(("options", "numeric"), [(ID3, False), (CART, False), (CART, True)])
def test_every_test_can_show_its_data(options, numeric):
    model = learned(noisy(numeric=numeric), replace(options, max_depth=3))
    svg = drawn(model.schema, model.tree, style=NodeStyle(splits=True, source=model))
    plotted = [int(place) for place, node in nodes(svg).items() if parts(node, "plot")]
    assert sorted(plotted) == np.flatnonzero(model.tree.inner).tolist()


def test_a_plot_gives_its_scale_its_threshold_and_its_ends():
    houses = TreeRegressor(min_split=2, min_rows=1, max_depth=1).fit(HOUSES[["area"]], HOUSES["price"])
    assert not parts(fromstring(houses.to_svg()), "plot")
    root = nodes(fromstring(houses.to_svg(splits=True)))["0"]
    assert [texts(root, name) for name in ("up", "threshold", "across")] == [["9.5", "32"], ["2.5"], ["1", "4"]]
    model = learned(pd.DataFrame({"x": [0, 0, 0, 1, 1], "class": list("aaabb")}), ID3)
    root = nodes(drawn(model.schema, model.tree, style=NodeStyle(splits=True, source=model)))["0"]
    assert [texts(root, name) for name in ("up", "threshold", "across")] == [["0", "3"], ["0.5"], ["0", "1"]]


@pytest.mark.parametrize(("low", "high", "words"), [(2005, 2006, "2005.5"), (250_100, 250_200, "250150")])
def test_a_plots_threshold_reads_as_its_branches_do(low, high, words):
    model = learned(pd.DataFrame({"x": [low, high], "class": ["a", "b"]}), ID3)
    picture = drawn(model.schema, model.tree, style=NodeStyle(splits=True, source=model))
    assert texts(nodes(picture)["0"], "threshold") == [words]
    assert f"≤ {words}" in "".join(picture.itertext()).replace("\xa0", " ")


def test_the_split_has_both_sides_of_every_threshold():
    node = root_of(learned(HOUSES, SMALL))
    picture = split_picture(node, node.test(0), Language("pt-BR"))
    assert [stop["text"] for stop in picture.stops] == ["1,5", "2,5", "3,5"]
    best = picture.stops[picture.start]
    assert [(side["rows"], side["mean"], side["impurity"]) for side in best["sides"]] == [(2, "10", 0.25), (2, "30", 4)]
    assert best["gain"] == pytest.approx(100)


def test_dates_are_an_axis():
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=40), "y": ["a"] * 25 + ["b"] * 15})
    node = root_of(learned(table, ID3))
    picture = split_picture(node, node.test(0), ENGLISH)
    assert picture.stops[picture.start]["text"].startswith("2024-01-25")
    assert len(re.findall(r">2024-\d\d-\d\d<", picture.svg)) >= 2


def test_grouped_values_are_ranked_by_rate_on_each_side_of_the_cut():
    dear = {"Faro": 2, "Porto": 9, "<Beja>": 1, "Braga": 8}
    rows = [(city, "dear" if row < count else "cheap") for city, count in dear.items() for row in range(10)]
    node = root_of(learned(pd.DataFrame(rows, columns=["city", "price"]), CART))
    table = fromstring(values_table(node, node.tree.test(ROOT), 0, ENGLISH))
    assert [" ".join(row.itertext()) for row in table.find("tbody")] == [
        "Porto 10 90%",
        "Braga 10 80%",
        "The cut falls here",
        "Faro 10 20%",
        "<Beja> 10 10%",
    ]


def mapped(model, axes=(0, 1)):
    plane = Plane(model, model.tree, ROOT, axes)
    return fromstring(map_svg(plane, Place(ROOT), (600, 500), ENGLISH, LIGHT)), " ".join(map_notes(plane, ENGLISH))


def test_the_map_marks_the_mistakes_and_says_what_it_leaves_out():
    model = learned(noisy(), CART)
    training = model.history.training
    svg, notes = mapped(model)
    blank = np.isnan(training.values[0])
    wrong = (predict(model.tree, training) != training.labels) & ~blank
    assert [int(point.get("data-row")) for point in parts(svg, "mistake")] == np.flatnonzero(wrong).tolist()
    assert f"{blank.sum()} rows have a blank" in notes
    assert "hatched" in notes


def test_a_large_table_is_sampled_and_the_map_says_so():
    svg, notes = mapped(learned(noisy(4000, numeric=True), CART), (1, 2))
    assert len(svg.findall(".//*[@data-row]")) == MOST_POINTS
    assert "a sample of 1,500 of the 4,000 rows" in notes


def test_users_text_stays_text_on_the_map():
    svg, _ = mapped(learned(pd.DataFrame({"<a>": AWKWARD, "b": range(11), "y": AWKWARD}), ID3))
    assert {"<a>", *AWKWARD} <= set(svg.itertext())


def test_a_group_of_values_breaks_between_them_and_keeps_its_count():
    cities = [f"São João da Madeira number {number}" for number in range(9)]
    table = pd.DataFrame({"city": cities * 5, "price": (["dear"] * 7 + ["cheap"] * 2) * 5})
    model = learned(table, CART)
    svg = drawn(model.schema, model.tree, on_screen=True)
    labels = sorted(list(label.itertext()) for label in parts(svg, "condition"))
    assert labels == [
        ["São João da…a number 0, ", "São João da…a number 1 +5"],
        ["São João da…a number 7, ", "São João da…a number 8"],
    ]
    assert any(", ".join(cities[:7]) in text for text in svg.itertext())


def test_a_long_name_in_a_table_breaks_between_its_words_and_stays_text():
    assert breakable("checking_status <b> AnnualPay") == "checking_<wbr>status &lt;b&gt; Annual<wbr>Pay"
