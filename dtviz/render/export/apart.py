"""Making a file in a process of its own, so that a server's other users do not wait for it.

The picture converter holds Python's lock for as long as it works, and writing a large workbook keeps taking it.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from queue import Empty, LifoQueue
from typing import ParamSpec, TypeVar

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from dtviz.memory import BUDGET
from dtviz.watching import check_in

P = ParamSpec("P")
T = TypeVar("T")

NICENESS = 5  # pages come first, yet on a busy core a file still gets a quarter of the time. Windows has no such thing
LINGER = 60  # seconds that a process waits for another file, since starting it takes longer than most files do
_PAUSE = 0.1  # seconds between two looks at whether the file is still wanted


class Helpers:
    """Places for so many processes. The one that was used last is lent first, so that few are ever started."""

    def __init__(self, places: int, linger: bool = True, niceness: int = NICENESS) -> None:
        self._linger = linger
        self._niceness = niceness
        self._free: LifoQueue[ProcessPoolExecutor | None] = LifoQueue()
        for _ in range(places):
            self._free.put(None)

    @contextmanager
    def lent(self) -> Iterator[ProcessPoolExecutor]:
        """The process is killed if its work fails or is given up."""
        process = self._next_free()
        kept = None
        try:
            process = _if_sound(process) or _new_process(self._niceness)
            yield process
            kept = process if self._linger else None
        finally:
            try:
                if process and not kept:
                    process.shutdown(kill_workers=True)
            finally:
                self._free.put(kept)

    def _next_free(self) -> ProcessPoolExecutor | None:
        while True:
            with suppress(Empty):
                return self._free.get(timeout=_PAUSE)
            check_in()


def _new_process(niceness: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, timeout=LINGER, initializer=getattr(os, "nice", None), initargs=(niceness,))


def _if_sound(process: ProcessPoolExecutor | None) -> ProcessPoolExecutor | None:
    """A system that is short of memory may have killed it while it waited."""
    with suppress(BrokenProcessPool):
        if process:
            process.submit(int).result()
        return process
    return None


# Charts have a place to themselves. Each is quick, but a process takes a second to get ready for its first.
if BUDGET.processes > 1:
    HELPERS, CHART_HELPERS = Helpers(BUDGET.processes - 1 - BUDGET.worker), Helpers(1, niceness=0)
else:  # a server that can afford only one needs its memory back
    HELPERS = CHART_HELPERS = Helpers(1, linger=False)
_process: ContextVar[Callable[[], ProcessPoolExecutor] | None] = ContextVar("process", default=None)


@contextmanager
def own_process(helpers: Helpers = HELPERS, on_handing_over: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Within this, all calls of `apart` go to one other process, which is borrowed at the first of them."""

    @cache
    def borrowed() -> ProcessPoolExecutor:
        on_handing_over()
        return ending.enter_context(helpers.lent())

    with ExitStack() as ending:
        ending.callback(_process.reset, _process.set(borrowed))
        yield


def apart(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls the function: in the other process within `own_process`, and otherwise here."""
    if (process := _process.get()) is None:
        return function(*args, **kwargs)
    call = process().submit(function, *args, **kwargs)
    while not wait([call], _PAUSE).done:
        check_in()
    result: T = call.result()
    return result
