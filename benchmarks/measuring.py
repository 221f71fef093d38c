"""Time and peak memory, each job in a process of its own."""

import multiprocessing
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

T = TypeVar("T")
MB = 2**20


@dataclass
class Memory:
    """Megabytes held by this process and its children."""

    before: float
    peak: float

    @property
    def added(self) -> float:
        return self.peak - self.before


@contextmanager
def watched_memory(children: bool = False) -> Iterator[Memory]:
    """With `children`, it is their memory that is watched."""
    process, done = psutil.Process(), threading.Event()

    def held() -> float:
        return sum(one.memory_info().rss for one in (process.children(recursive=True) if children else [process])) / MB

    def watch() -> None:
        while not done.wait(0.1 if children else 0.02):
            with suppress(psutil.NoSuchProcess):
                memory.peak = max(memory.peak, held())

    memory = Memory(held(), held())
    threading.Thread(target=watch).start()
    try:
        yield memory
    finally:
        done.set()


def in_fresh_process(job: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()
