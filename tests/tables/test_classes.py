import numpy as np
import pandas as pd
import pytest

from dtviz.i18n import Language
from dtviz.tables import TableError, cut_into_classes, parse_numbers
from tests.tables.files import values


def test_edges_close_the_class_below():
    classes = cut_into_classes(pd.Series([12, 2.5, 10, None], index=list("abcd"), name="x"), edges=[10, 2.5])
    assert values(classes) == ["> 10", "≤ 2.5", "2.5 – 10", None]
    assert list(classes.cat.categories) == ["≤ 2.5", "2.5 – 10", "> 10"]
    assert (classes.cat.ordered, classes.name, list(classes.index)) == (True, "x", list("abcd"))
    assert cut_into_classes(pd.Series([1]), edges=[2.5], language=Language("pt-BR"))[0] == "≤ 2,5"


def test_quantiles_are_even_and_their_labels_short_and_true():
    column = pd.Series(np.random.default_rng(0).normal(size=100))
    classes = cut_into_classes(column, quantiles=4)
    assert classes.value_counts().tolist() == [25] * 4
    lowest = classes.cat.categories[0]
    assert len(lowest) <= 8
    assert (column <= float(lowest[2:])).equals(classes == lowest)


def test_ties_leave_fewer_classes_and_none_empty():
    assert values(cut_into_classes(pd.Series([1, 5, 5, 5, 5, 5]), quantiles=3)) == ["≤ 1", *["> 1"] * 5]


def test_dates_are_cut_at_dates():
    days = pd.Series(pd.to_datetime(["2025-01-01", "2025-03-01"]))
    assert values(cut_into_classes(days, quantiles=2)) == ["≤ 2025-01-01", "> 2025-01-01"]


@pytest.mark.parametrize(
    ("column", "arguments", "cause"),
    [
        ([1, 2], {}, "either"),
        ([1, 2], {"quantiles": 1}, "from 2"),
        ([1, 2], {"edges": []}, "edges"),
        ([1, 1], {"quantiles": 2}, "fewer than two"),
        (["a", "b"], {"quantiles": 2}, "numbers"),
    ],
)
def test_bad_cuts(column, arguments, cause):
    with pytest.raises(TableError, match=cause):
        cut_into_classes(pd.Series(column), **arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5; 2,5", (1.5, 2.5)),
        ("1,5 2,5", (1.5, 2.5)),
        ("1,5, 2,5", (1.5, 2.5)),
        ("10, 20, -3", (10, 20, -3)),
        ("10,20,30", (10, 20, 30)),
        ("1.5,2.5", (1.5, 2.5)),
        ("2,5", (2.5,)),
        ("1.200; 2,5", (1200, 2.5)),
        (" ", ()),
    ],
)
def test_typed_numbers(text, expected):
    assert parse_numbers(text) == expected


@pytest.mark.parametrize("text", ["1.200", "10,20", "100,200,300", "1.5; 2,5", "ten", "nan", "1 000"])
def test_doubtful_typed_numbers_are_refused(text):
    with pytest.raises(TableError):
        parse_numbers(text)
