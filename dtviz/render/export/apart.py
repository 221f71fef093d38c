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

    def __init__(self, places: int) -> None:
        self._linger = places > 1  # a server that can afford only one needs its memory back
        self._free: LifoQueue[ProcessPoolExecutor | None] = LifoQueue()
        for _ in range(places):
            self._free.put(None)

    @contextmanager
    def lent(self) -> Iterator[ProcessPoolExecutor]:
        """The process is killed if its work fails or is given up."""
        process = _if_sound(self._next_free()) or ProcessPoolExecutor(
            max_workers=1, timeout=LINGER, initializer=getattr(os, "nice", None), initargs=(NICENESS,)
        )
        kept = None
        try:
            yield process
            kept = process if self._linger else None
        finally:
            if kept is None:
                process.shutdown(kill_workers=True)
            self._free.put(kept)

    def _next_free(self) -> ProcessPoolExecutor | None:
        while True:
            with suppress(Empty):
                return self._free.get(timeout=_PAUSE)
            check_in()


def _if_sound(process: ProcessPoolExecutor | None) -> ProcessPoolExecutor | None:
    """A system that is short of memory may have killed it while it waited."""
    with suppress(BrokenProcessPool):
        if process:
            process.submit(int).result()
        return process
    return None


HELPERS = Helpers(BUDGET.processes)
_process: ContextVar[Callable[[], ProcessPoolExecutor] | None] = ContextVar("process", default=None)


@contextmanager
def own_process(helpers: Helpers = HELPERS) -> Iterator[None]:
    """Within this, all calls of `apart` go to one other process, which is borrowed at the first of them."""
    with ExitStack() as ending:
        ending.callback(_process.reset, _process.set(cache(lambda: ending.enter_context(helpers.lent()))))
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
