"""Letting the caller watch long work, and interrupt it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[], None]) -> Iterator[None]:
    """Call `watcher` on this thread between pieces of work. It interrupts the work by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def check_in() -> None:
    if watcher := _watcher.get():
        watcher()


def watched() -> bool:
    return _watcher.get() is not None


def present_watcher() -> Callable[[], None]:
    """For a new watcher that has to ask the one that it replaces."""
    return _watcher.get() or (lambda: None)
