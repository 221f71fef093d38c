"""The memory that dtviz may use, and the shares of it from which the cache and the limits on tables follow."""

import os
from dataclasses import dataclass

SETTING = "DTVIZ_MEMORY_MB"  # an environment variable
MB = 2**20
LEAST_MB = 1000
IDLE_MB = 450  # what the server holds before anyone opens a table
FIRST_PROCESS_MB = 250  # set aside for a process that makes a download
PROCESS_MB = 450  # the most that each further one may need
BYTES_PER_CELL = 130  # at the peak of reading a table and learning from it
BYTES_PER_BYTE = 20  # likewise, for each byte of the file


@dataclass(frozen=True)
class Budget:
    """The defaults hold when no budget is set, and no budget raises them."""

    cache_bytes: int = 1_000_000_000
    file_bytes: int = 200 * MB
    cells: int = 100_000_000
    rows: int = 2_000_000
    processes: int = 4  # beside the server's own

    @property
    def worker(self) -> bool:
        """Whether one of the processes can be spared for folds and trials."""
        return self.processes > 2

    @classmethod
    def of(cls, megabytes: int) -> "Budget":
        """A quarter of what is not set aside goes to the cache, and the rest to the work in hand."""
        spare = (megabytes - IDLE_MB - FIRST_PROCESS_MB) * MB
        cache = min(spare // 4, cls.cache_bytes)
        work = spare - cache
        cells = min(_rounded(work // BYTES_PER_CELL), cls.cells)
        return cls(
            cache_bytes=cache,
            file_bytes=min(work // BYTES_PER_BYTE // MB * MB, cls.file_bytes),
            cells=cells,
            rows=min(cells // 4, cls.rows),
            processes=min(1 + work // (2 * PROCESS_MB * MB), cls.processes),
        )


def _rounded(cells: int) -> int:
    return cells // 100_000 * 100_000


def budget_from(setting: str) -> Budget:
    if not setting.strip():
        return Budget()
    if not setting.strip().isdecimal() or int(setting) < LEAST_MB:
        raise ValueError(f"{SETTING} must be a whole number of megabytes, at least {LEAST_MB}, not {setting!r}")
    return Budget.of(int(setting))


BUDGET = budget_from(os.environ.get(SETTING, ""))
