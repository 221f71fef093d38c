"""Loading the app, and tuning Python to serve it."""

import gc
import sys
from functools import cache
from types import ModuleType

# A page gives up Python's lock at each element that it sends, and then waits this long for a thread that computes.
SWITCH_INTERVAL = 0.001  # seconds; Python's own is five times that
# A page makes tens of thousands of short-lived objects. Python would look through them for garbage after every 700.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


@cache
def _shell() -> ModuleType:
    """The libraries make millions of lasting objects, among which it is no use to seek garbage."""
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
