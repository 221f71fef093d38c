"""Starts the app on loopback and drives it as a user would. Benchmarks use it too."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

from tests.paths import ROOT

PATIENCE = 90_000  # ms; a busy machine is slow, not wrong
LAST_RUN = "Math.max(0, ...[...document.querySelectorAll('i[data-run]')].map(mark => +mark.dataset.run))"


def launch(playwright):
    """The system's Chromium if there is one, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


@contextmanager
def server(command=(sys.executable, "-m", "streamlit", "run", "app.py"), cwd=ROOT, env=None, port=None):
    """Yields the address and the process. To restart a server, give the `port` that it had."""
    if port is None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen([*command, *flags], cwd=cwd, env=os.environ | (env or {}), stdout=subprocess.DEVNULL)
    try:
        address, direct = f"http://localhost:{port}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(900):
            assert process.poll() is None, "the server stopped"
            try:
                direct.open(f"{address}/_stcore/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.1)
        yield address, process
    finally:
        with suppress(psutil.NoSuchProcess):
            for started in (*psutil.Process(process.pid).children(), process):  # it may be compiling
                started.kill()
        process.wait()


class App:
    """Each action waits for the run that it causes, and fails if the page shows a traceback."""

    def __init__(self, browser, address, width=1440, height=900, beside=None, **context):
        """In a browser of its own, or as a new tab `beside` another App."""
        self.address = address
        size = {"width": width, "height": height}
        self.page = (beside.page.context if beside else browser.new_context(viewport=size, **context)).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        expect.set_options(timeout=PATIENCE / 3)

    def open(self, path="", loaded=True, labels=False):
        """Samples show their files' own names, unless their usual `labels` are asked for."""
        names = "" if labels else "&labels=0" if "?" in path else "?labels=0"
        self.page.goto(f"{self.address}/{path}{names}")
        self.wait(0)
        if loaded:
            self._settle()
        return self

    def _settle(self):
        """On a new page. Each kind of widget has a script of its own, which comes later."""
        expect(self.page.get_by_test_id("stSkeleton").filter(visible=True)).to_have_count(0)
        # A tree may ask for one more run to fit its room, which the next action would take for its own.
        expect(self.page.locator(".tree-view[data-ready=false]")).to_have_count(0)

    def reload(self):
        """Until the tab's work is back."""
        self.page.reload()
        self.page.wait_for_selector("html[data-kept]", state="attached")
        self.wait(0)
        self._settle()

    def wait(self, after):
        self.page.wait_for_function(f"{LAST_RUN} > {after} || document.querySelector('.stException')")
        self.page.wait_for_selector("[data-test-script-state=notRunning]")
        assert not (shown := self.page.locator(".stException").all_inner_texts()), shown

    @contextmanager
    def rerun(self):
        before = self.page.evaluate(LAST_RUN)
        yield
        self.wait(before)

    def keyed(self, key):
        return self.page.locator(f".st-key-{key}")

    def click(self, locator, **options):
        with self.rerun():
            locator.click(**options)

    def press(self, label):
        """Not the header's Undo or Redo, which `keyed` finds."""
        outside_header = self.page.locator(":not(.st-key-header *)")
        self.click(self.page.get_by_role("button", name=label).and_(outside_header).filter(visible=True).first)

    def go(self, title, loaded=True):
        self.click(self.page.get_by_test_id("stTopNavLink").filter(has_text=title).filter(visible=True).first)
        if loaded:
            self._settle()

    def upload(self, name, data, key="upload"):
        data = data.encode() if isinstance(data, str) else data
        with self.rerun():
            self.keyed(key).locator("input[type=file]").set_input_files(
                {"name": name, "mimeType": "text/csv", "buffer": data}
            )

    def select(self, key, option):
        box = self.keyed(key).locator("input")
        box.click()
        box.fill(option)
        self.click(self.page.get_by_role("option", name=option, exact=True))

    def choose(self, key, label):
        """In a segmented control."""
        self.click(self.keyed(key).locator("button").get_by_text(label, exact=True))

    def toggle(self, key):
        self.click(self.keyed(key).locator("label").first)

    def figures(self, name="figures"):
        row = self.page.locator(f".figures[data-name={name}]").first
        return dict(zip(row.locator("dt").all_inner_texts(), row.locator("dd").all_inner_texts(), strict=True))

    def close(self):
        self.page.context.close()
