import sys

import pytest

from dtviz.engine.kernels.compiler import Kernel


@pytest.fixture(autouse=True, scope="session")
def compiled_kernels():
    """Small tables would otherwise test only the plain Python that stands in while kernels compile."""
    Kernel.patience = 0


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves app.py as __main__, which any process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
