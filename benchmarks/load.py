"""A class on one server, which this starts on loopback.

python -m benchmarks.load [--downloads | --memory | --budget]
"""

import argparse
import random
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain, cycle
from typing import Any

import numpy as np
import psutil

from benchmarks.measuring import MB, Memory, watched_memory
from benchmarks.workloads import KINDS, workload
from dtviz.engine.warm_up import compile_all
from dtviz.memory import SETTING, Budget
from tests.browser.driver import server
from tests.wire import PATIENCE, User

LARGE = 200_000  # rows
BUDGET_MB = 1024
PAUSE = 2.0, 8.0  # seconds between one user's actions
# The page, the row of buttons and the button that lead to each.
PARTS = {
    "folds": ("evaluate", "evaluate-mode", "Cross-validation"),
    "stability": ("evaluate", "evaluate-mode", "Trust"),
    "map": ("explore", "canvas-switch", "Map"),
    "download": ("use", "use-part", "Download"),
}
ENDINGS = {"png": b"IEND\xaeB`\x82", "html": b"</html>", "svg": b"</svg>"}  # of a file that arrived whole
Times = dict[str, list[float]]


def _noted(click: Callable[..., Any]) -> Callable[..., Any]:
    def timed(user: "Student", *args: Any, **kwargs: Any) -> Any:
        start = time.perf_counter()
        answer = click(user, *args, **kwargs)
        user.waits.append(time.perf_counter() - start)
        return answer

    return timed


class Student(User):
    """Notes the wait after each click, of which an action has up to three."""

    go, set, click_tree, download = map(_noted, (User.go, User.set, User.click_tree, User.download))

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self.waits: list[float] = []


def table(owner: int, rows: int) -> bytes:
    """Its columns and classes bear the owner's number, so that a leak shows."""
    frame = workload(KINDS[owner % 3 - 2], rows, seed=owner).add_prefix(f"user{owner}_")
    frame[frame.columns[-1]] = [f"user{owner}_{label}" for label in frame.iloc[:, -1]]
    return frame.to_csv(index=False).encode()


def look_at(user: User, part: str) -> None:
    page, buttons, label = PARTS[part]
    if user.page != user.pages[page]:
        user.go(page)
    if any(control.key == buttons for control in user.controls("button_group")):  # not every table has a map
        user.set(buttons, string_array_value={"data": [label]})


def fetch(user: User, suffix: str) -> None:
    data = user.download(user.keyed(f"use-get-{suffix}"))
    assert data.rstrip().endswith(ENDINGS[suffix]), f"a {suffix} file of {len(data)} bytes is not whole"


def act(user: User, rng: random.Random, state: dict[str, bool]) -> str:
    """One thing that a student might do next."""
    action = rng.choice(["node"] * 4 + ["switch"] * 3 + ["page"] * 2 + list(PARTS))
    trees = [shown for shown in user.controls("bidi_component") if shown.proto.component_name == "dtviz_tree"]
    if action == "node" and trees:
        user.click_tree(trees[0], rng.choice)
    elif action == "switch":
        key = rng.choice(["prune", "criterion", "algorithm"])
        state[key] = on = not state.get(key)
        if key == "prune":
            user.set(key, bool_value=on)
        else:
            user.set(key, string_array_value={"data": [user.keyed(key).proto.options[on].content]})
    elif action in PARTS:
        look_at(user, action)
        if action == "download":
            fetch(user, rng.choice(list(ENDINGS)))
    else:
        user.go("explore" if action == "node" else rng.choice(list(user.pages)))
        return "page"
    return action


def student(address: str, owner: int, actions: int, times: Times) -> list[float]:
    """The wait after each click that follows the upload."""
    rng, state = random.Random(owner), dict[str, bool]()
    data = table(owner, rng.randint(200, 5000))

    def timed(job: Callable[[], str]) -> None:
        time.sleep(rng.uniform(*PAUSE))
        start = time.perf_counter()
        times[job()].append(time.perf_counter() - start)

    def upload() -> str:
        user.upload(f"user{owner}_.csv", data)
        return "upload"

    user = Student(address)
    timed(upload)
    user.waits.clear()
    for _ in range(actions):
        timed(lambda: act(user, rng, state))
    user.close()
    seen = {int(number) for message in user.heard for number in re.findall(rb"user(\d+)_", message)}
    assert seen == {owner}, f"user {owner} saw the tables of {seen}"
    return user.waits


def analyst(address: str, done: threading.Event) -> list[float]:
    """Fits a large table again and again, with no pause."""
    user, seconds = User(address), list[float]()
    user.upload("large.csv", table(3000, LARGE))
    user.set("more", bool_value=True)
    while not done.is_set():
        start = time.perf_counter()
        user.set("seed", double_value=len(seconds) + 1)
        seconds.append(time.perf_counter() - start)
    user.close()
    return seconds


def a_class(address: str, users: int, actions: int, large: bool) -> None:
    times: Times = defaultdict(list)
    done = threading.Event()
    with ThreadPoolExecutor(users + 1) as pool:
        fits = pool.submit(analyst, address, done) if large else None
        try:
            waits = list(pool.map(lambda owner: student(address, owner + users * large, actions, times), range(users)))
        finally:
            done.set()
    print(f"\n{users} users" + f", and one who keeps fitting {LARGE:,} rows" * large + ": no error and no leak")
    rows = {**times, "all": [one for action in times.values() for one in action]}
    rows["each click"] = [*times["upload"], *chain(*waits)]
    report(rows | ({"large fit": fits.result()} if fits else {}))


def report(times: Times) -> None:
    print(f"{'action':10} {'count':>6} {'median s':>9} {'95% s':>7}")
    for action, seconds in times.items():
        print(f"{action:10} {len(seconds):6} {np.median(seconds):9.2f} {np.percentile(seconds, 95):7.2f}", flush=True)


def downloads_among_clicks(address: str, users: int, downloads: int) -> None:
    """One user downloads pictures and reports, while the others click twice a second in all."""
    owner = User(address)
    owner.upload("table.csv", table(1, 3000))
    look_at(owner, "download")
    others = [User(address, query="sample=iris") for _ in range(users - 1)]
    rng = random.Random(0)
    times: Times = defaultdict(list)

    def fetch_all() -> None:
        for _, suffix in zip(range(downloads), cycle(["png", "html"])):
            start = time.perf_counter()
            fetch(owner, suffix)
            times[suffix].append(time.perf_counter() - start)

    with ThreadPoolExecutor(1) as pool:
        fetching = pool.submit(fetch_all)
        for user in cycle(others):
            if wait([fetching], 0.5).done:
                break
            start = time.perf_counter()
            user.click_tree(user.keyed("tree"), rng.choice)
            times["node"].append(time.perf_counter() - start)
            start = time.perf_counter()
            user.http.get(f"{address}/_stcore/health", timeout=PATIENCE).raise_for_status()
            times["health"].append(time.perf_counter() - start)
        fetching.result()
    print(f"{downloads} of {downloads} downloads arrived whole, of a tree with {owner.figures()['Leaves']} leaves")
    report(times)


def within_budget(address: str, memory: Memory) -> None:
    """Tables at the limit that the budget gives, with a change of seed and a download for each."""
    budget = Budget.of(BUDGET_MB)
    user = User(address)
    print(f"With {SETTING}={BUDGET_MB}, the first page takes {memory.peak:.0f} MB.")
    for seed, kind in enumerate(KINDS, 1):
        frame = workload(kind, budget.cells // 21)
        fitting = min(1, 0.99 * budget.file_bytes / len(frame.to_csv(index=False)))
        frame = frame.head(int(fitting * len(frame)))
        user.upload(f"{kind}.csv", frame.to_csv(index=False).encode())
        assert f"{kind}.csv</h1>" in user.html(), "the table was refused"
        user.set("more", bool_value=True)
        user.set("seed", double_value=seed)
        look_at(user, "download")
        fetch(user, "png")
        user.go("explore")
        user.heard.clear()
        print(f"{kind:8} {len(frame):9,} rows: at most {memory.peak:.0f} MB so far, with its other processes")


def repeated_uploads(address: str, process: psutil.Process, uploads: int) -> None:
    print("uploads of 50,000 rows   server MB")
    for number, user in zip(range(1, uploads + 1), cycle([User(address) for _ in range(3)])):
        user.upload("table.csv", table(number, 50_000))
        user.heard.clear()
        if number % 15 == 0:
            print(f"{number:22} {process.memory_info().rss / MB:11.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=30)
    parser.add_argument("--actions", type=int, default=15, help="of each user, after the upload")
    parser.add_argument("--memory", action="store_true", help="instead, watch memory under repeated uploads")
    parser.add_argument("--downloads", type=int, nargs="?", const=100, help="instead, download while others click")
    parser.add_argument("--budget", action="store_true", help="instead, watch memory under a budget of 1 GB")
    arguments = parser.parse_args()
    compile_all()
    with server(env={SETTING: str(BUDGET_MB)} if arguments.budget else None) as (address, process):
        if arguments.budget:
            with watched_memory(children=True) as memory:
                within_budget(address, memory)
            return
        if arguments.downloads:
            downloads_among_clicks(address, arguments.users, arguments.downloads)
            return
        if arguments.memory:
            repeated_uploads(address, psutil.Process(process.pid), 120)
            return
        for large in (False, True):
            a_class(address, arguments.users, arguments.actions, large)
        print(f"\nThe server holds {psutil.Process(process.pid).memory_info().rss / MB:.0f} MB.")


if __name__ == "__main__":
    main()
