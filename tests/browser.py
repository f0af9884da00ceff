"""Real JupyterLab, started by the product's own command, in real Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

ADDRESS = re.compile(r"http://127\.0\.0\.1:(\d+)/\S*\?token=(\w+)\s")
PATIENCE_MS = 90_000
PICTURE = ".vrw-plot .main-svg, .vrw-board"
TOOLS = "Table, tools and sharing"
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Routing requests through Playwright would also block them, but it turns off the HTTP cache.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
# anywidget logs an error if its code takes two seconds to load, as it may on a busy machine. It is
# given longer, except where a test sets `window.hurry`.
PATIENT_ANYWIDGET = f"""{{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(ms === 2000 && !window.hurry ? {PATIENCE_MS} : ms);
}}"""
expect.set_options(timeout=30_000)


def find_chromium():
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        yield browser
        browser.close()


@dataclass
class Server:
    url: str
    token: str
    folder: Path
    process: subprocess.Popen

    def call(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/{path}", method=method, headers=headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def stop_kernels(self):
        for session in self.call("api/sessions"):
            self.call(f"api/sessions/{session['id']}", "DELETE")


@contextmanager
def jupyterlab(home, *words, env=None, program=("-m", "rules_lib")):
    """Run `vehicle-workbook` in an empty folder, with none of the user's Jupyter settings.

    It opens a browser only if `env` names one.
    """
    env = env or {}
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    private = {f"JUPYTER_{n}_DIR": str(home / n.lower()) for n in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, *program, *words, "--port", str(port)]
    if "BROWSER" not in env:
        command.append("--no-browser")
    with (home / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=home, env=os.environ | private | env, stderr=log)
    try:
        deadline = time.monotonic() + 60
        while not (address := ADDRESS.search((home / "server.log").read_text())):
            assert process.poll() is None, (home / "server.log").read_text()
            assert time.monotonic() < deadline, "JupyterLab didn't start"
            time.sleep(0.1)
        port, token = address.groups()
        yield Server(f"http://127.0.0.1:{port}", token, home / "vehicle-workbook", process)
    finally:
        process.terminate()
        process.wait(30)


class Reader:
    """Someone at a browser tab. Notes script errors, and blocks and notes outside requests."""

    def __init__(self, browser, server, width=1366, height=900):
        self.server, self.errors, self.outside = server, [], []
        self.context = browser.new_context(viewport={"width": width, "height": height})
        self.context.on("request", self._check)
        self.context.add_init_script(PATIENT_ANYWIDGET)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))

    def _check(self, request):
        if request.url.startswith("http") and not request.url.startswith(self.server.url):
            self.outside.append(request.url)

    @property
    def notebook(self):
        return self.page.locator(f"[role=tabpanel][aria-labelledby={self._tab}]")

    @property
    def _tab(self):
        return self.page.locator(
            "#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current"
        ).first.get_attribute("id")

    @property
    def labs(self):
        return self.notebook.locator(".vrw-lab:has(> .vrw-columns)")

    def open(self, chapter):
        self.page.goto(f"{self.server.url}/lab/tree/{chapter}?token={self.server.token}&reset")
        self.wait_for_kernel(chapter)

    def wait_for_kernel(self, chapter):
        """JupyterLab drops a Run All that comes before the notebook has its kernel."""
        deadline = time.monotonic() + 60
        while not any(
            s["path"] == chapter
            and s["kernel"]["connections"]
            and s["kernel"]["execution_state"] == "idle"
            for s in self.server.call("api/sessions")
        ):
            assert time.monotonic() < deadline, "The kernel didn't start"
            self.page.wait_for_timeout(100)
        self.page.locator(".jp-StatusBar-TextItem", has_text="| Idle").first.wait_for()

    def menu(self, *labels):
        self.page.get_by_role("menuitem", name=labels[0], exact=True).click()
        for label in labels[1:]:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(label, exact=True).click()

    def run_all(self):
        self.menu("Run", "Run All Cells")

    def wait_for_charts(self, count):
        expect(self.labs).to_have_count(count, timeout=PATIENCE_MS)
        for lab in self.labs.all():
            lab.scroll_into_view_if_needed()
            lab.locator(PICTURE).first.wait_for()

    def close(self):
        self.context.close()
        self.server.stop_kernels()


def write_notebook(path, *sources):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
