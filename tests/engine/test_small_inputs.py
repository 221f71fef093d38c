"""Small inputs that break other tree tools."""

import math
from xml.etree import ElementTree

import pandas as pd
import pydot
import pytest

from dtviz import TreeClassifier
from dtviz.analysis.explain.scores import scores_at
from dtviz.engine.measures import entropy
from dtviz.engine.prediction import trail
from dtviz.engine.tree import Place
from dtviz.schema.attributes import distinct_values


def fit(values, classes, **settings):
    return TreeClassifier(**settings).fit(pd.DataFrame({"x": values}), list(classes))


def predict(model, *values):
    return list(model.predict(pd.DataFrame({"x": values})))


def drawn(model):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(model.to_svg()).iterfind(".//{*}text")]


def test_an_unseen_value_counts_as_missing():
    model = fit(["red", "red", "blue"], "AAB")
    assert predict(model, "green", None) == ["A", "A"]
    assert model.predict_proba(pd.DataFrame({"x": ["green"]}))[0] == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize("column", ["Alt.", "peso [kg]", "a:b", "天気"])
def test_awkward_text_stays_as_typed(column):
    values = ["R&D", '5" disk', "10:30", "C:\\new", "<b>x</b>", "$", "$$", "$$$", "> 5", "a_b*c*"]
    model = TreeClassifier().fit(pd.DataFrame({column: values}), ["<18", "18+"] * 5)
    assert list(model.to_dict()["children"]) == values
    assert model.to_text().splitlines()[4] == f"{column} = <b>x</b>: <18 (1)"
    assert {column, "<18", "18+", *values} <= set(drawn(model))
    assert len(pydot.graph_from_dot_data(model.to_dot())[0].get_edges()) == len(values)


@pytest.mark.parametrize("count", [12, 40])
def test_every_leaf_names_its_class(count):
    classes = [f"class {number}" for number in range(count)]
    texts = drawn(fit(range(count), classes))
    assert all(texts.count(name) >= 2 for name in classes)  # its leaf, and the legend


def test_blank_targets():
    with pytest.warns(UserWarning, match="1 row has a blank target"):
        assert fit(["a", "b", "a"], ["Y", "N", None]).to_dict()["weight"] == 2
    with pytest.raises(ValueError, match="blank in every row"):
        fit(["a", "b"], [None, None])


@pytest.mark.parametrize("thresholds", ["midpoint", "observed"])
@pytest.mark.parametrize(
    "pair",
    [
        (0.000002, 0.000004),
        (1.0000000000000002, 1.0000000000000004),
        (1234567.891, 1234567.892),
        (5e-324, 1e-323),
        (1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (0.12345678901234, 0.98765432109876),
    ],
)
def test_the_tree_and_its_printed_rule_separate_close_values(pair, thresholds):
    model = fit(pair, "AB", thresholds=thresholds)
    assert predict(model, *pair) == ["A", "B"]
    assert pair[0] <= float(model.to_text().split("≤ ")[1].split(":")[0]) < pair[1]


@pytest.mark.parametrize(
    ("low", "middle", "high"), [(10, 15, 20), (0.1, 0.4, 0.7), (-0.7, -0.4, -0.1), (1.1, 1.65, 2.2)]
)
def test_a_value_on_the_threshold_goes_left(low, middle, high):
    model = fit([low, high], "AB")
    path = trail(model.model_.tree, model.schema_.encode(pd.DataFrame({"x": [middle]})))
    assert predict(model, middle) == ["A"]
    assert list(path) == [(Place(0), 1), (Place(1), 1)]
    assert model.to_text().startswith(f"x ≤ {middle}: A")


def test_a_date_threshold_reads_as_a_date():
    model = fit(pd.to_datetime(["2025-04-03", "2025-04-06"]), "AB")
    assert model.to_text().splitlines() == ["x ≤ 2025-04-04: A (1)", "x > 2025-04-04: B (1)"]
    assert predict(model, pd.Timestamp("2025-04-04"), pd.Timestamp("2025-04-05")) == ["A", "B"]


@pytest.mark.parametrize("rows", [3, 1])
def test_one_class_is_one_leaf(rows):
    model = fit(list("abc")[:rows], ["Sim"] * rows)
    assert model.to_dict() == {"class": "Sim", "weight": rows, "errors": 0}
    assert len(model.rules()) == 1
    bits = entropy(scores_at(model.model_, model.model_.tree, Place(0)).class_counts)
    assert [math.copysign(1, zero) for zero in (bits, *model.gains()["gain"]) if zero == 0] == [1, 1]


@pytest.mark.parametrize("values", [("f", "t"), (0, 1)])
def test_xor_is_learned_although_no_attribute_gains(values):
    no, yes = values
    X = pd.DataFrame({"constant": [no] * 4, "a": [no, no, yes, yes], "b": [no, yes, no, yes]})
    model = TreeClassifier().fit(X, list("FTTF"))
    assert (list(model.gains()["gain"]), model.score(X, list("FTTF"))) == ([0, 0, 0], 1)


def test_a_blank_is_shared_between_the_children():
    children = fit(["a", "a", "b", "b", None], "YYNNY").to_dict()["children"]
    assert [child["weight"] for child in children.values()] == [2.5, 2.5]


def test_a_fragment_under_a_hundredth_is_withheld():
    tree = fit(["a"] * 199 + ["b", None], "Y" * 199 + "NY").model_.tree
    assert (tree["weight"][2], tree["withheld"][2]) == (1, 0.005)


def test_similar_column_names_are_kept_apart():
    X = pd.DataFrame({"peso (kg)": [1, 1, 2, 2], "peso-kg": [1, 2, 1, 2]})
    assert TreeClassifier().fit(X, list("ABAB")).to_dict()["attribute"] == "peso-kg"


def test_numbers_as_classes():
    model = fit(["a", "b"], [0, 1])
    assert [child["class"] for child in model.to_dict()["children"].values()] == ["0", "1"]
    assert predict(model, "b", "a") == [1, 0]


@pytest.mark.slow
def test_a_tree_1499_deep_grows_and_draws():
    classes = "AB" * 750
    model = fit(range(1, 1501), classes)
    assert model.model_.tree.depth == 1499
    assert predict(model, *range(1, 1501)) == list(classes)
    assert len(model.to_text().splitlines()) == model.to_dot().count("->") == 2998
    assert drawn(model).count("x") == 1499
    assert model.gains((">",) * 1498)["gain"]["x"] == 1


def test_leaves_of_one_class_show_their_different_shares():
    model = fit(["good"] * 180 + ["bad"] * 20, ["stay"] * 171 + ["leave"] * 9 + ["stay"] * 12 + ["leave"] * 8)
    assert model.to_text().splitlines() == ["x = good: stay (180/9)", "x = bad: stay (20/8)"]
    assert list(model.predict_proba(pd.DataFrame({"x": ["good", "bad"]}))[:, 0]) == pytest.approx([0.05, 0.4])


@pytest.mark.parametrize("settings", [{}, {"algorithm": "c45"}, {"missing": "class_mode"}, {"pruning": "error_based"}])
def test_columns_without_a_value_are_passed_over(settings):
    X = pd.DataFrame({"text": [None] * 8, "number": [math.nan] * 8, "x": list("aaaabbbb")})
    model = TreeClassifier(**settings).fit(X, list("YYYYNNNN"))
    assert list(model.gains()["excluded"]) == ["No row here has a value for it."] * 2 + [None]
    assert model.score(X, list("YYYYNNNN")) == 1


@pytest.mark.parametrize("late", [[], ["rare"]])
def test_a_categorical_column_gives_its_values_in_order_of_appearance_however_late(late):
    cells = pd.Series(["b", None, "a"] * 1000 + late)
    expected = ["b", "a", *late]
    assert distinct_values(cells.astype("category")) == expected
    assert distinct_values(cells.astype(pd.CategoricalDtype(["unused", "rare", "a", "b"]))) == expected
