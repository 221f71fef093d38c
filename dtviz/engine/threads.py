"""Spreading work over threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from dtviz.watching import check_in

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

WORTH_THREADS = 100_000  # cells


def thread_count(n_jobs: int | None, cells: int) -> int:
    """None is every core; negative numbers count back from it, as in scikit-learn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if cells < WORTH_THREADS:
        return 1
    return cores if n_jobs is None else max(1, n_jobs if n_jobs > 0 else cores + 1 + n_jobs)


def column_batches(columns: int, rows: int) -> list[slice]:
    """Short columns go together. NumPy gives up Python's lock in each call, and on a busy server must wait for it."""
    together = max(1, WORTH_THREADS // max(rows, 1))
    return [slice(first, first + together) for first in range(0, columns, together)]


class _ThisThread(Executor):
    def submit(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> Future[R]:
        done: Future[R] = Future()
        done.set_result(function(*args, **kwargs))
        return done


def pool_of(threads: int) -> Executor:
    """One thread is the caller's own. On a busy server, handing work over and back takes longer than a small job."""
    return ThreadPoolExecutor(threads) if threads > 1 else _ThisThread()


def each(function: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """`function` of every item, in order."""
    threads = min(threads, len(items))
    pool = pool_of(threads)
    try:
        results = []
        for result in (pool.map if threads > 1 else map)(function, items):
            results.append(result)
            check_in()
        return results
    finally:
        pool.shutdown(cancel_futures=True)
