"""The browser's store: whatever goes wrong, nothing that a reader made is lost."""

import json
import os
import signal
import sys
import tomllib
from types import SimpleNamespace

import pytest
from browser import FOR_SHORT_LIVED_PAGES, QUIET, find_chromium
from helpers import ROOT, written
from playwright.sync_api import expect
from visitor import Visitor, code_box, download, expect_code, press, upload

BENCH, SCENES, WORKSHOP = (
    f"{name}.html" for name in ("09_designers_bench", "08_at_the_table", "10_collision_workshop")
)
RELEASED = json.loads((ROOT / "tests" / "site_1" / "local_storage.json").read_bytes())
PUT_IN_LOCAL_STORAGE = """(entries) => Object.entries(entries).forEach(([key, value]) =>
  localStorage.setItem(key.replace("/rules/", new URL(".", location).pathname), value))"""
# Until something is deleted, or `window.room` is set.
FULL = """() => {
  const { put, delete: remove } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...inputs) {
    const request = put.apply(this, inputs);
    if (!window.room) this.transaction.abort();
    return request;
  };
  IDBObjectStore.prototype.delete = function (key) {
    window.room = true;
    return remove.call(this, key);
  };
}"""


@pytest.fixture
def visitor(visit, host):
    """With no service worker, which would fetch the whole site in every test."""
    return visit(host.url, service_workers="block")


def rule_cell(visitor):
    return visitor.page.locator(".cell[data-source*='def crash']")


def panel(visitor):
    kept = visitor.page.locator("#kept")
    if kept.get_attribute("open") is None:
        kept.locator("summary").click()
    return kept


def restore(visitor, path):
    with visitor.page.expect_file_chooser() as chooser:
        press(panel(visitor), "Restore a backup")
    chooser.value.set_files(path)
    return panel(visitor).get_by_role("status")


def set_ram_dice(visitor, tmp_path, dice):
    table = written(tmp_path, f"format = 2\n[house_rules]\nram_dice = {dice}\n", f"{dice}.toml")
    upload(visitor.page.locator(".vrw-table-editor"), "Open a table.toml", table)
    expect(visitor.banner).to_contain_text(f"{dice} (house rule)")


def play(visitor, steps):
    scene = visitor.labs.first
    for label in ["Roll it", *["End turn"] * (steps - 1)]:
        before = scene.locator(".vrw-answer").text_content()
        press(scene, label)
        expect(scene.locator(".vrw-answer")).not_to_have_text(before)
    return scene.locator(".vrw-answer").text_content()


def steps_kept(visitor):
    scenes = [text for name, text in visitor.kept().items() if name.startswith("scenes/red-")]
    return [len(tomllib.loads(text)["inputs"]["steps"]) for text in scenes]


def as_released(visitor, entries):
    blank = '<link rel="icon" href="data:,">'
    visitor.page.route(
        "**/blank", lambda route: route.fulfill(body=blank, content_type="text/html")
    )
    visitor.page.goto(f"{visitor.url}blank")
    visitor.page.evaluate(PUT_IN_LOCAL_STORAGE, entries)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL.")
def test_a_killed_browser_keeps_every_step(browser, host, tmp_path):
    def start(**options):
        return browser.browser_type.launch_persistent_context(
            tmp_path,
            executable_path=find_chromium(),
            args=[*QUIET, *FOR_SHORT_LIVED_PAGES],
            **options,
        )

    first = Visitor(SimpleNamespace(new_context=start), host.url, service_workers="block")
    first.open(SCENES)
    session = first.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    (pid,) = (each["id"] for each in processes if each["type"] == "browser")
    sentence = play(first, 11)
    assert steps_kept(first) == [11]
    os.kill(pid, signal.SIGKILL)
    first.context.wait_for_event("close")
    second = Visitor(SimpleNamespace(new_context=start), host.url, service_workers="block")
    second.open(SCENES)
    press(second.labs.first, "Resume")
    expect(second.labs.first.locator(".vrw-answer")).to_have_text(sentence)
    assert steps_kept(second) == [11]
    second.close()


def test_what_the_first_release_kept_moves_in_whole_and_once(visitor, tmp_path):
    as_released(visitor, RELEASED)
    visitor.open(SCENES)
    press(visitor.labs.first, "Resume")
    expect(visitor.labs.first.locator(".vrw-answer")).to_contain_text("Round 1. Vex has an Action")
    assert visitor.page.evaluate("localStorage.length") == 0
    visitor.open(WORKSHOP)
    expect(rule_cell(visitor).locator(".cm-line").last).to_contain_text("# Mine, from before.")
    visitor.open(BENCH)
    saved = download(visitor.page.locator(".vrw-garage"), "Download table.toml").decode()
    for part in ("# Ours.", "ram_dice = 8", "Camión", "Bomb in the boot"):
        assert part in saved
    set_ram_dice(visitor, tmp_path, 9)
    visitor.wait_until_saved()
    as_released(visitor, RELEASED)  # As a browser that was killed may have it.
    visitor.open("index.html")
    expect(visitor.banner).to_contain_text("9 (house rule)")
    expect(visitor.page.locator("#alert")).to_be_empty()


def test_a_damaged_entry_is_set_aside_alone(visitor):
    as_released(visitor, RELEASED | {"vehicle-workbook:/rules/:file:scenes/cut.toml": '[1, "for'})
    visitor.open("index.html")
    expect(visitor.page.locator("#alert")).to_contain_text("scenes/cut.toml was set aside")
    visitor.stored({"file:odd": {"not": "a file"}})
    visitor.reload()
    expect(visitor.banner).to_contain_text("8 (house rule)")
    press(visitor.page.locator("#alert"), "Show it")
    items = visitor.page.locator("#kept li")
    assert download(items.filter(has_text="cut.toml"), "Download") == b'[1, "for'
    assert download(items.filter(has_text="odd"), "Download") == b'{"not":"a file"}'


def test_a_table_that_cannot_be_read_outlives_the_next_edit(visitor, tmp_path):
    visitor.open("example.html")
    visitor.stored({"file:my-table.json": [0, "<b>{cut"]})
    visitor.open(BENCH)
    expect(visitor.page.locator("#alert")).to_contain_text("my-table.json was set aside")
    set_ram_dice(visitor, tmp_path, 8)
    assert download(panel(visitor).locator("li"), "Download") == b"<b>{cut"


def test_freeing_space_saves_what_could_not_be_saved(visitor):
    visitor.open(SCENES)
    old = {f"file:scenes/{n}.{kind}": [n, "x"] for n in range(1, 7) for kind in ("toml", "undone")}
    visitor.stored(old)
    visitor.page.evaluate(FULL)
    play(visitor, 2)
    alert = visitor.page.locator("#alert")
    expect(alert).to_contain_text("storage is full or switched off")
    backup = json.loads(download(alert, "Back up, then delete all but the last five scenes"))
    assert len(backup["entries"]) == len(old) + 1
    expect(alert).to_be_empty()
    assert steps_kept(visitor) == [2]
    assert {name[7] for name in visitor.kept()} == {*"3456r"}

    visitor.page.evaluate("window.room = false")
    press(visitor.labs.first, "End turn")
    expect(alert).to_contain_text("isn't saved")
    visitor.page.evaluate("window.room = true")
    expect(alert).to_be_empty()
    assert steps_kept(visitor) == [3]


def test_with_storage_off_the_labs_work_and_a_backup_has_the_scene(visitor):
    visitor.page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('off') }")
    visitor.open(SCENES)
    play(visitor, 1)
    assert b"roll-initiative" in download(visitor.page.locator("#alert"), "Download a backup")


def test_two_tabs_keep_both_texts_of_a_cell(visitor):
    visitor.open(WORKSHOP)
    other = visitor.in_another_tab(WORKSHOP)
    for text, tab in (
        ("a = 1", visitor),
        ("b = 1", other),
        ("a = 2", visitor),
        ("b = '<i>'", other),
    ):
        code_box(rule_cell(tab)).fill(text)
        tab.wait_until_saved()
    expect(rule_cell(visitor).locator(".version pre")).to_have_text(["b = '<i>'"])
    expect_code(rule_cell(visitor), "a = 2")
    visitor.reload()
    expect_code(rule_cell(visitor), "b = '<i>'")
    expect(rule_cell(visitor).locator(".version pre")).to_have_text(["a = 2"])


def test_a_file_that_a_tab_has_not_seen_is_not_overwritten(visitor, tmp_path):
    visitor.open(BENCH)
    visitor.stored({"file:my-table.json": [0, "From another tab, a moment ago"]})
    set_ram_dice(visitor, tmp_path, 8)
    expect(visitor.page.locator("#alert")).to_contain_text("Two tabs changed it at once")
    assert download(panel(visitor).locator("li"), "Download") == b"From another tab, a moment ago"


def test_another_tabs_scene_is_listed_without_a_reload(on_a_phone):
    on_a_phone.open(SCENES)
    play(on_a_phone.in_another_tab(SCENES), 2)
    expect(on_a_phone.labs.first.locator("option", has_text="2 steps")).to_be_attached()


def test_a_backup_restores_everything_and_loses_nothing(visitor, visit, tmp_path):
    as_released(visitor, RELEASED)
    visitor.open("index.html")
    backup = tmp_path / "backup.json"
    backup.write_bytes(download(panel(visitor), "Download a backup"))
    friend = visit(visitor.url)
    friend.open(BENCH)
    set_ram_dice(friend, tmp_path, 9)
    (cell,) = (key for key in visitor.stored() if key.startswith("edit:"))
    (scene,) = (name for name in visitor.kept() if name.startswith("scenes/"))
    before = friend.stored({cell: ["mine = 1"], f"file:{scene}": [1, "Played on"]})
    whole = backup.read_text("utf-8")
    for text, problem in (
        ("format = 2", "isn't a backup"),
        ("null", "isn't a backup"),
        (whole[:-40], "has been cut short"),
        (whole.replace('"format": 1', '"format": 2', 1), "is from a newer workbook"),
    ):
        expect(restore(friend, written(tmp_path, text, "bad.json"))).to_contain_text(problem)
    assert friend.stored() == before

    expect(restore(friend, backup)).to_contain_text("Restored backup.json")
    expect(friend.banner).to_contain_text("9 (house rule). It has 1 vehicle")
    assert friend.kept()[scene] == "Played on"
    assert friend.stored()[cell] == ["mine = 1", *visitor.stored()[cell]]
    aside = panel(friend).locator("li")
    assert download(aside.filter(has_text=scene), "Download").decode() == visitor.kept()[scene]
    press(aside.filter(has_text="9 here, but 8 in the backup"), "Put it back")
    expect(friend.banner).to_contain_text("8 (house rule). It has 1 vehicle")
