import os
import sys

import pytest

from dtviz.engine.threads import each, watching


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
def test_only_the_apps_large_work_gives_way():
    usual = os.nice(0)
    with watching(lambda: None):
        assert each(os.nice, [0, 0], threads=2) == [min(usual + 10, 19)] * 2
    assert [*each(os.nice, [0, 0], threads=2), os.nice(0)] == [usual] * 3
