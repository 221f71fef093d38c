"""The frame around every page: navigation, the sidebar, notices and the address."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage

from dtviz.analysis.evaluate.worker import WORKER
from dtviz.engine import warm_up
from dtviz.i18n import msg
from dtviz.ui.frame import address, keeper, look, my_work, notices, stale_values
from dtviz.ui.frame.imported_notice import tree_notices
from dtviz.ui.frame.sidebar import sidebar
from dtviz.ui.frame.widgets import mark_run, working
from dtviz.ui.lesson.strip import strip
from dtviz.ui.state.samples import APP
from dtviz.ui.state.session import PAGES_WITHOUT_ROWS, session
from dtviz.ui.state.study import Study
from dtviz.ui.state.turns import LINE, has_large_table, length_of_turn, step_back
from dtviz.ui.state.words import t

P = ParamSpec("P")

# The names are the pages' addresses, so they never change.
PAGES = {
    "explore": (msg("Explore"), "account_tree"),
    "data": (msg("Data"), "table"),
    "steps": (msg("Step by step"), "footprint"),
    "evaluate": (msg("Evaluate"), "fact_check"),
    "use": (msg("Use"), "output"),
}
HEADER = 64  # pixels above a page
# Streamlit's server would pass any upload over 1 MB through a temporary file. Its own limit on size still holds.
MultiPartParser.spool_max_size = 2**62


def page_of(name: str) -> StreamlitPage:
    title, icon = PAGES[name]
    script, first = APP / "pages" / f"{name}.py", name == "explore"
    return st.Page(script, title=t(title), icon=f":material/{icon}:", url_path="" if first else name, default=first)


def _navigation() -> StreamlitPage:
    # The first page lives at /, and this lets /explore lead there too.
    alias = st.Page(APP / "pages" / "explore.py", url_path="explore", visibility="hidden")
    pages = [page_of(name) for name in PAGES]
    return st.navigation([*pages, alias], position="top")


def run() -> None:
    st.set_page_config(page_title="dtviz", page_icon=look.ICON, layout="wide")
    warm_up.in_background()
    if LINE.busy:
        WORKER.start()
    address.follow_link()
    state, page = session(), _navigation()
    if elsewhere := state.arrive(page.url_path or "explore") or (page.url_path == "explore" and "explore"):
        st.switch_page(page_of(elsewhere))
    look.apply()
    # Their places are fixed, so that what comes and goes in them does not move the page's elements and remount them.
    header = st.container(key="header")
    above = st.container(key="above")
    if keeper.waiting():
        with header:
            keeper.keep()
        st.caption(t("Bringing back your work…"))
        st.button(t("Go on without it"), "not-waiting", on_click=keeper.give_up, type="tertiary")
        return
    with _part("page"):
        _frame(header, above)
        if state.saved_model is None or state.page in PAGES_WITHOUT_ROWS:
            page.run()


def _frame(header: DeltaGenerator, above: DeltaGenerator) -> None:
    state = session()
    first_start = t("Growing the tree… On the first start, a large table waits up to a minute for the fast code.")
    with above, working(first_start if warm_up.under_way() else t("Growing the tree…")):
        study = state.settle()
    with header:
        keeper.keep()
        my_work.tools()
    sidebar(study)
    with above:
        height = notices.refusal_notice() + my_work.keeping_notices() + strip(study)
        height += notices.model_notice(state.saved_model) if state.saved_model else tree_notices(study)
    st.session_state["_above"] = HEADER + height
    st.session_state["_shell"] = study


def current_study() -> Study:
    """A page's first call."""
    if "_shell" not in st.session_state:
        # Until st.navigation has run once in the process, a link to a page runs that page's file alone.
        _navigation()
        st.rerun()
    return st.session_state.pop("_shell")


def rest_of_window(less: int, at_least: int = 320) -> str:
    """The window's height under the header and notices, `less` some pixels of the usual type, as a CSS length."""
    return f"max({at_least}px, calc(100vh - {(st.session_state['_above'] + less) / look.BASE_FONT:.2f}rem))"


@contextmanager
def _part(name: str) -> Iterator[None]:
    with LINE.turn(session(), length_of_turn(session())):
        if LINE.busy and has_large_table(session()):
            step_back()
        with stale_values.part(name):
            yield
            address.write_link()
        mark_run()


def fragment(body: Callable[P, None]) -> Callable[P, None]:
    """Part of a page that reruns alone. It may change the view; a change of workspace reruns the whole page."""

    @st.fragment
    @wraps(body)
    def part(*args: P.args, **kwargs: P.kwargs) -> None:
        state = session()
        if state.study is None or state.workspace is not state.study.workspace:
            st.rerun()
        name = f"{body.__module__}.{body.__name__}"
        with _part(name):
            body(*args, **kwargs)
            keeper.keep_from_part(name)

    return part
