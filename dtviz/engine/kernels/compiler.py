"""Compiles kernels on demand, and runs small jobs as plain Python until then, so that nobody waits for a first view."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.extending import register_jitable

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

SMALL_JOB = 25_000  # cells: a second or two in plain Python
# numba's cache misses edits to a function called from another file, so a digest of them all goes into its key.
SOURCES = sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))).hexdigest()[:10]


def helper(function: F) -> F:
    """A function for kernels to call. Called from Python, it stays Python."""
    return cast(F, register_jitable(error_model="numpy")(function))


def tight(function: F) -> F:
    """A helper that makes no arrays, and so can skip reference counting."""
    return cast(F, register_jitable(_nrt=False, error_model="numpy")(function))


class Kernel(Generic[P, R]):
    """A way into compiled code. Its first argument is the job's size in cells, which the function does not see."""

    patience = 2.0 * SMALL_JOB  # cells that each kernel runs as Python before compiling is the better deal

    def __init__(self, function: Callable[P, R]) -> None:
        function.__qualname__ += f"_{SOURCES}"
        self.plain = function
        self.interpreted = 0
        # nogil and our own threads: parallel=True aborts the process when two users are in it at once.
        self.compiled = numba.njit(nogil=True, error_model="numpy")(function)
        with suppress(RuntimeError):  # raised if no folder is writable
            self.compiled.enable_caching()

    def __call__(self, cells: int, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if not self.compiled.overloads and cells <= SMALL_JOB and self.interpreted < Kernel.patience:
            self.interpreted += cells
            return self.plain(*args, **kwargs)
        return cast(R, self.compiled(*args, **kwargs))
