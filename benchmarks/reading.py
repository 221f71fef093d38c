"""Time and peak memory of `read_table` against `pandas.read_csv`: python -m benchmarks.reading [--large]"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.measuring import in_fresh_process, watched_memory
from benchmarks.workloads import KINDS, workload
from dtviz.tables import MAX_BYTES, read_table

ROWS = 200_000
READERS = {"read_csv": pd.read_csv, "read_table": read_table}


def measure(reader: str, path: Path, repeats: int) -> tuple[float, float]:
    """The best time in seconds, and the megabytes that the first reading adds to the process at its peak."""

    def once() -> float:
        start = time.perf_counter()
        READERS[reader](path)  # type: ignore[operator]
        return time.perf_counter() - start

    with watched_memory() as memory:
        first = once()
    return min([first, *(once() for _ in range(repeats - 1))]), memory.added


def compare(kind: str, rows: int, path: Path) -> str:
    workload(kind, rows).to_csv(path, index=False)
    start = f"{kind:8} {rows:>9,} {path.stat().st_size / 2**20:7.0f}"
    if path.stat().st_size > MAX_BYTES:
        return f"{start}  past the limit on a file's size"
    (peer, peer_memory), (own, own_memory) = (
        in_fresh_process(measure, name, path, 3 if rows == ROWS else 1) for name in READERS
    )
    return f"{start} {peer:11.2f} {own:13.2f} {own / peer:6.1f} {peer_memory:12.0f} {own_memory:14.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also read ten times as many rows")
    parser.add_argument("--kind", choices=KINDS, help="read only this table")
    arguments = parser.parse_args()
    print("table         rows file MB  read_csv s  read_table s  ratio  read_csv MB  read_table MB")
    with tempfile.TemporaryDirectory() as folder:
        for kind in [arguments.kind] if arguments.kind else KINDS:
            for rows in (ROWS, 10 * ROWS) if arguments.large else (ROWS,):
                print(compare(kind, rows, Path(folder, "table.csv")), flush=True)


if __name__ == "__main__":
    main()
