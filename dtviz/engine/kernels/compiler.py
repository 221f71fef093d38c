"""Compiles kernels on demand, and runs small jobs as plain Python until then, so that nobody waits for a first view."""

import gc
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from threading import Event, Lock
from types import FunctionType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import llvmlite.binding as llvm
import numba

from dtviz.engine.kernels.linking import KernelCompiler, link_into_kernels

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

SMALL_JOB = 25_000  # cells: a second or two in plain Python
_FILES = [*sorted(Path(__file__).parent.glob("*.py")), Path(__file__).parents[1] / "measures.py"]
_PLATFORM = sys.version, numba.__version__, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
# Part of each cache file's name. numba misses edits to a function called from another file, and a file that was
# compiled elsewhere must not pass for one that is ready.
DIGEST = sha256(b"".join(path.read_bytes() for path in _FILES) + repr(_PLATFORM).encode()).hexdigest()[:10]
_CACHE_FAULTS = (OSError, EOFError, ValueError, UnpicklingError)
_impatient: ContextVar[Collection[object]] = ContextVar("impatient", default=())
_compiling = Lock()


def helper(function: F) -> F:
    """A function for kernels to call. Called from Python, it stays Python."""
    link_into_kernels(function, counts_references=True)
    return function


def tight(function: F) -> F:
    """A helper that makes no arrays, and so can skip reference counting. It must not return one, even in a tuple."""
    link_into_kernels(function, counts_references=False)
    return function


def inlined(function: F) -> F:
    """A tight helper that is called so often, with so many arrays, that the call itself would be the cost."""
    link_into_kernels(function, counts_references=False, inline=True)
    return function


@contextmanager
def compiled_only(kernels: Collection[object]) -> Iterator[None]:
    """Within this, and on this thread, these kernels are compiled for even the smallest job."""
    token = _impatient.set(kernels)
    try:
        yield
    finally:
        _impatient.reset(token)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Compiling makes millions of objects, and looking for garbage among them would take a tenth of its time."""
    with _compiling:
        usual = gc.get_threshold()
        gc.set_threshold(50_000)
        try:
            yield
        finally:
            gc.set_threshold(*usual)


class Kernel(Generic[P, R]):
    """A way into compiled code. Its first argument is the job's size in cells, which the function does not see."""

    patience = 2.0 * SMALL_JOB  # cells that each kernel runs as Python before compiling is the better deal
    all: ClassVar[list["Kernel[Any, Any]"]] = []
    awaited: ClassVar[Event | None] = None  # set when another process has filled the cache
    wanted: ClassVar[Event] = Event()  # set when a job waits for that

    def __init__(self, function: Callable[P, R]) -> None:
        function.__qualname__ += f"_{DIGEST}"
        self.plain = function
        self.interpreted = 0
        self.compiled = self._dispatcher()
        self.keep_on_disk()
        self.on_disk = self._cached()
        Kernel.all.append(self)

    def variant(self, name: str) -> "Kernel[P, R]":
        """The same function for other types of argument, which is compiled only when it is needed."""
        copy = FunctionType(self.plain.__code__, self.plain.__globals__)
        copy.__qualname__ = name
        return Kernel(copy)

    def keep_on_disk(self) -> None:
        with suppress(RuntimeError):  # raised if no folder is writable
            if not numba.config.DISABLE_JIT:
                self.compiled.enable_caching()

    @property
    def folder(self) -> str | None:
        return None if numba.config.DISABLE_JIT else self.compiled.stats.cache_path

    @property
    def ready(self) -> bool:
        """Whether it can run without a wait."""
        return bool(numba.config.DISABLE_JIT or self.on_disk or self.compiled.overloads)

    def __call__(self, cells: int, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if cells <= SMALL_JOB and self.interpreted < Kernel.patience and not (self.ready or self in _impatient.get()):
            self.interpreted += cells
            return self.plain(*args, **kwargs)
        while Kernel.awaited and not (self.ready or Kernel.awaited.is_set()):
            Kernel.wanted.set()
            Kernel.awaited.wait(0.2)
            self.on_disk = self._cached()
        try:
            return cast(R, self._run(*args))
        except _CACHE_FAULTS:
            if not self.folder:
                raise
            self._drop_cache()
            return cast(R, self._run(*args))

    def _run(self, *args: Any) -> Any:
        if not (numba.config.DISABLE_JIT or self.compiled.overloads):
            with _seldom_collecting():
                self.compiled.compile(tuple(map(numba.typeof, args)))
        return self.compiled(*args)

    def _dispatcher(self) -> Any:
        # nogil and our own threads: parallel=True aborts the process when two users are in it at once.
        return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=KernelCompiler)(
            self.plain
        )

    def _files(self, suffix: str) -> list[Path]:
        return list(Path(self.folder).glob(f"*.{self.plain.__qualname__}*{suffix}")) if self.folder else []

    def _cached(self) -> bool:
        return bool(self._files(".nbc") and self._files(".nbi"))

    def _drop_cache(self) -> None:
        """A damaged file is deleted, for the next process to write anew. This one does without."""
        for path in self._files(".nb[ic]"):
            with suppress(OSError):
                path.unlink()
        self.on_disk = False
        if not self.compiled.overloads:  # else it was compiled, and only the writing failed
            self.compiled = self._dispatcher()
