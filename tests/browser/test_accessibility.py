"""Each page by axe-core's rules, and by the keyboard alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
MOST_STOPS = 120


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_breach_of_wcag(visitor, theme):
    app = visitor(color_scheme=theme)
    breaches = []
    for path in ("?sample=iris", "data?sample=iris", "steps", "evaluate?sample=iris", "use?sample=iris&mode=download"):
        app.open(path, labels=True).page.wait_for_function(
            "document.getAnimations().every(animation => animation.playState !== 'running')"
        )
        found = Axe().run(app.page, options=WCAG).response
        assert found["passes"]
        assert app.page.get_by_role("heading", level=1).count() == 1, path
        breaches += [(path, rule["id"], node["html"]) for rule in found["violations"] for node in rule["nodes"]]
    assert not breaches


def tab_to(app, control):
    for _ in range(MOST_STOPS):
        app.page.keyboard.press("Tab")
        if control.evaluate("element => element.matches(':focus-within')"):
            return
    pytest.fail(f"Tab never reaches {control}")


def link(app, title):
    return app.page.get_by_test_id("stTopNavLink").filter(has_text=title).filter(visible=True).first


def press(app, key):
    with app.rerun():
        app.page.keyboard.press(key)


def test_the_keyboard_alone_prunes_a_tree_picks_a_node_and_visits_every_page(app):
    app.open("?sample=diabetes").page.wait_for_selector(".tree-view[data-ready=true]")
    grown = int(app.figures()["Leaves"])
    tab_to(app, app.keyed("prune"))
    press(app, "Space")
    assert int(app.figures()["Leaves"]) < grown

    tab_to(app, app.page.get_by_role("tree"))
    app.page.keyboard.press("ArrowDown")
    press(app, "Enter")
    expect(app.page.locator("h2.path")).to_contain_text("plas")

    # Each search goes round the whole of the page before, so no part of it can trap the focus.
    for title, address in (("Use", "use"), ("Evaluate", "evaluate"), ("Step by step", "steps"), ("Data", "data")):
        tab_to(app, link(app, title))
        press(app, "Enter")
        assert f"/{address}?" in app.page.url
    tab_to(app, link(app, "Explore"))
