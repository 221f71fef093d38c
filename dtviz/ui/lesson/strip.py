"""Entering, walking and leaving the lesson."""

from dataclasses import replace
from html import escape

import streamlit as st

from dtviz.ui.lesson.entropy import entropy_panel
from dtviz.ui.lesson.stops import STOPS
from dtviz.ui.session import View, session
from dtviz.ui.study import Study
from dtviz.ui.widgets import bound
from dtviz.ui.words import t

HEIGHT = 92  # pixels
STEPPING_MODES = ("grow", "ask", "prune")  # where a clicker steps the page, and not the lesson


def go_to(name: str) -> None:
    state, stop = session(), STOPS[name]
    if state.view.lesson is None and state.study:
        state.outside = state.workspace, replace(state.view), state.page
    view = View(state.view.language, stop.picked, mode=stop.mode, lesson=name, present=state.view.present)
    state.visit(stop.workspace, view, stop.page)


def start() -> None:
    go_to(next(iter(STOPS)))


def leave() -> None:
    """Back to the table, settings and page from before the lesson."""
    state = session()
    workspace, view, page = state.outside or (state.workspace, replace(state.view, mode=None), state.page)
    state.visit(workspace, replace(view, language=state.view.language, present=state.view.present, lesson=None), page)
    state.outside = None


def move(by: int) -> None:
    names, here = list(STOPS), session().view.lesson
    if here and 0 <= names.index(here) + by < len(names):
        go_to(names[names.index(here) + by])


def strip(study: Study) -> int:
    """Shows the stop, if the lesson is on, and returns the height taken."""
    state, names = session(), list(STOPS)
    if (here := state.view.lesson) is None:
        return 0
    titles = {name: f"{number}. {t(STOPS[name].title)}" for number, name in enumerate(names, 1)}
    clicker = not (state.page == "steps" and (state.view.mode or "grow") in STEPPING_MODES)
    with st.container(key="lesson", horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(key="lesson-controls", width="content"):
            label = t("Stop of the lesson")
            options = {"format_func": titles.get, "label_visibility": "collapsed", "filter_mode": None}
            bound(st.selectbox, label, names, key="stop", shows=here, sets=go_to, **options)
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                for key, label, by, at_end, shortcut in (
                    ("lesson-back", t("Previous"), -1, here == names[0], "PageUp"),
                    ("lesson-next", t("Next stop"), 1, here == names[-1], "PageDown"),
                ):
                    look = {"type": "primary"} if by > 0 else {}
                    keys = shortcut if clicker else None
                    st.button(
                        label, key, on_click=move, args=(by,), disabled=at_end, shortcut=keys, width="stretch", **look
                    )  # type: ignore[arg-type]
                st.button(t("Leave"), "lesson-leave", on_click=leave, type="tertiary")
        st.html(f'<p class="lesson-text" role="status">{escape(t(STOPS[here].text))}</p>')
    if here == "entropy" and state.page == STOPS[here].page:
        entropy_panel(study)
    return HEIGHT
