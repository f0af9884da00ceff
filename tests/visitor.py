"""A built site on a plain static host, and someone who visits it."""

import gzip
import threading
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect

PATIENCE_MS = 60_000
BANNER = '.cell[data-source*="Workbook.open()"]'
IN_DATABASE = """(entries) => new Promise((resolve) => {
  const opening = indexedDB.open(`vehicle-workbook:${new URL(".", location).pathname}`);
  opening.onsuccess = ({ target: { result: database } }) => {
    const store = database.transaction("kept", "readwrite").objectStore("kept");
    for (const [key, value] of Object.entries(entries)) store.put(value, key);
    const [keys, values] = [store.getAllKeys(), store.getAll()];
    store.transaction.oncomplete = () => resolve(keys.result.map((k, n) => [k, values.result[n]]));
    database.close();
  };
})"""
_gzipped = cache(partial(gzip.compress, compresslevel=6))


class Files(SimpleHTTPRequestHandler):
    """Compresses, as real hosts do, and notes each request and its size."""

    def do_GET(self):
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return self.send_error(404)
        body = _gzipped(path.read_bytes())
        self.server.requests.append((self.path, len(body)))
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", len(body))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """The site, under a path that it was never told of."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder.parent)) as host:
        host.requests = []
        host.url = f"http://127.0.0.1:{host.server_port}/{quote(folder.name)}/"
        host.handle_error = lambda *_: None  # A page that closes drops its downloads.
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:  # On a closed socket, the thread would spin for the rest of the run.
            host.shutdown()


class Visitor:
    """Notes script errors, and any request to another address than the site's."""

    def __init__(self, browser, url, width=1366, height=900, **options):
        self.url, self.errors, self.outside = url, [], []
        self.allowed = [url, "data:", "blob:"]
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("console", self._hear)
        self.context.on("request", self._check)
        self.page = self.context.new_page()

    def _hear(self, message):
        # Python's own errors arrive as warnings.
        if message.type == "error" or "Traceback" in message.text:
            self.errors.append(message.text)

    def _check(self, request):
        if not request.url.startswith(tuple(self.allowed)):
            self.outside.append(request.url)

    def open(self, name, until="ready"):
        self.wait_until_saved()
        self.page.goto(name if "://" in name else self.url + name)
        self.wait(until)

    def wait(self, until="ready"):
        self.page.wait_for_selector("body:not([data-python=starting])", state="attached")
        state = self.page.locator("body").get_attribute("data-python")
        assert state == until, self.page.locator("#alert").inner_text()

    def wait_until_saved(self):
        """Until then, the page objects to being left."""
        leaving = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
        self.page.wait_for_function(leaving, polling=50)

    def reload(self, until="ready"):
        self.wait_until_saved()
        self.page.reload()
        self.wait(until)

    def stored(self, entries=None):
        """All that is in the browser's database, once these entries have been put there."""
        self.wait_until_saved()
        return dict(self.page.evaluate(IN_DATABASE, entries or {}))

    def kept(self):
        """The text of each file."""
        files = {key: value for key, value in self.stored().items() if key.startswith("file:")}
        return {key.removeprefix("file:"): text for key, (_, text) in files.items()}

    def in_another_tab(self, name):
        other = copy(self)
        other.page = self.context.new_page()
        other.open(name)
        return other

    @property
    def banner(self):
        """The cell that opens the book, and says whose rules are in force."""
        return self.page.locator(BANNER)

    @property
    def labs(self):
        return self.page.locator(".vrw-lab:has(> .vrw-columns)")

    def close(self):
        self.context.close()


def press(part, *labels):
    for label in labels:
        part.get_by_role("button", name=label, exact=True).first.click()


def open_tab(lab, title):
    if not lab.get_by_role("button", name=title, exact=True).count():
        press(lab, "Table, tools and sharing")
    press(lab, title)


def type_in(part, label, value):
    box = part.get_by_label(label, exact=True).and_(part.locator("input")).first
    box.fill(str(value))
    box.press("Enter")


def download(part, label):
    with part.page.expect_download() as coming:
        press(part, label)
    return Path(coming.value.path()).read_bytes()


def upload(part, label, path):
    with part.page.expect_file_chooser() as chooser:
        part.locator(f'.widget-upload[title="{label}"]').first.click()
    chooser.value.set_files(path)


def code_box(cell):
    return cell.get_by_role("textbox", name="Python", exact=True)


def expect_code(cell, source):
    expect(cell.locator(".cm-line")).to_have_text(source.split("\n"))


def run_in(cell, source):
    """Put other Python in an editable cell, and run it."""
    code_box(cell).fill(source)
    press(cell, "Run")
    cell.locator(".editor button:first-of-type[aria-disabled=false]").wait_for()
