"""Making a file in a process of its own, so that a server's other users do not wait for it.

The picture converter holds Python's lock for as long as it works, and writing a large workbook keeps taking it.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import ParamSpec, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from dtviz.memory import BUDGET
from dtviz.watching import check_in

P = ParamSpec("P")
T = TypeVar("T")

NICENESS = 5  # pages come first, yet on a busy core a file still gets a quarter of the time. Windows has no such thing
_PAUSE = 0.1  # seconds between two looks at whether the file is still wanted
_places = threading.Semaphore(BUDGET.processes)


class _Helper:
    """A process that starts when it is first needed, and is killed when `ending` closes."""

    def __init__(self, ending: ExitStack) -> None:
        self._ending = ending

    @cached_property
    def process(self) -> ProcessPoolExecutor:
        while not _places.acquire(timeout=_PAUSE):
            check_in()
        self._ending.callback(_places.release)
        process = ProcessPoolExecutor(max_workers=1, initializer=getattr(os, "nice", None), initargs=(NICENESS,))
        self._ending.callback(process.shutdown, kill_workers=True)
        return process


_helper: ContextVar[_Helper | None] = ContextVar("helper", default=None)


@contextmanager
def own_process() -> Iterator[None]:
    """Within this, all calls of `apart` go to one other process."""
    with ExitStack() as ending:
        ending.callback(_helper.reset, _helper.set(_Helper(ending)))
        yield


def apart(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls the function: in the other process within `own_process`, and otherwise here."""
    if (helper := _helper.get()) is None:
        return function(*args, **kwargs)
    call = helper.process.submit(function, *args, **kwargs)
    while not wait([call], _PAUSE).done:
        check_in()
    result: T = call.result()
    return result
