import pytest

from dtviz.engine.kernels.compiler import Kernel


@pytest.fixture(autouse=True, scope="session")
def compiled_kernels():
    """Small tables would otherwise test only the plain Python that stands in while kernels compile."""
    Kernel.patience = 0
