"""The data behind a split, on screen. A threshold can be dragged in the browser, and then put to use."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from dtviz.analysis.explain.scores import NodeScores
from dtviz.engine.splits import Threshold
from dtviz.i18n import Language
from dtviz.render.panels.split import GAINS, ROWS, SplitPicture, split_picture
from dtviz.render.panels.values import values_table
from dtviz.ui.state.cache import cached, key_of
from dtviz.ui.state.words import language, t
from dtviz.ui.tree.node_style import interest_in

KEY = "split"
_HERE = Path(__file__).parent
SCRIPT = (_HERE / "split.js").read_text("utf-8")
STYLE = (_HERE / "split.css").read_text("utf-8")
_component = st.components.v2.component("dtviz_split", js=SCRIPT, css=STYLE)
_values = cached(values_table)


def split_view(node: NodeScores, attribute: int, on_use: Callable[[float], None] | None = None) -> None:
    """Of the node's own test, or of another attribute's best. `on_use` gets a threshold that the user settles on."""
    test = node.tree.test(node.place.node) if attribute == node.chosen else node.test(attribute)
    if isinstance(test, Threshold) and node.threshold(attribute):
        _threshold_view(node, test, on_use)
    elif test and not isinstance(test, Threshold) and node.has_values(attribute):
        st.html(_values(node, test, interest_in(node.model.schema, node.tree), language()))


@cached
def _picture(node: NodeScores, test: Threshold, t: Language) -> tuple[SplitPicture, str]:
    """With its stops apart, as JSON. Streamlit would encode these hundreds of records several times in each run."""
    picture = split_picture(node, test, t)
    return replace(picture, stops=[]), json.dumps(picture.stops, separators=(",", ":"))


def _threshold_view(node: NodeScores, test: Threshold, on_use: Callable[[float], None] | None) -> None:
    picture, stops = _picture(node, test, language())
    identity = str(hash(key_of((node, test, language()))))

    def used() -> None:
        request = st.session_state.get(KEY, {}).get("use")
        if on_use and request and request["identity"] == identity:  # else it is of a picture that has gone
            on_use(float(request["value"]))

    # Variances are in the target's unit squared, and may be of any size.
    in_digits = {"maximumSignificantDigits": 5}
    in_decimals = {"minimumFractionDigits": 4, "maximumFractionDigits": 4}
    data = {
        "identity": identity,
        "svg": picture.svg,
        "stops": stops,
        "start": picture.start,
        "colours": picture.colours,
        "area": {"left": ROWS.left, "right": ROWS.right, "top": ROWS.top, "bottom": GAINS.bottom},
        "signs": test.signs,
        "symbol": node.symbol,
        "usable": on_use is not None,
        "inUse": test.attribute == node.chosen,
        "locale": language().code,
        "scoreFormat": in_digits if node.model.schema.target.numeric else in_decimals,
        "words": {
            "slider": t("Threshold for {name}", name=node.model.schema.names[test.attribute]),
            "gain": t(node.fall_label),
            "use": t("Split at {value}", value="{}"),
            "rows": t("Rows: {parts}", parts="{}"),
            "mean": t("mean {value}", value="{}"),
        },
    }
    _component(key=KEY, data=data, on_use_change=used)
    st.caption(f"{t('Drag the line, or move it with the arrow keys.')} {picture.note}")
