import json
import re
import sys
from contextlib import closing
from dataclasses import fields, replace

import pytest

from dtviz.analysis.dataset import Shares
from dtviz.analysis.evaluate.stability import stability
from dtviz.analysis.evaluate.trials import Problem
from dtviz.engine.domains import HandChoice
from dtviz.engine.options import Options
from dtviz.ui.evaluate import costs, work
from dtviz.ui.evaluate.differences import differences
from dtviz.ui.state import cache
from dtviz.ui.state.study import study_of
from dtviz.ui.state.turns import LINE
from dtviz.ui.state.workspace import sample_workspace
from tests.analysis.problems import ready_worker
from tests.ui.visit import checked, state, text, upload, visit

MODES = ("accuracy", "folds", "learning", "compare", "importance", "trust")


def choose(app, key, value):
    return checked(app.segmented_control(key=key).set_value(value).run())


def press(app, key):
    return checked(app.button(key=key).click().run())


def component_data(app, name):
    found = (json.loads(component.proto.json) for component in app.get("bidi_component"))
    return next(data[name] for data in found if name in data)


def matrix(app):
    return component_data(app, "table")


def drawing(app):
    return component_data(app, "svg")


def cells(app):
    return re.findall(r'<button[^>]* title="([^"]*)"', matrix(app))


@pytest.fixture
def learned(monkeypatch):
    """The trees learned in folds and trials, from an empty cache. The one numbered `learned.interrupt` is not."""
    cache._entries.clear()
    monkeypatch.setattr(LINE, "_busy_until", 0)  # or another process would learn them
    learn = Problem.learn

    class Trees(list):
        interrupt = None

    def counted(problem, training, test):
        if len(trees) == trees.interrupt:
            trees.interrupt = None
            work.st.stop()
        trees.append(len(training))
        return learn(problem, training, test)

    trees = Trees()
    monkeypatch.setattr(Problem, "learn", counted)
    return trees


def test_a_small_table_shows_the_out_of_fold_predictions_behind_its_headline():
    app = visit("evaluate", sample="play_tennis", mode="no such part")
    right = round(14 * state(app).study.measurements.cross_validation.value)
    assert f"Cross-validated accuracy {right / 14:.1%} Always “Yes” 64.3%" in text(app)
    listed = app.dataframe[0].value
    assert len(listed) == 14 - right > 0
    assert (listed["PlayTennis"].astype(str) != listed["Predicted"]).all()
    assert all(name.startswith("D") for name in listed.index)
    choose(app, "evaluate-rows", "training")
    assert "the 14 rows that grew the tree" in text(app)
    assert cells(app) == ["5 rows of “No” predicted as “No”", "9 rows of “Yes” predicted as “Yes”"]


def test_rows_that_pruned_the_tree_are_called_optimistic():
    app = visit("evaluate", sample="diabetes", prune="1")
    assert "optimistic" not in text(app)
    assert "Validation accuracy (optimistic)" in text(choose(app, "evaluate-rows", "validation"))
    assert "the figures are optimistic" in text(visit("evaluate", prune="1", test="0", mode="importance"))


def test_a_thousand_classes_keep_the_matrix_small_and_every_row_in_it():
    rows = "".join(f"{n % 1000 + n % 3},c{n % 1000}\n" for n in range(5000))
    app = upload(visit("evaluate"), "x,class\n" + rows)
    assert matrix(app).count("<td") == 16 * 16
    assert sum(int(cell.split()[0].replace(",", "")) for cell in cells(app)) == 1000
    assert "c999 " in text(app)


@pytest.mark.parametrize(
    "table",
    [
        "x,class\na,Sim\n",
        "x,class\na,Sim\nb,Sim\nc,Sim\n",
        "x,class\na,Sim\nb,Não\n",
        "a,b,class\n0,0,n\n0,1,y\n1,0,y\n1,1,n\n",
        "Predicted,peso [kg].a:b,class\n" + "R&D,1,<b>x</b>\n$$,2,C:\\new\n,3,C:\\new\nR&D,4,\n" * 2,
    ],
    ids=["one row", "one class", "two rows", "xor", "awkward"],
)
def test_every_part_copes_with_odd_tables(table):
    app = upload(visit("evaluate", prune="0"), table)
    if state(app).refusal:  # a single class must be insisted on
        press(app, "refusal-0")
    assert state(app).study.workspace.source.name == "table.csv"
    for mode in ["costs"] * costs.applies(state(app).study) + [*reversed(MODES)]:
        choose(app, "evaluate-mode", mode)
        assert not re.search(r"\bnan\b", text(app), re.IGNORECASE)
    assert "<b>" not in matrix(app)


def test_finished_folds_outlive_an_interruption_and_a_return(learned):
    learned.interrupt = 4
    app = visit("evaluate", sample="iris", mode="folds")
    assert (len(learned), "Cross-validated accuracy" in text(app)) == (4, False)
    assert "Cross-validated accuracy" in text(checked(app.run()))
    choose(choose(app, "evaluate-mode", "accuracy"), "evaluate-mode", "folds")
    assert learned == [135] * 10


def test_more_trials_add_to_those_that_are_done(learned):
    app = visit("evaluate", sample="iris", mode="importance")
    app.session_state["_evaluate-trials"] = 5
    choose(choose(app, "evaluate-mode", "learning"), "evaluate-trials", 20)
    assert learned.count(120) == 20


def test_long_work_waits_to_be_asked_for(learned, monkeypatch):
    monkeypatch.setattr(work, "ASK_FIRST", 1000)
    app = visit("evaluate", sample="iris", mode="folds")
    assert (learned, "Folds done: 0 of 10" in text(app)) == ([], True)
    assert "Cross-validated accuracy" in text(press(app, "evaluate-start"))
    assert "Folds done: 0 of 10" in text(choose(app, "criterion", "gain_ratio"))
    assert "Cross-validated accuracy" in text(choose(app, "criterion", "gain"))
    assert len(learned) == 10


def test_without_dask_short_work_is_untouched_and_long_work_is_done_here(learned, monkeypatch):
    monkeypatch.setenv("DASK_SCHEDULER_ADDRESS", "unused")
    monkeypatch.setitem(sys.modules, "distributed", None)
    app = visit("evaluate", sample="iris", mode="folds")
    assert (len(app.warning), "done here rather than on the Dask cluster" in text(app)) == (0, True)
    monkeypatch.setattr(work, "WORTH_A_CLUSTER", 0)
    assert "Dask is not installed" in text(choose(app, "evaluate-folds", 5))
    assert len(learned) == 15


def test_a_pin_keeps_its_method_on_another_table():
    app = press(visit("evaluate", sample="iris", mode="compare", criterion="gain_ratio"), "evaluate-pin")
    assert "The two trees are the same." in text(app)
    choose(app, "criterion", "gain")
    words = text(checked(app.selectbox(key="sample").set_value("purchase_categories").run()))
    assert "Criterion: Gain ratio → Gain. The table or target has changed since the pin" in words
    assert "at the root: País (3 branches) on the left, Idade" in words


def test_both_sides_have_the_same_folds_whatever_their_seeds():
    app = press(visit("evaluate", sample="iris", mode="compare"), "evaluate-pin")
    state(app).change(shares=Shares(seed=7))
    words = text(checked(app.run()))
    assert "Seed: 0 → 7" in words
    assert "Folds won: Pinned 0, Present 0, tied 10." in words


CHANGES = {
    "algorithm": ("c45", "Algorithm: ID3 → C4.5"),
    "criterion": ("gini", "Criterion: Núñez score → Gini decrease"),
    "confidence": (0.1, "Confidence: 0.25 → 0.1"),
    "subtree_raising": (False, "Subtree raising: On → Off"),
    "missing": ("node_mode", "Missing values: Fractions of rows → Commonest value at the node"),
    "thresholds": ("observed", "Thresholds: Midpoint → Observed value"),
    "max_depth": (0, "Maximum depth: No limit → 0"),
    "min_rows": (3, "Minimum rows per branch: 1 → 3"),
    "min_gain": (0.005, "Minimum gain: No limit → 0.005"),
    "significance": (0.05, "χ² significance level: No limit → 0.05"),
    "costs": ((("Outlook", 4.0),), "Costs: Outlook = 1 → Outlook = 4"),
    "cost_weight": (0.5, "Weight of cost, w: 1 → 0.5"),
    "splits": ("binary", "Categories: A branch for each value → Two groups of values"),
    "complexity": ("1se", "Complexity, cp: 0.01 → Within one standard error"),
    "min_split": (5, "Minimum rows to split: No limit → 5"),
    "max_leaves": (3, "Maximum leaves: 9 → 3"),
    "growth_order": ("depth", "Order of growth: Best split first → Depth first"),
    "choices": ((HandChoice((), "Wind"),), "Choices made by hand: none → 1 node"),
    "error_costs": ((("No", "Yes", 5.0),), "Costs of errors: none → “No” taken for “Yes” 5"),
    "cutoff": (("No", 0.3), "Cut-off: none → “No” from 30.0%"),
    "class_weight": ("balanced", "Class weights: Equal → Balanced"),
}


@pytest.mark.parametrize("option", [f.name for f in fields(Options) if f.name not in ("pruning", "random_state")])
def test_every_option_is_put_into_words(option):
    value, words = CHANGES[option]
    pinned = replace(sample_workspace("play_tennis"), prune=True).with_options(criterion="nunez", max_leaves=9)
    if option == "complexity":
        pinned = pinned.with_preset("cart")
    assert list(map(str, differences(study_of(pinned), study_of(pinned.with_options(**{option: value}))))) == [words]


def test_a_column_that_is_left_out_is_named():
    pinned = sample_workspace("play_tennis")
    (found,) = differences(study_of(pinned), study_of(pinned.with_use(["Wind"], False)))
    assert str(found) == "Attributes on one side only: Wind → none"


def test_equal_trees_with_unequal_accuracies_are_explained():
    why = "The two trees are the same. The trees learned in the folds are not, so their figures differ."
    app = visit("evaluate", sample="play_tennis", mode="compare")
    assert why in text(app)
    assert "so their figures differ" not in text(press(app, "evaluate-pin"))


def test_stability_notes_each_test_and_names_what_took_its_place():
    app = choose(visit("evaluate", sample="iris", mode="trust", max_depth="1"), "evaluate-resamples", 20)
    found = stability(state(app).study.model, 20).iloc[0]
    assert f"{found['share']:.0%} · {found['low']:g} to {found['high']:g}" in drawing(app)
    assert "Steady tests 1 of 1" in text(app)


@pytest.mark.parametrize("mode", ["folds", "learning", "importance", "trust"])
def test_a_busy_server_shows_the_same_from_another_process(mode, learned, monkeypatch):
    alone = text(visit("evaluate", sample="iris", mode=mode))
    cache._entries.clear()
    monkeypatch.setattr(LINE, "_busy_until", float("inf"))
    monkeypatch.setattr(work, "run", None)  # so that no piece can be done here
    with closing(work.WORKER):
        ready_worker(work.WORKER)
        assert text(visit("evaluate", sample="iris", mode=mode)) == alone


def test_winnowing_gives_the_tree_that_it_showed():
    app = visit("evaluate", sample="diabetes", prune="1", mode="importance")
    attributes, leaves, value = re.search(r"Winnowed (\d+) (\d+) (\S+)", text(app)).groups()
    study = state(press(app, "evaluate-winnow")).study
    assert len(study.model.schema.attributes) == int(attributes) < 8
    assert (study.model.tree.leaves, f"{study.measurements.headline.value:.1%}") == (int(leaves), value)


@pytest.mark.parametrize(
    "query",
    [
        {"sample": "cpu"},
        {"sample": "labor", "algorithm": "cart", "lang": "pt-BR"},
    ],
    ids=["a number", "groups and surrogates"],
)
def test_every_part_works_under_cart(query):
    app = visit("evaluate", **query)
    assert state(app).study.model.options.cart
    app.session_state["_evaluate-trials"] = 5
    app.session_state["_evaluate-resamples"] = 20
    for mode in ["costs"] * costs.applies(state(app).study) + [*MODES]:
        assert not re.search(r"\bnan\b", text(choose(app, "evaluate-mode", mode)), re.IGNORECASE)
    assert re.search(r"\d%", drawing(app))


def test_a_number_lists_its_largest_errors_first_and_has_no_costs():
    app = visit("evaluate", sample="cpu", mode="costs")
    listed = app.dataframe[0].value
    errors = (listed.iloc[:, 0] - listed["Predicted"]).abs().astype(float)
    assert errors.max() == errors.iloc[0]
    assert (errors**2).mean() ** 0.5 == pytest.approx(state(app).study.measurements.headline.value, rel=0.01)
    assert "Costs and cut-off" not in app.segmented_control(key="evaluate-mode").options


def test_after_a_refit_the_figures_are_the_earlier_trees_and_say_so():
    plain, refitted = (text(visit("evaluate", sample="iris", **query)) for query in ({}, {"refit": "1"}))
    assert re.search(r"Validation accuracy \S+", plain)[0] in refitted
    assert ["of the earlier tree" in words for words in (plain, refitted)] == [False, True]


def test_folds_repeat_a_kept_size_and_say_that_it_has_seen_the_rows():
    words = text(visit("evaluate", sample="iris", mode="folds", max_leaves="3"))
    assert "Cross-validated accuracy (optimistic)" in words
    assert "Mean nodes 5.0" in words
