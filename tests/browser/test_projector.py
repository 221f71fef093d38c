"""At 1280×720 and in Portuguese, nothing that matters is cut off or too small."""

import pytest
from playwright.sync_api import expect

from tests.browser.legibility import lasting_faults


@pytest.fixture
def projector(visitor):
    app = visitor(width=1280, height=720, locale="pt-BR", reduced_motion="reduce")
    return lambda path: app.open(f"{path}&present=1")


def inside(inner, outer):
    one, other = inner.bounding_box(), outer.bounding_box()
    return all(
        other[start] - 1 <= one[start] and one[start] + one[side] <= other[start] + other[side] + 1
        for start, side in (("x", "width"), ("y", "height"))
    )


def test_occams_larger_tree_can_be_read_under_the_lesson(projector):
    tree = projector("steps?lesson=occam").keyed("greedy-tree")
    expect(tree.locator(".node")).to_have_count(12)
    assert lasting_faults(tree.page, 16) == []
    expect(tree.locator(".stage")).to_be_in_viewport(ratio=1)


def test_the_winners_tick_fits_beside_long_names(projector):
    chart = projector("?lesson=missing").keyed("gains").locator("svg.marks")
    assert inside(chart.locator("text", has_text="✓"), chart)


def test_the_size_curves_ticks_end_within_its_leaves_and_its_box(projector):
    chart = projector("?lesson=pruning").keyed("curve").locator("svg.marks")
    last = chart.locator("[aria-label^=X-axis] .role-axis-label text").last
    expect(last).to_have_text("60")  # the whole tree has 69 leaves
    assert inside(last, chart)


def test_the_learning_curves_table_and_the_row_counts_are_whole(projector):
    page = projector("evaluate?mode=learning").page
    expect(page.locator("[data-name=sizes] tr").last).to_be_in_viewport(ratio=1)
    assert page.locator("div.title p").evaluate("p => p.scrollWidth <= p.clientWidth && p.clientHeight < 30")


def test_a_lit_path_is_seen_from_root_to_leaf(projector):
    tree = projector("use?mode=predict").keyed("use-row-tree")
    expect(tree.locator("[data-ready=true] [data-lit]")).to_have_count(6)
    assert all(inside(card, tree.locator(".stage")) for card in tree.locator("[data-lit] .card").all())


def test_the_editor_keeps_off_the_line_below_it(projector):
    grid = projector("data?sample=play_tennis").keyed("data-grid")
    expect(grid.locator(".dvn-scroller")).to_be_visible()
    assert inside(grid.locator(".dvn-scroller"), grid)


def test_so_does_an_editor_that_is_made_after_the_large_type_is_in_place(projector):
    app = projector("?sample=play_tennis")
    app.go("Dados")
    grid = app.keyed("data-grid")
    expect(grid.locator(".dvn-scroller")).to_be_visible()
    assert inside(grid.locator(".dvn-scroller"), grid)


def test_a_long_credit_leaves_the_editors_pager_in_the_window(visitor):
    app = visitor(width=1280, height=720, locale="pt-BR").open("data")
    expect(app.page.locator(".data-credit")).to_contain_text("Sigillito")
    expect(app.keyed("data-footer")).to_be_in_viewport(ratio=1)
