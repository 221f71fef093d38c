"""Small pieces that every page uses."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import pyarrow as pa
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

from dtviz.analysis.evaluate.measurement import Measurement
from dtviz.render.charts.common import Chart
from dtviz.render.palette import SCREEN
from dtviz.ui.frame import stale_values
from dtviz.ui.state.cache import cached
from dtviz.ui.state.session import session
from dtviz.ui.state.words import language, t
from dtviz.watching import watching

Figure = tuple[str, str, str]  # name, value, explanation
disable_debug_mode()  # in which Altair checks each part of a chart against its schema, on every run


def bound(
    widget: Callable[..., Any], label: str, *args: Any, key: str, shows: Any, sets: Callable[[Any], None], **more: Any
) -> None:
    """A widget that always `shows` our own state, so that links, undo and refusals move it too."""
    if key not in st.session_state:
        st.session_state[key] = shows
    elif st.session_state[key] != shows:
        stale_values.note_replaced(key, st.session_state[key])
        st.session_state[key] = shows
    if shows is not None and (word := more.get("format_func")) and not isinstance(shows, list):
        # The browser holds a choice by its wording, and would send back one that no option has any more.
        if (worded := st.session_state.get(f"_worded:{key}", word(shows))) != word(shows):
            stale_values.note_replaced(key, worded)
            st.session_state[key] = shows
        st.session_state[f"_worded:{key}"] = word(shows)

    st.session_state[last := f"_shown:{key}"] = shows

    def changed() -> None:
        # A browser that is behind still sends the value of a widget that has gone, which looks like a change.
        if (value := st.session_state[key]) != st.session_state[last] and not stale_values.is_stale(key, value):
            st.session_state[last] = value
            sets(value)

    start = _starting_at(shows, widget.__name__, args[0] if args else more.get("options"))
    widget(label, *args, key=key, on_change=changed, **start | more)


def _starting_at(value: Any, widget: str, options: Any) -> dict[str, Any]:
    """A value is sent only in the run that sets it. A widget whose script loads after that starts at its default."""
    if widget in ("selectbox", "radio"):
        return {"index": list(options).index(value)} if value in list(options) else {}
    if widget in ("segmented_control", "pills", "multiselect", "pagination"):
        return {"default": value}
    return {"value": value}


def segments(label: str, titles: Mapping[Any, str], **more: Any) -> None:
    """A `bound` row of buttons, of which one is always on. Only a screen reader gets the label."""
    looks: dict[str, Any] = {"format_func": titles.get, "required": True, "label_visibility": "collapsed"}
    bound(st.segmented_control, label, list(titles), **looks | more)


@contextmanager
def working(label: str) -> Iterator[None]:
    """A spinner over long work, which a changed setting interrupts."""
    # Streamlit ends a superseded run when it next touches the session's state.
    with st.spinner(label, show_time=True), watching(lambda: st.session_state.get("session")):
        yield


def text_size() -> int:
    """For charts, in pixels."""
    return 16 if session().view.present else 12


def show_chart(
    key: str,
    draw: Callable[..., Chart],
    *arguments: Any,
    height: Any = "stretch",
    on_pick: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """Show `draw(*arguments, language, palette, text size)`, which is cached. Its selection is named "pick"."""
    text, datasets = _chart_parts(draw, *arguments, language(), SCREEN, text_size())
    # A new widget after each pick, or the same mark could not be picked again.
    picks = st.session_state.get(f"_picks:{key}", 0)
    widget = f"{key}-{picks}"

    def picked() -> None:
        if on_pick and (points := st.session_state[widget]["selection"].get("pick")):
            st.session_state[f"_picks:{key}"] = picks + 1
            on_pick(points[0])

    with st.container(key=key, height=height, border=False):
        chart = json.loads(text) | {"datasets": datasets}
        st.vega_lite_chart(
            chart, width="stretch", height="stretch", key=widget, on_select=picked if on_pick else "ignore"
        )


@cached
def _chart_parts(draw: Callable[..., Chart], *arguments: Any) -> tuple[str, dict[str, pa.Table]]:
    """Its specification, and its data in the form in which Streamlit sends it."""
    chart = draw(*arguments).to_dict(validate=False)
    datasets = {name: pa.Table.from_pylist(list(rows)) for name, rows in chart.pop("datasets", {}).items()}
    return json.dumps(chart), datasets


def figures(items: Sequence[Figure], name: str = "figures") -> None:
    """A row of headline numbers."""
    cells = "".join(
        f'<div title="{escape(note)}"><dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>'
        for label, value, note in items
    )
    st.html(f'<dl class="figures" data-name="{name}">{cells}</dl>', width="content")


def measurement_figure(measurement: Measurement) -> Figure:
    return t(measurement.name), measurement.text(language()), t(measurement.explanation)


def heading(text: str, detail: str = "") -> None:
    """A small heading; both parts are plain text."""
    whole = escape(f"{text}\n{detail}".strip())  # on hover, since a long one is cut short
    st.html(f'<div class="heading" title="{whole}"><h2>{escape(text)}</h2> <span>{escape(detail)}</span></div>')


def mark_run() -> None:
    """Ends the page and each fragment. Browser tests and benchmarks wait for its number to change."""
    st.session_state["_runs"] = st.session_state.get("_runs", 0) + 1
    st.html(f'<i data-run="{st.session_state["_runs"]}"></i>')
