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
# page.js looks for the rule that a link names for 15 seconds, and a busy machine may need longer.
PATIENT_LINKS = f"""{{
  const later = setTimeout;
  window.setTimeout = (job, ms, ...rest) => later(job, ms === 15_000 ? {PATIENCE_MS} : ms, ...rest);
}}"""
# Nearly every test has a new page, which is closed before V8's optimising compiler for
# WebAssembly has earned back the time that it takes.
FOR_SHORT_LIVED_PAGES = ["--js-flags=--liftoff-only --wasm-lazy-validation"]
OPEN_NOTEBOOK = """async (path) => {
  await jupyterapp.commands.execute("docmanager:open", { path });
}"""
# Not by JupyterLab's own command, which would ask whether to save a notebook that has changed.
CLOSE_NOTEBOOKS = """() => {
  for (const tab of [...jupyterapp.shell.widgets("main")]) if (tab.context) tab.dispose();
}"""
expect.set_options(timeout=30_000)


def find_chromium():
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def find_headless_shell():
    """Chromium's engine without its toolbars, which are slow to start for each new window."""
    return None if os.environ.get("CHROMIUM") else shutil.which("chromium-headless-shell")


@contextmanager
def chromium(program=None, flags=()):
    with sync_playwright() as playwright:
        program = program or find_chromium()
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, *flags])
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
    """Someone at a browser tab. Notes script errors, and requests to any other server."""

    def __init__(self, browser, server, width=1366, height=900):
        self.server, self.errors, self.outside = server, [], []
        self.context = browser.new_context(viewport={"width": width, "height": height})
        self.context.on("request", self._check)
        self.context.add_init_script(PATIENT_ANYWIDGET + PATIENT_LINKS)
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
        """In the JupyterLab that is already loaded, if scripts can reach it. Loading is slow."""
        if not self.page.evaluate("'jupyterapp' in window"):
            return self.load(chapter)
        self.page.evaluate(OPEN_NOTEBOOK, chapter)
        self.wait_for_kernel(chapter)

    def load(self, chapter):
        """Load JupyterLab afresh, with the chapter open."""
        self.page.goto(f"{self.server.url}/lab/tree/{chapter}?token={self.server.token}&reset")
        self.wait_for_kernel(chapter)

    def close_notebooks(self):
        """Leaves JupyterLab loaded. Its page config must have `exposeAppInBrowser`."""
        self.page.evaluate(CLOSE_NOTEBOOKS)
        self.server.stop_kernels()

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
