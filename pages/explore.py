"""The main job on one screen: the tree, the gains at a node, and accuracy against size."""

import streamlit as st

from dtviz.ui import explore, node_panel, shell, summary
from dtviz.ui.session import session
from dtviz.ui.study import Study

HEAD = 104  # pixels that the title, the status line and the margin below the tree take


@shell.fragment
def page(study: Study) -> None:
    shown, accuracies = explore.tree_to_show(study)
    place = explore.picked_place(shown)
    node = shown.scores(place)

    with st.container(horizontal=True, vertical_alignment="center", gap="medium", wrap=False):
        summary.title(study)
        summary.tree_figures(shown.tree, accuracies)
        explore.downloads(study, shown)
    with st.container():
        if session().view.splits is None:
            summary.status_line(study)
        else:
            explore.part_grown_line(shown)

    height = shell.rest_of_window(HEAD, at_least=470)
    left, right = st.columns([1.6, 1])
    with left:
        explore.tree(shown, place, height)
    with right, st.container(key="charts"):
        st.html(f"<style>.st-key-charts {{ flex: none; height: {height}; }}</style>")
        with st.container(key="gains-box"):
            explore.gains(node, shown.identity)
        with st.container(key="curve-box"):
            explore.size_curve(study)

    node_panel.details(study, node, shown.identity)


page(shell.current_study())
