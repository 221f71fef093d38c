"""From a click in Chromium to the finished page: python -m benchmarks.clicks"""

import sys
import tempfile
from collections.abc import Iterable
from statistics import median

from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.workloads import workload
from dtviz.engine.warm_up import compile_all
from tests.browser.driver import LAST_RUN, App, launch, server

# Timed in the page, from the press to the frame after the run's last element, so that Playwright's waits do not count.
STOPWATCH = f"""() => {{
    const before = {LAST_RUN};
    window.stopwatch = new Promise(done => addEventListener("pointerdown", ({{ timeStamp }}) => {{
        const look = () => {LAST_RUN} > before ? done(performance.now() - timeStamp) : requestAnimationFrame(look);
        look();
    }}, {{ once: true, capture: true }}));
}}"""
# Likewise, from asking for the page to the first frame with the tree in place, both charts drawn and no widget to come.
FIRST_VIEW = f"""(withTree) => new Promise(done => {{
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const inShadow = selector => all(".stBidiComponent *").some(host => host.shadowRoot?.querySelector(selector));
    const whole = () => {LAST_RUN} > 0 && all("[data-test-script-state=notRunning]").length
        && !all("[data-testid=stSkeleton]").some(one => one.checkVisibility())
        && all(".st-key-charts svg.marks").length == 2 && (!withTree || inShadow(".tree-view[data-ready=true]"));
    const look = () => whole() ? requestAnimationFrame(() => done(performance.now())) : setTimeout(look, 20);
    look();
}})"""
BARE = "benchmarks/bare_app.py"
THINKING = 600  # ms between clicks


def report(app: App, what: str, targets: Iterable[Locator]) -> None:
    seconds = []
    app.page.wait_for_timeout(3 * THINKING)
    for target in targets:
        app.page.wait_for_timeout(THINKING)
        app.page.evaluate(STOPWATCH)
        app.click(target)
        seconds.append(app.page.evaluate("window.stopwatch") / 1000)
    summarise(what, seconds)


def summarise(what: str, seconds: list[float]) -> None:
    print(f"{what:48} {len(seconds):6} {median(seconds):9.2f} {max(seconds):8.2f}", flush=True)


def nodes(app: App) -> list[Locator]:
    drawn = app.page.locator(".tree-view[data-ready=true] .node")
    return [drawn.nth(number) for number in (1, 2, 3, 4, 5, 0)]


def switches(app: App) -> list[Locator]:
    """Each gives a tree that has not been seen yet."""
    prune = app.keyed("prune").locator("label").first
    ratio = app.keyed("criterion").get_by_text("Gain ratio", exact=True)
    c45 = app.keyed("algorithm").get_by_text("C4.5", exact=True)
    return [prune, ratio, prune, c45, prune]


def first_view(browser: Browser, script: str) -> float:
    """Of a new server, with nothing compiled."""
    command = sys.executable, "-m", "streamlit", "run", script
    with tempfile.TemporaryDirectory() as empty, server(command, env={"NUMBA_CACHE_DIR": empty}) as (address, _):
        app = App(browser, address)
        app.page.goto(address, wait_until="commit")
        seconds: float = app.page.evaluate(FIRST_VIEW, script != BARE) / 1000
        app.wait(0)
        app.close()
    return seconds


def main() -> None:
    compile_all()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with server() as (address, _):
            print(f"{'':48} {'clicks':>6} {'median s':>9} {'worst s':>8}")
            app = App(browser, address)
            for sample in ("iris", "diabetes", "credit-g"):
                app.open(f"?sample={sample}")
                report(app, f"{sample}: a node", nodes(app))
                report(app, f"{sample}: a switch", switches(app))
            app.open("steps?sample=restaurant")
            report(app, "restaurant: a step", [app.page.get_by_role("button", name="Forward")] * 8)
            app.open().upload("mixed.csv", workload("mixed", 200_000).to_csv(index=False))
            report(app, "200,000 mixed rows: a switch", switches(app))
            app.close()
            app = App(browser, address)  # a new browser, which has not kept those settings
            app.open().upload("mixed.csv", workload("mixed", 300_000).to_csv(index=False))
            report(app, f"a tree of {app.figures()['Leaves']} leaves: a node", nodes(app))
            app.close()
        pairs = [(first_view(browser, "app.py"), first_view(browser, BARE)) for _ in range(7)]
        summarise("the first view of a new server", [ours for ours, _ in pairs])
        summarise("the same of a bare Streamlit app", [bare for _, bare in pairs])


if __name__ == "__main__":
    main()
