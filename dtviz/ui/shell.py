"""The frame around every page: navigation, the sidebar, notices and the address."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dtviz.analysis import warm_up
from dtviz.i18n import msg
from dtviz.render import arithmetic
from dtviz.ui import address, notices
from dtviz.ui.samples import APP
from dtviz.ui.session import session
from dtviz.ui.sidebar import sidebar
from dtviz.ui.study import Study
from dtviz.ui.widgets import mark_run, working
from dtviz.ui.words import t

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
_STYLES = sorted((Path(__file__).parent / "styles").glob("*.css"))
_STYLE = "\n".join([*(path.read_text("utf-8") for path in _STYLES), arithmetic.STYLE])


def page_of(name: str) -> StreamlitPage:
    title, icon = PAGES[name]
    return st.Page(APP / "pages" / f"{name}.py", title=t(title), icon=f":material/{icon}:", default=name == "explore")


def _navigation() -> StreamlitPage:
    return st.navigation([page_of(name) for name in PAGES if (APP / "pages" / f"{name}.py").exists()], position="top")


def run() -> None:
    st.set_page_config(page_title="dtviz", page_icon=Path(__file__).parent / "icon.svg", layout="wide")
    warm_up.in_background()
    address.follow_link()
    page = _navigation()
    st.logo(Path(__file__).parent / "icon.svg", size="medium")
    st.html(f"<style>{_STYLE}</style>")
    # One container, so that what comes and goes here does not move the page's elements and remount them.
    above = st.container(key="above")
    with above, working(t("Growing the tree…")):
        study = session().settle()
    sidebar(study)
    with above:
        height = notices.refusal_notice() + notices.table_notices(study, reading_too=page.url_path != "data")
    st.session_state["_above"] = HEADER + height
    st.session_state["_shell"] = study
    page.run()
    finish()


def current_study() -> Study:
    """A page's first call."""
    if "_shell" not in st.session_state:
        # Until st.navigation has run once in the process, a link to a page runs that page's file alone.
        _navigation()
        st.rerun()
    return st.session_state.pop("_shell")


def rest_of_window(less: int, at_least: int = 320) -> str:
    """The window's height under the header and notices, `less` some pixels, as a CSS length."""
    return f"max({at_least}px, calc(100vh - {st.session_state['_above'] + less}px))"


def finish() -> None:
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
        body(*args, **kwargs)
        finish()

    return part
