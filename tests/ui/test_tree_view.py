import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from dtviz.engine.tree import ROOT, Place
from dtviz.ui import tree_view as module
from tests.render.trees import sample


class Browser:
    """Stands where the component does: it keeps what it is sent, and sends requests back."""

    def __init__(self):
        self.schema, self.tree = sample("diabetes")
        self.session_state = {}

    def __call__(self, *, key, data, **callbacks):
        self.data, self.callbacks = data, callbacks

    def show(self, identity="one", **arguments):
        module.tree_view(self.schema, self.tree, key="tree", identity=identity, **arguments)
        return dict(re.findall(r'data-place="([^"]+)" data-kind="(\w+)"', self.data["svg"]))

    def ask(self, event, **request):
        self.session_state["tree"] = {event: {"identity": "one", "room": [640, 484], "number": 1, **request}}
        self.callbacks[f"on_{event}_change"]()


@pytest.fixture
def browser(monkeypatch):
    browser = Browser()
    monkeypatch.setattr(module, "_component", browser)
    monkeypatch.setattr(module, "st", SimpleNamespace(session_state=browser.session_state))
    return browser


def two_trees():
    import streamlit as st

    from dtviz.ui.tree_view import tree_view
    from tests.render.trees import sample

    for name in ("play_tennis", "restaurante"):
        st.fragment(tree_view)(*sample(name), key=name, identity=name)


def test_two_trees_show_in_fragments_of_each_new_runtime():
    for _ in range(2):
        app = AppTest.from_function(two_trees, default_timeout=120).run()
        sent = [json.loads(component.proto.json) for component in app.get("bidi_component")]
        assert not app.exception
        assert [data["svg"].count("data-place") for data in sent] == [8, 12]


def test_a_click_reaches_the_caller_and_draws_nothing_anew(browser):
    picks = []
    browser.show(on_pick=picks.append)
    svg = browser.data["svg"]
    browser.ask("pick", place=[2], room=[700, 500])
    browser.show(on_pick=picks.append, picked=picks[-1])
    assert picks == [Place(2)] and browser.data["picked"] == "2"
    assert browser.data["svg"] is svg


def test_a_click_on_a_tree_since_replaced_is_dropped(browser):
    picks = []
    browser.show("two", on_pick=picks.append)
    browser.ask("pick", place=[2])
    assert picks == []


def test_folds_are_kept_for_each_tree_until_reset(browser):
    opening = browser.show()
    browser.ask("fold", action="fold", node=ROOT)
    assert browser.show("two") == opening
    assert browser.show() == {"0": "folded"}
    browser.ask("fold", action="reset")
    assert browser.show() == opening
    browser.ask("fold", action="more")
    assert browser.show().keys() > opening.keys()


def test_the_folds_of_old_trees_are_forgotten(browser):
    opening = browser.show()
    browser.ask("fold", action="fold", node=ROOT)
    for number in range(module.TREES_KEPT):
        browser.show(str(number))
    assert browser.show() == opening


def test_the_measured_room_replaces_the_guess(browser):
    guessed = browser.show()
    browser.ask("fold", action="measure", room=[1200, 800])
    assert len(browser.show()) > len(guessed)


def test_large_type_opens_with_fewer_nodes(browser):
    assert len(browser.show(large=True)) < len(browser.show())


@pytest.mark.parametrize("argument", ["picked", "marked", "lit"])
def test_what_the_caller_points_at_is_unfolded_but_can_be_folded_away(browser, argument):
    deepest = Place(len(browser.tree) - 1)
    arguments = {argument: {"picked": deepest, "marked": [deepest], "lit": {deepest: 1.0}}[argument]}
    assert str(deepest.node) not in browser.show()
    assert str(deepest.node) in browser.show(**arguments)
    assert browser.data["inView"] == [str(deepest.node)]
    browser.ask("fold", action="fold", node=ROOT)
    assert browser.show(**arguments) == {"0": "folded"}


def test_a_growing_tree_shows_each_split_and_never_hides_what_it_has_drawn(browser):
    tree, grown, before = browser.tree, np.zeros(len(browser.tree), bool), {}
    for place in [place for place in tree.walk() if tree.inner[place.node]][:30]:
        assert browser.show(picked=place, grown=grown)[str(place.node)] == "pending"
        grown[place.node] = True
        now = browser.show(picked=place, grown=grown)
        assert now.keys() >= before.keys() | set(map(str, tree.children(place.node)))
        before = now
