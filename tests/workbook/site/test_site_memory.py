"""What the site keeps, and what a link may and may not do to it."""

import base64
import gzip
import re
import shutil
import tomllib

import pytest
from helpers import NASTY, ROOT, command, nasty_answer, written
from openpyxl import Workbook as Spreadsheet
from playwright.sync_api import expect
from visitor import BANNER, download, hosted, open_tab, press, type_in, upload

from rules_lib._workbook.files import chapters
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import to_text
from rules_lib._workbook.files.toml_file import FORMAT

EIGHT_DICE = "format = 2\n# Ours.\n[house_rules]\nram_dice = 8\n"
WATCH_THE_SERVICE_WORKER = """{
  const register = navigator.serviceWorker.register.bind(navigator.serviceWorker);
  navigator.serviceWorker.register = async (name) => {
    const registration = await register(name);
    registration.installing?.addEventListener("statechange", ({ target }) => {
      window.outcome ??= target.state;
    });
    return registration;
  };
}"""
SECRET = "Bomb in the boot"
TRUCK = f'[[red_vehicles]]\nname = "Camión"\nhp = 88\nseats = 3\nmove = 15\nnotes = "{SECRET}"\n'


def link_from(lab):
    open_tab(lab, "Share")
    press(lab, "Copy link")
    return lab.locator(".vrw-share .vrw-verbatim").inner_text()


def test_house_rules_and_vehicles_survive_and_can_be_saved(visitor, tmp_path):
    sheet = Spreadsheet()
    for row in (["Name", "SDP", "Seats", "Move"], ["Coupé", 77, 2, 30]):
        sheet.active.append(row)
    sheet.save(tmp_path / "list.xlsx")
    (tmp_path / "list.csv").write_bytes("name;hp;seats;move\nCamión;88;3;15".encode("cp1252"))
    visitor.open("09_designers_bench.html")
    page = visitor.page
    editor, garage = page.locator(".vrw-table-editor"), page.locator(".vrw-garage")
    assert download(editor, "Download table.toml") == f"format = {FORMAT}\n".encode()
    assert visitor.kept() == {}
    upload(editor, "Open a table.toml", written(tmp_path, "format = 2\n[rulings]\nnone = 1"))
    expect(editor.locator(".vrw-refusal")).to_contain_text("none")
    upload(editor, "Open a table.toml", written(tmp_path, EIGHT_DICE))
    expect(page.locator(BANNER)).to_contain_text("8 (house rule)")
    for name, vehicle in (("list.xlsx", "Coupé"), ("list.csv", "Camión")):
        upload(garage, "Upload a list", tmp_path / name)
        expect(garage.locator("table")).to_contain_text(vehicle)
    saved = download(garage, "Download table.toml").decode()
    assert "# Ours.\n[house_rules]\nram_dice = 8\n" in saved
    assert [v["hp"] for v in tomllib.loads(saved)["red_vehicles"]] == [77, 88]

    ramming = visitor.context.new_page()
    ramming.goto(f"{visitor.url}06_ramming.html")
    expect(ramming.locator(".vrw-rules-card")).to_contain_text("8d6")
    ramming.get_by_label("Vehicle").first.select_option("Camión")
    expect(ramming.locator(".vrw-answer").first).to_contain_text("Your Camión")
    press(editor, "Back to the site's table")
    expect(ramming.locator(".vrw-rules-card")).to_contain_text("6d6")
    assert "my-table.json" not in visitor.kept()
    press(editor, "Undo “Back to the site's table”")
    expect(ramming.locator(".vrw-rules-card")).to_contain_text("8d6")
    assert download(garage, "Download table.toml").decode() == saved


def test_a_tab_that_is_still_starting_hears_of_a_change(visit, host):
    visitor = visit(host.url, service_workers="block")
    visitor.open("09_designers_bench.html")
    late, held = visitor.context.new_page(), []
    late.route("**/pack-first.*", lambda route: held.append(route))
    with late.expect_request("**/pack-first.*"):
        late.goto(f"{visitor.url}index.html")
    press(visitor.page.locator(".vrw-garage"), "Load")
    expect(visitor.banner).to_contain_text("vehicles of its own")
    held[0].continue_()
    expect(late.locator(BANNER)).to_contain_text("vehicles of its own")


def test_a_scene_survives_and_travels_in_a_link(visitor, visit):
    visitor.open("08_at_the_table.html")
    scene = visitor.labs.first
    press(scene, "Roll it")
    expect(scene.locator(".vrw-answer")).to_contain_text("Round 1")
    press(scene, "End turn")
    expect(scene.locator(".vrw-answer")).not_to_contain_text("Sarge")
    board = scene.locator(".vrw-board").inner_text()
    friend = visit(visitor.url)
    friend.open(link_from(scene))
    assert friend.page.locator(".vrw-board").inner_text() == board
    assert friend.kept() == {}
    visitor.reload()
    press(scene, "Resume")
    expect(scene.locator(".vrw-board")).to_have_text(board, use_inner_text=True)


def test_a_link_brings_its_own_rules_and_leaves_the_readers_alone(visit, host):
    visitor = visit(host.url)
    visitor.open("index.html")
    page, lab = visitor.page, visitor.labs.first
    press(lab, "Rests on 3 assumptions")
    lab.locator(".vrw-rulings").get_by_role("checkbox").first.click()
    press(lab, "Make it the table's")
    expect(page.locator(BANNER)).to_contain_text("your table's own game")
    stored = visitor.kept()
    assert "my-table.json" in stored
    scenario = 'format = 2\nquestion = "ram"\n[inputs]\nvehicle = "roadbike"\ntarget = "cover"\n'
    scenario += "target_hp = 12\n[house_rules]\nram_dice = 2\n"
    visitor.open(link := to_link(visitor.url, scenario))
    expect(lab).to_contain_text("The cover is destroyed 2.8% of the time")  # Double six.
    expect(lab).to_contain_text("Your table has its own: ")
    type_in(lab, "Target's HP", 11)
    expect(lab).to_contain_text("The cover is destroyed 8.3% of the time")
    page.goto(to_link(visitor.url, to_text(nasty_answer())))
    expect(page.locator(".vrw-heading").first).to_contain_text(NASTY)
    expect(page).to_have_title(NASTY)
    assert page.locator("img").count() == 0
    page.goto(link[:-12])
    expect(page.locator(".vrw-refusal")).to_contain_text("This link has been cut short")
    assert visitor.kept() == stored
    assert not any("v1." in path for path, _ in host.requests)


def test_a_released_link_opens_on_the_site(visitor):
    link = (ROOT / "tests" / "links" / "the-ramp.txt").read_text().strip()
    visitor.open(f"example.html#{link.partition('#')[2]}")
    expect(visitor.page.locator(".vrw-board")).to_contain_text("wreck")


def test_it_works_offline_until_a_new_build_replaces_it(visit, site, tmp_path, monkeypatch):
    # Another table has every chapter run again, so the new build has only those that are visited.
    unvisited = re.compile(r"(?!00|06|07|09)\d\d_")
    visited = [name for name in chapters.shipped() if not unvisited.match(name)]
    monkeypatch.setattr(chapters, "shipped", lambda: visited)
    folder = shutil.copytree(site, tmp_path / "rules")
    table = written(tmp_path, EIGHT_DICE + TRUCK, "table.toml")
    with hosted(folder) as host:
        visitor = visit(host.url)
        page, caches = visitor.page, "caches.keys()"
        visitor.open("")
        expect(page.locator("#status")).to_have_text("Works offline", timeout=120_000)
        old = page.evaluate(caches)
        player = visit(host.url)
        player.open("09_designers_bench.html")
        press(player.page.locator(".vrw-garage"), "Load")
        expect(player.banner).to_contain_text("vehicles of its own")
        (folder / "mine.js").write_text("// Not the site's.")
        built = command("site", folder, "--force", "--table", table)
        assert "House rules: ram_dice = 8\n  Vehicles: Camión\n" in built.output
        assert (folder / "mine.js").exists()
        (first,) = folder.glob("pack-first.*")
        assert not (site / first.name).exists()
        packed = gzip.decompress(base64.b64decode(first.read_text().split('"')[1]))
        assert "Camión".encode() in packed and SECRET.encode() not in packed
        assert not any(SECRET in path.read_text("utf-8") for path in folder.glob("*.html"))
        visitor.open("06_ramming.html")
        expect(page.locator(".vrw-rules-card")).to_contain_text("8d6")
        expect(page.locator("#status")).to_have_text("Works offline", timeout=120_000)
        new = page.evaluate(caches)
        assert len(new) == 1 and new != old
        player.open("06_ramming.html")
        expect(player.page.locator(".vrw-rules-card")).to_contain_text("8d6")
        expect(player.banner).to_contain_text("vehicles of its own")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    visitor.open("07_shooting_at_vehicles.html")  # Never visited, and it needs numpy.
    expect(page.locator(BANNER)).to_contain_text("8 (house rule)")
    press(page, "Roll ×100")
    expect(page.locator("main")).to_contain_text("100 rolls so far")


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("pack-more-bs4.*", lambda text: text[:99]),
        ("05_*", lambda text: text.replace(re.search(r'data-build="(\w+)', text)[1], "earlier")),
    ],
    ids=["a pack is cut short", "a page is of an earlier build"],
)
def test_a_visit_during_an_upload_keeps_nothing_wrong(visit, site, tmp_path, pattern, damage):
    folder = shutil.copytree(site, tmp_path / "rules")
    (file,) = folder.glob(pattern)
    whole = file.read_text("utf-8")
    file.write_text(damage(whole), "utf-8")
    with hosted(folder) as host:
        visitor = visit(host.url)
        visitor.page.add_init_script(WATCH_THE_SERVICE_WORKER)
        visitor.open("example.html")
        assert visitor.page.wait_for_function("window.outcome").json_value() == "redundant"
        visitor.errors.clear()
        file.write_text(whole, "utf-8")
        visitor.reload()
        expect(visitor.page.locator("#status")).to_have_text("Works offline", timeout=120_000)
        cached = "(name) => caches.match(name).then((response) => response.text())"
        assert visitor.page.evaluate(cached, file.name) == whole
        visitor.errors.clear()  # The browser's own copy was tried first.
