"""Loading the app, and tuning Python to serve it."""

import gc
import sys
from functools import cache
from types import ModuleType

import streamlit as st

# A thread gives up Python's lock for each element that it sends and each call of NumPy or a kernel. It then waits this
# long for a thread that draws a page, and a large fit does that thousands of times.
# Python's own is 0.005 seconds. With much less than this, the switching itself takes a tenth of the server's time.
SWITCH_INTERVAL = 0.001
# A page makes tens of thousands of short-lived objects. Python would look through them for garbage after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


@cache
def _shell() -> ModuleType:
    """The libraries make millions of lasting objects, among which it is no use to seek garbage."""
    # At its first element Streamlit looks up the file of every loaded module, so that comes while they are few.
    st.html("<style></style>")
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.disable()
    try:
        from dtviz.ui.frame import shell

        gc.freeze()
    finally:
        gc.enable()
    return shell


def run() -> None:
    _shell().run()
