"""A kernel's cache on disk is a convenience, and nothing that goes wrong with it may stop the work."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from numba.core.caching import FunctionCache

from dtviz.engine import halting
from dtviz.engine.kernels import compiler
from dtviz.engine.kernels.compiler import Kernel
from dtviz.engine.kernels.records import RANK_SHIFT, ROW_MASK
from dtviz.engine.presorting import _sort
from dtviz.watching import watching
from tests.paths import ROOT


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """As a new process would make it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Kernel, "all", [])

    def make():
        def doubled(x):
            return 2 * x

        doubled.__qualname__ = "doubled"  # as at the top of a module
        return Kernel(doubled)

    return make


@pytest.mark.parametrize("kept", [0, 0.5])
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_cache_file_that_is_cut_short_is_compiled_again(new_kernel, tmp_path, suffix, kept):
    assert new_kernel()(10**9, 1) == 2
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert new_kernel()(10**9, 2) == 4
    assert new_kernel()(10**9, 3) == 6
    assert new_kernel().ready


def test_a_cache_that_cannot_be_written_is_done_without(new_kernel, monkeypatch):
    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(FunctionCache, "_save_overload", disk_full)
    assert new_kernel()(10**9, 2) == 4


def test_a_cache_from_another_platform_does_not_count_as_ready(new_kernel, monkeypatch):
    new_kernel()(10**9, 1)
    assert new_kernel().ready
    monkeypatch.setattr(compiler, "DIGEST", "elsewhere")
    assert not new_kernel().ready


@pytest.mark.slow
def test_a_tree_is_learned_with_numba_turned_off():
    program = "import dtviz; print(dtviz.TreeClassifier().fit([[0], [1]], ['a', 'b']).predict([[1]])[0])"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == "b", done.stderr


def test_a_watcher_halts_a_long_call(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    def until_halted(halt):
        while not halt[0]:
            pass

    monkeypatch.setattr(halting, "CHECK_EVERY", 0.001)
    with pytest.raises(KeyboardInterrupt), watching(interrupt):
        halting.haltable(until_halted)


def test_a_call_that_nothing_can_halt_needs_no_thread_of_its_own():
    def threads():
        return threading.get_ident(), halting.haltable(lambda halt: threading.get_ident())

    with ThreadPoolExecutor(1) as pool:
        assert len(set(pool.submit(threads).result())) == 1
    assert len(set(threads())) == 2  # Ctrl-C reaches the main thread


@pytest.mark.parametrize("step", [1, 1e-15])
def test_the_quick_sort_of_columns_is_the_stable_one(step):
    values = np.random.default_rng(0).choice([*(1 + step * np.arange(9)), -1, -1 - step, 0.0, -0.0, np.nan], (4, 500))
    values[3] = np.arange(500)  # which comes out right at the first try, after columns that do not
    attributes, lists = np.array([0, 2, 3]), np.empty((3, 500), np.int64)
    _sort(values, attributes, np.arange(500), lists, lists.size)
    for column, keys in zip(values[attributes], lists, strict=True):
        assert (keys & ROW_MASK).tolist() == np.argsort(column, kind="stable").tolist()
        ranks = np.where(np.isnan(column), ROW_MASK, np.unique(column, return_inverse=True)[1])
        assert (keys >> RANK_SHIFT).tolist() == sorted(ranks)
