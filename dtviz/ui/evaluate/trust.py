"""Can the tree be trusted? Its stability over resamples, and what it gives up against ensembles."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtviz.ui.evaluate import stability
from dtviz.ui.evaluate.parts import choice
from dtviz.ui.state.study import Study
from dtviz.ui.state.words import t


def _yardsticks(study: Study, head: DeltaGenerator) -> None:
    from dtviz.ui.evaluate import yardsticks  # scikit-learn takes a second to load, which every user would wait for

    yardsticks.show(study, head)


VIEWS = {"stability": stability.show, "yardsticks": _yardsticks}


def show(study: Study) -> None:
    head = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with head:
        names = {"stability": t("Stability"), "yardsticks": t("Against a forest")}
        chosen = choice(t("What to check"), "evaluate-trust", names, "stability")
    # A place for each, or the last one's figures would stay while this one works.
    places = {name: st.container() if name == chosen else st.empty() for name in VIEWS}
    with places[chosen]:
        VIEWS[chosen](study, head)
