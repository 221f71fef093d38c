import re

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.workloads import workload
from dtviz.ui.frame.shell import PAGES
from tests.browser import driver
from tests.paths import SAMPLES
from tests.walk import check_nothing_lost, walk
from tests.wire import User


@pytest.fixture(scope="module")
def large():
    return workload("mixed", 60_000).to_csv(index=False).encode()


def test_a_random_walk_finds_no_traceback_and_loses_no_work(address):
    used = set().union(*(walk(address, seed, steps=70) for seed in range(3)))
    assert used >= {*PAGES, "tree", "upload", "sample", "target"}


@pytest.mark.parametrize(
    ("after", "only_looked"),
    [({}, False), ({"a": {"workspace": {"prune": True}}}, False), ({"a": {"workspace": {}, "earlier": []}}, True)],
)
def test_the_walk_notices_lost_work(after, only_looked):
    old = {"source": {"digest": "a", "name": "mine.csv"}}
    if only_looked:
        after["a"]["earlier"] = [old]
        check_nothing_lost({"a": {"workspace": old}}, after, only_looked=False)
    with pytest.raises(AssertionError):
        check_nothing_lost({"a": {"workspace": old}}, after, only_looked)


def test_a_change_in_mid_fit_gives_the_page_of_the_last_settings(address, large):
    hasty, patient = User(address), User(address)
    hasty.upload("large.csv", large)
    hasty.set("criterion", wait=False, string_array_value={"data": ["Gain ratio"]})
    hasty.wait_for_start()
    hasty.set("prune", bool_value=True)
    patient.upload("large.csv", large)
    patient.set("prune", bool_value=True)
    by_gain = patient.figures()
    patient.set("criterion", string_array_value={"data": ["Gain ratio"]})
    assert hasty.figures() == patient.figures() != by_gain
    assert hasty.query == patient.query


def test_the_table_and_settings_outlive_a_lost_connection(address, large):
    user = User(address)
    user.upload("large.csv", large)
    user.set("algorithm", wait=False, string_array_value={"data": ["C4.5"]})
    user.wait_for_start()
    user.close()
    user.connect()
    user.ask()
    user.wait()
    assert "large.csv" in user.html()
    assert "algorithm=c45" in user.query


def test_users_do_not_see_each_others_tables(address):
    first, second = User(address), User(address)
    first.upload("table.csv", b"secret,y\na,p\nb,q\na,p\n")
    second.upload("table.csv", b"public,y\na,p\nb,q\na,p\n")
    for page in PAGES:
        second.go(page)
    by_link = User(address, query=first.query)
    assert [b"secret" in b"".join(user.heard) for user in (first, second, by_link)] == [True, False, False]


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux counts the bytes that a process writes to files")
def test_an_upload_is_not_written_to_disk(address, large):
    with driver.server(env={"PYTHONDONTWRITEBYTECODE": "1"}) as (own, process):
        user, counters = User(own), psutil.Process(process.pid).io_counters
        before = counters().write_chars
        user.upload("large.csv", large)
        assert "large.csv" in user.html()
        assert counters().write_chars - before < len(large) / 100


def test_a_server_with_nothing_compiled_shows_the_same_first_view(address, tmp_path):
    with driver.server(env={"NUMBA_CACHE_DIR": str(tmp_path)}) as (cold, _):
        assert User(cold).figures() == User(address).figures()


def test_another_table_forgets_the_picked_node(app):
    app.open("?sample=play_tennis&node=0").upload("iris.csv", next(SAMPLES.glob("iris.*")).read_bytes())
    expect(app.page.locator("h2.path")).to_have_text("At the root")


def test_a_link_keeps_its_settings_when_the_controls_load_late(app):
    held = []
    app.page.route(re.compile(r"/(Selectbox|ButtonGroup|Checkbox)\..*\.js"), lambda route: held.append(route))
    app.open("?sample=iris&algorithm=c45", loaded=False)
    figures, nodes = app.figures(), app.page.locator(".tree-view[data-ready=true] .node")
    app.go("Evaluate", loaded=False)
    app.go("Explore", loaded=False)
    assert held
    for route in held:
        route.continue_()
    expect(app.keyed("sample").locator("input")).to_have_value("Iris")
    app.click(nodes.nth(1))
    assert app.figures() == figures


@pytest.mark.parametrize("page", ["", "data"])
def test_a_grid_offers_no_export_that_would_run_formulas(app, page):
    app.open(page).page.get_by_test_id("stDataFrame").hover()
    expect(app.page.get_by_role("button", name="Search")).to_be_visible()
    expect(app.page.get_by_role("button", name="CSV")).to_have_count(0)


def test_users_text_is_shown_as_typed_on_every_page(app):
    def marked(word):
        return f"<u>{word}</u> ~~{word}~~ ${word}$ :smile: [{word}](#{word}) :red[{word}]"

    rows = [
        f"{marked('ZZ' + 'abc'[n % 3])},{n % 7},{marked('ZZ' + 'de'[n % 2])},{marked('ZZ' + 'pq'[n % 3 * n % 2])}"
        for n in range(24)
    ]
    app.open().upload("~~ZZ~~.csv", "\n".join([",".join(marked(f"ZZ{n}") for n in range(4)), *rows]))
    for title, _ in PAGES.values():
        app.go(str(title))
        parts = app.page.get_by_test_id("stMain").get_by_test_id("stButtonGroup").first.locator("button")
        for number in range(1 if str(title) == "Explore" else parts.count()):
            if number:
                app.click(parts.nth(number))
            formatted = app.page.locator("u, del, .katex, a[href*=ZZ], .stMarkdownColoredText")
            expect(formatted.filter(has_text="ZZ"), f"{title}, part {number}").to_have_count(0)
            expect(app.page.locator("body")).not_to_contain_text("😄")
            if "mode=exercises" not in app.page.url:  # an exercise has a table of its own
                expect(app.page.get_by_test_id("stMain")).to_contain_text("~~ZZ")
