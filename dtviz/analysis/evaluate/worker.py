"""A second process for the folds and trials of small tables, which on a busy server would hold up every page.

Much of their time is Python's, and Python runs one thread at a time.
"""

import threading
import time
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from dtviz.analysis.evaluate.trials import Piece, Problem
from dtviz.engine import warm_up
from dtviz.memory import BUDGET
from dtviz.watching import check_in

LINGER = 600  # seconds that the process waits for more work
SLICE = 0.5  # seconds of one user's pieces, after which it is another's turn
GLANCE = 0.1  # seconds between chances to interrupt


class Worker:
    def __init__(self) -> None:
        self._process: ProcessPoolExecutor | None = None
        self._started = Future[None]()
        self._leaves = 0.0  # when it will have ended for want of work
        self._lock = threading.Lock()

    def start(self) -> None:
        """If it is not running, and memory allows. This does not wait for it."""
        if not BUDGET.worker or warm_up.under_way():  # or it would compile the kernels a second time
            return
        with self._lock:
            if time.monotonic() >= self._leaves:
                self.close()
                self._process = ProcessPoolExecutor(1, timeout=LINGER)
                self._started = self._process.submit(warm_up.compile_all)
                self._leaves = time.monotonic() + LINGER

    @property
    def ready(self) -> bool:
        return self._started.done() and time.monotonic() < self._leaves

    def close(self) -> None:
        if self._process:
            self._process.shutdown(wait=False)
        self._process, self._leaves = None, 0.0

    def run(self, problem: Problem, pieces: list[Piece]) -> Generator[tuple[Piece, object]]:
        """As `trials.run`, but it ends early if anything fails. The caller does the rest, and so meets any error."""
        while pieces and (done := self._some_of(problem, pieces)):
            yield from zip(pieces, done, strict=False)
            pieces = pieces[len(done) :]

    def _some_of(self, problem: Problem, pieces: list[Piece]) -> list[object]:
        try:
            with self._lock:
                if not (self._process and self.ready):
                    return []
                call = self._process.submit(_slice, problem, pieces)
                self._leaves = time.monotonic() + LINGER
            while not wait([call], GLANCE).done:
                check_in()
            if isinstance(call.exception(), BrokenProcessPool | None):
                return call.result()
        except BrokenProcessPool:  # a system that is short of memory has killed it
            self._leaves = 0.0
        return []


def _slice(problem: Problem, pieces: list[Piece]) -> list[object]:
    alone, ends = replace(problem, n_jobs=1), time.monotonic() + SLICE

    def in_time() -> list[object]:
        return [piece.task(alone, *piece.arguments) for piece in pieces if time.monotonic() < ends]

    # On the main thread, each pruning would start a thread in order to listen for Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(in_time).result()


WORKER = Worker()
