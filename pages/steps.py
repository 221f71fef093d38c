"""Growing, comparing and pruning a step at a time, building by hand, and checking a student's figures."""

from html import escape

import streamlit as st

from dtviz.i18n import msg
from dtviz.ui.frame import shell, summary
from dtviz.ui.frame.widgets import segments
from dtviz.ui.state.session import session
from dtviz.ui.state.study import Study
from dtviz.ui.state.words import md
from dtviz.ui.steps import check, exercises, grow, hand, many, occam, pair, prune, stage

# The keys appear in links, so they never change. So does "ask", which is Grow with its switch on.
PARTS = {
    "grow": (msg("Grow"), grow.part),
    "pair": (msg("Two candidates"), pair.part),
    "prune": (msg("Prune"), prune.part),
    "hand": (msg("By hand"), hand.part),
    "check": (msg("Check my work"), check.part),
    "occam": (msg("Occam"), occam.part),
    "many": (msg("Many trees"), many.part),
    "exercises": (msg("Exercises"), exercises.part),
}


@shell.fragment
def page(study: Study) -> None:
    view = session().view
    # Only a tree of classes can fit its rows exactly, which Occam's search asks.
    parts = {slug: part for slug, part in PARTS.items() if slug != "occam" or not study.model.tree.numeric}
    if view.mode not in (*parts, "ask"):
        view.mode = "grow"
    mode = "grow" if view.mode == "ask" else str(view.mode)
    names = {slug: md(name) for slug, (name, _) in parts.items()}

    with st.container(key="steps-large" if view.present else "steps"):
        st.container(key="steps-title").html(f'<h1 aria-label="{escape(summary.table_name(study))}"></h1>')
        toolbar = st.container(key="steps-toolbar", horizontal=True, vertical_alignment="center", wrap=False)
        with toolbar:
            segments(
                md("What to do"),
                names,
                key="steps-mode",
                shows=mode,
                sets=stage.open_part,
            )
        PARTS[mode][1](study, toolbar)


page(shell.current_study())
