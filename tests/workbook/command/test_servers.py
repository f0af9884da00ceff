"""Both servers as the command starts them, for a user whose own Jupyter is set up otherwise."""

import json
import os
import re
import signal
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlparse

import pytest
from browser import PATIENCE_MS, TOOLS, Reader, jupyterlab, write_notebook
from helpers import RAM, command, written
from playwright.sync_api import expect

from rules_lib._workbook.book import TABLE_VARIABLE
from rules_lib._workbook.files.chapters import FIRST_CHAPTER

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Uses signals and a shell script")

KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')
THEIR_SETTINGS = {
    "ip": "::1",
    "token": "",
    "password": "sha1:aa:bb",
    "hashed_password": "sha1:aa:bb",
    "base_url": "/theirs/",
    "default_url": "/tree",
    "certfile": "/no/such.pem",
    "template": "theirs",
    "file_allowlist": [".*"],
} | dict.fromkeys(("root_dir", "preferred_dir", "notebook_dir"), "/no/such/folder")
CLASSES = (
    "ServerApp NotebookApp LabApp Voila VoilaConfiguration IdentityProvider "
    "PasswordIdentityProvider ContentsManager FileContentsManager"
)
# Notes its argument and, like a browser that wasn't already running, outlasts the test.
LAUNCHER = """#!/bin/sh
echo "$1" > "$HOME/launched"
while kill -0 $PPID 2>/dev/null; do sleep 0.2; done
"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def fetch(server, path, token=""):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"{server.url}/{path}?token={token}", timeout=60) as reply:
            return reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.read().decode()


def write_chapter(folder, *sources):
    sources = ["from rules_lib import Workbook\nbook = Workbook.open()", *sources]
    write_notebook(folder / FIRST_CHAPTER, *sources)


def make_workbook(home, *sources):
    (home / "vehicle-workbook").mkdir()
    write_chapter(home / "vehicle-workbook", *sources)


@pytest.fixture(scope="module", params=[(), ("read",)], ids=["lab", "read"])
def launched(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    make_workbook(
        home, "book.lab('speed-band', speed=50)", "book.garage()", "__import__('os').getpid()"
    )
    config = json.dumps(dict.fromkeys(CLASSES.split(), THEIR_SETTINGS))
    (home / "config").mkdir()
    for name in ("", "server_", "lab_", "notebook_"):
        written(home / "config", config, f"jupyter_{name}config.json")
    for folder in (home, home / "config"):
        written(folder, config, "voila.json")
    written(home, LAUNCHER, "launcher").chmod(0o700)
    env = {
        "HOME": str(home),
        "BROWSER": str(home / "launcher"),
        "JUPYTER_TOKEN": "theirs",
        "JUPYTER_TOKEN_FILE": str(home / "launcher"),
        TABLE_VARIABLE: "",
    }
    with jupyterlab(home, *request.param, env=env) as server:
        server.is_read = bool(request.param)
        noted = home / "launched"
        server.opener = eventually(lambda: noted.exists() and noted.read_text().strip())
        yield server
    assert not Path(urlparse(server.opener).path).exists()


def test_no_file_is_served_without_the_token(launched):
    (launched.folder / "scenes").mkdir()
    names = ["map.png", "map.SVG", "table.txt", "scenes/chase.toml", "scenes/map.jpg", "own.ipynb"]
    routes = "files api/contents static voila/files voila/render voila/tree voila/api/contents"
    for name in names:
        written(launched.folder, "the GM's secret", name)
        for route in routes.split():
            for token in ("", "theirs"):
                assert "secret" not in fetch(launched, f"{route}/{name}", token), (route, name)
    route = "voila/files" if launched.is_read else "files"
    assert fetch(launched, f"{route}/map.png", launched.token) == "the GM's secret"


def test_read_serves_what_a_site_could_publish(launched):
    if not launched.is_read:
        pytest.skip("JupyterLab opens any file.")
    shared = ["map.jpeg", "map.webp", "cars.csv", "sheet.pdf"]
    private = ["table.toml", "table.undo.json", ".env", "draft.ipynb", "../outside.png"]
    for name in (*shared, *private):
        written(launched.folder, "the GM's secret", name)
    (launched.folder / "linked.png").symlink_to(launched.folder.parent / "outside.png")
    for name in (*shared, *private, "linked.png"):
        is_served = "secret" in fetch(launched, f"voila/files/{name}", launched.token)
        assert is_served == (name in shared), name


@pytest.mark.skipif(sys.platform != "linux", reason="Snaps are Linux's")
def test_the_launcher_gets_a_private_page_that_a_snap_may_read(launched):
    page = Path(urlparse(launched.opener).path)
    assert launched.token not in launched.opener
    assert page.parent == launched.folder.parent
    assert not page.name.startswith(".")
    assert page.stat().st_mode & 0o777 == 0o600


@contextmanager
def reading(browser, server):
    """The first chapter, run."""
    reader = Reader(browser, server)
    reader.page.add_init_script(FAULTY_LINE)
    reader.page.goto(f"{server.url}/?token={server.token}")
    if not server.is_read:
        reader.wait_for_kernel(FIRST_CHAPTER)
        reader.run_all()
    reader.page.locator(".main-svg").first.wait_for(timeout=PATIENCE_MS)
    yield reader
    assert reader.outside == []
    reader.context.close()
    if not server.is_read and server.process.poll() is None:
        server.stop_kernels()


# While `window.cut` is set, sockets are dropped and new ones lead to no kernel.
FAULTY_LINE = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(window.cut ? url.replace("/channels", "/nowhere") : url, protocols);
    if (url.includes("/channels")) sockets.push(this);
  }
};"""


def test_the_launchers_page_leads_to_the_first_chapter(browser, launched):
    reader = Reader(browser, launched)
    reader.page.goto(launched.opener, wait_until="commit")
    expect(reader.page).to_have_title(re.compile("00_start"), timeout=PATIENCE_MS)
    assert reader.page.url.startswith(launched.url)
    reader.context.close()


def test_a_file_too_large_is_refused_and_the_next_gets_through(browser, launched, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(3 * 2**30 if sys.platform == "linux" else 2**27)  # Sparse, so it's free.
    listed = "name,type,hp,seats,move,mph\nLast Barge,sea,50,2,20,15\n"
    fullest = written(tmp_path, listed.ljust(10_000_000, "\n"), "fullest.csv")
    with reading(browser, launched) as reader:
        page = reader.page
        for label in (TOOLS, "Share"):
            page.get_by_role("button", name=label, exact=True).click()
        for label, file, shown in (
            ("Upload a list", tmp_path / "huge.txt", "huge.txt: is larger than the limit of 10 MB"),
            ("Upload a list", fullest, "Last Barge"),
            ("Open a file", tmp_path / "huge.txt", "huge.txt: is larger than the limit of 1 MB"),
            ("Open a file", written(tmp_path, RAM.ljust(1_000_000 - 1, "#")), "Coupé"),
        ):
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name=label).click()
            chooser.value.set_files(file)
            expect(page.get_by_text(shown).first).to_be_attached()
        page.get_by_placeholder("or paste").fill("é" * 6_000_000)
        page.get_by_role("button", name="Open pasted").click()
        expect(page.locator(".vrw-share").first).to_contain_text("pasted text: is larger than")
        assert reader.errors == []


def test_a_lab_says_when_it_cannot_answer(browser, launched):
    """Last of those that share the server, since it stops it."""
    with reading(browser, launched) as reader:
        page = reader.page
        warnings = page.get_by_role("alert").filter(has_text="Not connected")
        page.evaluate("window.cut = true; sockets.forEach((socket) => socket.close())")
        expect(warnings).to_have_count(2)
        page.locator(".noUi-handle").first.press("ArrowRight")
        page.evaluate("window.cut = false")
        expect(warnings).to_have_count(0)
        expect(page.locator(".vrw-answer")).to_contain_text("51 km/h")
        os.kill(int(page.locator(".jp-RenderedText pre").last.inner_text()), 9)
        expect(warnings).to_have_count(2)
        page.wait_for_timeout(5000)  # Time for Jupyter's new, empty kernel to spoil it.
        expect(warnings).to_have_count(2)
    with reading(browser, launched) as reader:
        launched.process.terminate()
        expect(reader.page.locator(".vrw-cut-off")).to_have_count(2)
        launched.process.wait(30)


def test_read_names_a_bad_table_at_the_start(tmp_path, monkeypatch):
    write_chapter(tmp_path)
    table = written(tmp_path, 'format = 1\n[rulings]\nram_rolls = "twice"', "table.toml")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(TABLE_VARIABLE)
    result = command("read", "--no-browser")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"{table}: rulings.ram_rolls: ")


def test_read_names_a_table_that_goes_bad(tmp_path, monkeypatch):
    monkeypatch.delenv(TABLE_VARIABLE)
    make_workbook(tmp_path, "print('All is well')")
    with jupyterlab(tmp_path, "read") as server:
        table = written(server.folder, 'format = 1\n[rulings]\nram_rolls = "<b>"', "table.toml")
        page = fetch(server, f"voila/render/{FIRST_CHAPTER}", server.token)
        assert f"{table}: rulings.ram_rolls: " in page
        assert "<b>" not in page
        table.unlink()
        assert "All is well" in fetch(server, f"voila/render/{FIRST_CHAPTER}", server.token)


# Patient until signalled, so that a slow page has time to connect.
HURRIED = """import signal
from rules_lib._workbook.command import cli
from rules_lib._workbook.command import reading
reading.CHECK_SECONDS, reading.CHECKS_BEFORE_CULLING = 1, 1000
signal.signal(signal.SIGUSR1, lambda *_: setattr(reading, "CHECKS_BEFORE_CULLING", 2))
cli.main()"""


def test_read_culls_the_kernel_of_an_abandoned_page_only(browser, tmp_path):
    make_workbook(tmp_path, "book.lab('speed-band', speed=50)")
    with jupyterlab(tmp_path, "read", program=("-c", HURRIED)) as server:
        server.is_read = True
        with reading(browser, server) as reader:
            abandoned = fetch(server, f"voila/render/{FIRST_CHAPTER}", server.token)
            kernel = "api/kernels/" + KERNEL_ID.search(abandoned)[1]
            assert "connections" in fetch(server, kernel, server.token)
            server.process.send_signal(signal.SIGUSR1)
            eventually(lambda: "does not exist" in fetch(server, kernel, server.token))
            reader.page.locator(".noUi-handle").press("ArrowRight")
            expect(reader.page.locator(".vrw-answer")).to_contain_text("51 km/h")
            kept = KERNEL_ID.search(reader.page.content())[1]
            server.call(f"api/kernels/{kept}", "DELETE")
            expect(reader.page.locator(".vrw-cut-off")).to_be_visible()
