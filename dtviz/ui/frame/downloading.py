"""Download buttons whose files are made on a click, stop with their tab, and are still there when it fetches them."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dtviz import tables
from dtviz.render.export.apart import CHART_HELPERS, HELPERS, apart, own_process
from dtviz.ui.frame.held_files import hold
from dtviz.ui.state.session import session
from dtviz.ui.state.turns import LINE, length_of_turn
from dtviz.watching import watching

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BROWSER_WAITS = 180  # seconds for a file, as Streamlit sets it
SMALL_WORKBOOK = 100_000  # cells, which take less time than starting a process does
Write = Callable[[], str | bytes]


class NotWanted(Exception):
    """The tab is closed, or has given up waiting."""


def download_button(label: str, write: Write | str | bytes, file_name: str, mime: str, **more: Any) -> None:
    """As Streamlit's. `write` runs on another thread and without the session, so it must hold all that it needs."""
    context = get_script_run_ctx()
    if callable(write) and context:
        write = partial(_made, write, context.session_id, length_of_turn(session()), file_name, mime)
    st.download_button(label, write, file_name, mime, on_click="ignore", **more)


def workbook(table: pd.DataFrame) -> bytes:
    return apart(tables.to_xlsx, table) if table.size > SMALL_WORKBOOK else tables.to_xlsx(table)


def _made(write: Write, tab: str, seconds: float, file_name: str, mime: str) -> bytes:
    helpers = CHART_HELPERS if mime == "text/html" else HELPERS
    try:
        with (
            watching(partial(_check_wanted, tab, time.monotonic())),
            LINE.turn(write, seconds) as turn,
            own_process(helpers, on_handing_over=turn.end),
        ):
            content = write()
    except NotWanted:
        return b""
    data = content.encode() if isinstance(content, str) else content
    hold(runtime.get_instance().media_file_mgr, data, file_name, mime)
    return data


def _check_wanted(tab: str, clicked: float) -> None:
    if not runtime.get_instance().is_active_session(tab) or time.monotonic() - clicked > BROWSER_WAITS:
        raise NotWanted
