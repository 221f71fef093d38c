"""Lets a watcher, or Ctrl-C, interrupt a kernel that runs for long in one call."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

import numpy as np

from dtviz.engine import Array
from dtviz.watching import check_in, watched

R = TypeVar("R")
CHECK_EVERY = 0.1  # seconds


def haltable(work: Callable[[Array], R]) -> R:
    """`work` gets an array of one flag, and must soon return once that is set."""
    halt = np.zeros(1, bool)
    if not watched() and threading.current_thread() is not threading.main_thread():  # which alone hears Ctrl-C
        return work(halt)
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(copy_context().run, work, halt)
        try:
            while not wait([future], CHECK_EVERY).done:
                check_in()
        finally:
            halt[0] = True
    return future.result()
