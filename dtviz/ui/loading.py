"""Loading the app, which its first visitor waits for."""

import gc
from functools import cache
from types import ModuleType


@cache
def _shell() -> ModuleType:
    """The libraries make millions of lasting objects, among which it is no use to seek garbage."""
    gc.disable()
    try:
        from dtviz.ui.frame import shell

        gc.freeze()
    finally:
        gc.enable()
    return shell


def run() -> None:
    _shell().run()
