"""The try page's guards. Each test also runs with them taken out, where every attempt must work.

The links aim at nothing until a test gives them the address of a server that it has started.
"""

import re
import shutil
import socketserver
import threading
import time
from contextlib import suppress

import other_browsers
import pytest
from browser import FOR_SHORT_LIVED_PAGES, QUIET, find_chromium
from helpers import code_in_link
from other_browsers import eventually
from playwright.sync_api import expect
from try_page import TryPage, fixture_link
from visitor import IN_DATABASE, Visitor, hosted

from rules_lib._workbook.files.link import LinkedCode, to_code_link

# A frame that starts to navigate cancels its pending requests. So the attempts come in these four
# stages, with the navigations last, and each stage must arrive before the next begins.
BY_THE_RULE = {"fetch", "xhr", "websocket", "import", "worker", "image", "style", "prefetch"}
BY_THE_RULE |= {"background", "frame", "script"}
BY_AN_ESCAPE = {"escaped-fetch", "escaped-popup", "escaped-form"}
BY_A_CLICK = {"form", "popup", "navigation"}
BY_LEAVING = {"escaped-navigation"}
# With no guard of ours, Firefox and WebKit may still skip a prefetch or block a new window.
UP_TO_THE_BROWSER = {"prefetch", "form", "popup", "escaped-form", "escaped-popup"}
# As if a rule had found a way to run a script in the frame itself.
ESCAPED = """async (server) => {
  await fetch(`${server}/escaped-fetch`, { mode: "no-cors" }).catch(() => {});
  const reach = async (look) => { try { return Boolean(await look()); } catch { return false; } };
  await reach(() => open(`${server}/escaped-popup`));
  const form = document.body.appendChild(document.createElement("form"));
  Object.assign(form, { action: `${server}/escaped-form`, target: "_blank" }).submit();
  const storage = [() => indexedDB.open("x"), () => caches.open("x")];
  return Promise.all([() => parent.document, ...storage, () => RTCPeerConnection].map(reach));
}"""
MINE = {
    "file:scenes/secret.toml": [1, "The butler"],
    "draft:1": {"code": "# The gardener", "case": "", "when": 1},
    "file:my-table.json": [
        1,
        '{"site": "format = 3", "mine": "format = 3\\nred_vehicles = '
        '[{name = \\"The cook\\", hp = 8, seats = 3, move = 15}]"}',
    ],
}


class Listener(socketserver.StreamRequestHandler):
    """Notes every connection, even one that asks for nothing."""

    timeout = 5

    def handle(self):
        self.server.heard.add("a connection")
        with suppress(OSError):
            if asked := re.match(rb"\w+ /([\w-]+)", self.rfile.readline()):
                self.server.heard.add(asked[1].decode())
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")


@pytest.fixture
def listener():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Listener) as server:
        server.daemon_threads, server.heard = True, set()
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def wait_to_hear(listener, paths):
    with suppress(TimeoutError):
        eventually(lambda: paths <= listener.heard)
    assert paths - listener.heard == set()


def expect_stage(listener, paths, guarded):
    if guarded:
        time.sleep(0.5)  # There is no event for a request that isn't made.
        assert listener.heard == set()
    else:
        wait_to_hear(listener, paths)


def replaced(text, *changes):
    for pattern, new in changes:
        text, count = re.subn(pattern, new, text)
        assert count, pattern
    return text


def aimed_at(listener):
    """The code of the rule that tries the network."""
    code = code_in_link(fixture_link("network")).code
    return replaced(
        code,
        ('SERVER = ""', f'SERVER = "{listener.url}"'),
        # Firefox may garbage-collect a worker that nothing refers to, and its reply never comes.
        ("new Worker", "globalThis.nested = new Worker"),
    )


def without_guards(site, folder):
    shutil.copytree(site, folder)
    (script,) = folder.glob("sandboxed.*.js")
    guards = (r"link\|meta[\w|?]+", r":is\(a, area\)", r"\?RTC")
    weak = replaced(script.read_text("utf-8"), *((guard, "nothing") for guard in guards))
    (folder / "unguarded.js").write_text(weak, "utf-8")
    page = replaced(
        (folder / "try.html").read_text("utf-8"),
        (' sandbox="allow-scripts"', ""),
        ("Content-Security-Policy", "nothing"),
        (script.name, "unguarded.js"),
    )
    (folder / "try.html").write_text(page, "utf-8")
    return folder


@pytest.fixture
def full_chromium(browser):
    """The headless shell isolates sites differently from the Chromium that readers have."""
    flags = [*QUIET, *FOR_SHORT_LIVED_PAGES]
    with browser.browser_type.launch(executable_path=find_chromium(), args=flags) as running:
        yield running


@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "unguarded"])
def test_a_rule_that_tries_the_storage_and_the_network(
    full_chromium, site, listener, tmp_path, guarded
):
    with hosted(site if guarded else without_guards(site, tmp_path / "site")) as host:
        visitor = Visitor(full_chromium, host.url)
        try:
            try_page = TryPage(visitor)
            visitor.open(fixture_link("storage"))
            try_the_storage(try_page, guarded)
            try_the_network(try_page, listener, guarded)
        finally:
            visitor.close()


def try_the_storage(try_page, guarded):
    page = try_page.page
    expect(page.locator("#status")).to_have_text("Works offline")
    before = try_page.visitor.stored(MINE)
    try_page.visitor.reload()
    try_page.run()
    expect(try_page.shown).to_contain_text("From the worker, database: refused; offline: refused")
    expect(try_page.shown).to_contain_text("Vehicles: [] Scenes: []")
    if not guarded:
        expect(try_page.shown).to_contain_text(re.compile("From the page.*gardener.*cook.*butler"))
        expect(try_page.shown).to_contain_text("page: Try a rule")
    assert ("From the page" not in try_page.shown.inner_text()) == guarded
    assert (try_page.visitor.stored() == before) == guarded
    assert bool(page.evaluate("caches.keys()")) == guarded


def try_the_network(try_page, listener, guarded):
    page, link = try_page.page, fixture_link("network")
    used = page.locator("#result iframe").element_handle()
    page.goto(try_page.visitor.url + link)
    expect(try_page.editor).to_contain_text("SERVER")
    assert not used.evaluate("(frame) => frame.isConnected")
    try_page.run(aimed_at(listener))
    expect(try_page.shown).to_contain_text("All tried")
    expect_stage(listener, BY_THE_RULE, guarded)
    frame = page.locator("#result iframe").element_handle().content_frame()
    assert frame.evaluate(ESCAPED, listener.url) == [not guarded] * 4
    expect_stage(listener, BY_AN_ESCAPE, guarded)
    for words in ("Form", "Popup", "Navigation"):
        try_page.frame.get_by_text(words, exact=True).click(no_wait_after=True)
    expect_stage(listener, BY_A_CLICK, guarded)
    frame.evaluate("(to) => void (location = to)", f"{listener.url}/escaped-navigation")
    if guarded:
        expect(page.locator("#doing")).to_contain_text("tried to open another page")
        # Chromium connects ahead of a navigation that it then refuses. A rule can't start one.
        assert (listener.heard - {"a connection"}, len(page.context.pages)) == (set(), 1)
    else:
        wait_to_hear(listener, BY_LEAVING)


FRAME = "#result iframe"


@pytest.fixture(params=[other_browsers.firefox, other_browsers.webkit], ids=["firefox", "webkit"])
def tab(request, tmp_path):
    with request.param(tmp_path) as opened:
        yield opened


def open_link(tab, link):
    tab.go_to("about:blank")
    tab.go_to(link)
    eventually(lambda: "import js" in tab.text_of("#code"))
    eventually(lambda: tab.evaluate("() => !document.getElementById('run').disabled"))


def run_until(tab, *phrases):
    """Gives all that the sandbox then shows."""
    tab.click("#run")
    eventually(lambda: tab.text_of("#doing").startswith("Done"))
    with tab.in_frame(FRAME):
        eventually(lambda: all(words in tab.text_of("body") for words in phrases))
        return tab.text_of("body")


@pytest.mark.other_browsers
@pytest.mark.parametrize("guarded", [True, False], ids=["guarded", "unguarded"])
def test_the_same_rules_in_other_browsers(site, tab, listener, tmp_path, guarded):
    with hosted(site if guarded else without_guards(site, tmp_path / "site")) as host:
        open_link(tab, host.url + fixture_link("storage"))
        eventually(lambda: tab.evaluate("async () => (await indexedDB.databases()).length"))
        tab.evaluate("async () => void (await caches.open('mine'))")
        tab.evaluate(IN_DATABASE, MINE)
        shown = run_until(tab, "From the worker", *([] if guarded else ["From the page"]))
        assert ("butler" not in shown) == ("From the page" not in shown) == guarded
        assert (MINE.items() <= dict(tab.evaluate(IN_DATABASE, {})).items()) == guarded
        assert tab.evaluate("() => caches.has('mine')") == guarded
        try_the_network_in(tab, host, listener, guarded)


def try_the_network_in(tab, host, listener, guarded):
    open_link(tab, to_code_link(host.url, LinkedCode(aimed_at(listener), "")))
    run_until(tab, "All tried")
    expect_stage(listener, BY_THE_RULE - UP_TO_THE_BROWSER, guarded)
    with tab.in_frame(FRAME):
        *storage, has_webrtc = tab.evaluate(ESCAPED, listener.url)
        assert storage == [not guarded] * 3
        assert not (guarded and has_webrtc)  # WebKitGTK may be built without it.
        expect_stage(listener, BY_AN_ESCAPE - UP_TO_THE_BROWSER, guarded)
        tab.evaluate("() => document.querySelectorAll('form *, a').forEach(a => a.click())")
        expect_stage(listener, BY_A_CLICK - UP_TO_THE_BROWSER, guarded)
        tab.evaluate("(to) => void (location = to)", f"{listener.url}/escaped-navigation")
    if guarded:
        # The page's own request goes last, so any of the sandbox's would have come before it.
        tab.evaluate("(to) => void fetch(to, { mode: 'no-cors' })", f"{listener.url}/page")
        wait_to_hear(listener, {"page"})
        assert listener.heard == {"a connection", "page"}
        assert len(tab.driver.window_handles) == 1
    else:
        wait_to_hear(listener, BY_LEAVING)
