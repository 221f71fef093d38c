"""Pages, clicks and downloads take turns when many are asked for at once.

Python runs one thread at a time, so thirty pages drawn together all finish last. In turn, half are done by half-time,
and none of it is spent in switching between them.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from dtviz.memory import MB
from dtviz.ui.state.session import Session

# Seconds after which the next starts beside this one, so that heavy work holds nobody up.
LONG_TURN = 1.5
SHORT_TURN = 0.2  # for a large table, whose time goes in kernels that leave Python free
BUSY_FOR = 30  # seconds after someone had to wait
NICENESS = 10  # of the work on a large table on a busy server
LARGE_FILE = 2 * MB
LARGE_TABLE = 250_000  # cells


@dataclass
class Turn:
    user: int
    begun: threading.Event = field(default_factory=threading.Event)
    done: threading.Event = field(default_factory=threading.Event)
    ends: float = 0

    def end(self) -> None:
        """Let the next one start."""
        self.done.set()


class Line:
    def __init__(self) -> None:
        self._last: Turn | None = None
        self._busy_until = 0.0
        self._lock = threading.Lock()
        self._held: ContextVar[Turn | None] = ContextVar("turn", default=None)

    @contextmanager
    def turn(self, user: object, seconds: float) -> Iterator[Turn]:
        """After those who came earlier. A user's new page replaces their old one, so it does not wait for that."""
        if whole := self._held.get():  # this is a part of a page that has its turn
            yield whole
            return
        mine = Turn(id(user))
        with self._lock:
            before, self._last = self._last, mine
        if before:
            before.begun.wait()
            if before.user != mine.user and not before.done.is_set():
                self._busy_until = time.monotonic() + BUSY_FOR
                before.done.wait(before.ends - time.monotonic())
        mine.ends = time.monotonic() + seconds
        mine.begun.set()
        token = self._held.set(mine)
        try:
            yield mine
        finally:
            mine.end()
            self._held.reset(token)

    @property
    def busy(self) -> bool:
        return time.monotonic() < self._busy_until

    def give_way(self) -> None:
        """Ends this thread's turn, when another process has taken over its work."""
        if mine := self._held.get():
            mine.end()


def has_large_table(state: Session) -> bool:
    """A table that has yet to be read is judged by its file."""
    cells = state.study.table.size if state.study else 0
    return cells > LARGE_TABLE or len(state.workspace.source.data) > LARGE_FILE


def length_of_turn(state: Session) -> float:
    return SHORT_TURN if has_large_table(state) else LONG_TURN


def step_back() -> None:
    """Lowers the priority of this thread and of those that it starts. Only on Linux has a thread one of its own."""
    if sys.platform == "linux":
        os.nice(max(0, NICENESS - os.nice(0)))


LINE = Line()
