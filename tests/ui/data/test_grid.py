import pandas as pd

from dtviz.ui.data.grid import Window, as_texts


def report(edited=None, added=(), deleted=()):
    return {"edited_rows": edited or {}, "added_rows": list(added), "deleted_rows": list(deleted)}


def window(seen=None):
    """The last two of 202 rows."""
    table = pd.DataFrame({"x": range(202)})
    return Window(as_texts(table, range(200, 202), range(1)), 200, 202, seen or report())


def test_only_what_is_new_in_a_report_counts():
    news = window(report({0: {"c0": "5"}})).news(report({0: {"c0": "5"}, 1: {"c0": None}}, [{"c0": "9"}]))
    assert news == ({(201, "c0"): None, (202, "c0"): "9"}, 1, ())


def test_a_cell_that_drops_out_of_the_report_has_its_first_value_again():
    assert window(report({0: {"c0": "5"}})).news(report()) == ({(200, "c0"): "200"}, 0, ())


def test_old_and_new_rows_are_removed_by_their_places_in_the_table():
    seen = report(added=[{"c0": "1"}, {"c0": "2"}, {"c0": "3"}])
    assert window(seen).news(report(added=[{"c0": "1"}, {"c0": "3"}], deleted=[1])) == ({}, 0, (201, 203))
