"""Exported pages and the reading view, in Chromium with the network shut."""

import urllib.error
import urllib.request

import pytest
from accessible import faults, faults_of_appearance, make_dark_and_wide
from browser import PATIENCE_MS, Reader, jupyterlab
from helpers import NASTY, nasty_answer
from playwright.sync_api import expect

from rules_lib import Table, ask, load
from rules_lib._workbook.exports.export import export, handout
from rules_lib._workbook.exports.sheet import GAMES, sheet
from rules_lib._workbook.files.examples import examples


@pytest.fixture
def page(browser):
    """A phone-sized page. The test fails if it has a script error or wants the network."""
    context, problems = (
        browser.new_context(viewport={"width": 375, "height": 700}, offline=True),
        [],
    )
    page = context.new_page()
    page.on(
        "request", lambda r: r.url.startswith(("file:", "blob:", "data:")) or problems.append(r.url)
    )
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("dialog", lambda dialog: problems.append(dialog.dismiss()))
    yield page
    context.close()
    assert problems == []


def show(page, text, folder):
    (folder / "page.html").write_text(text, "utf-8")
    page.goto((folder / "page.html").as_uri())
    assert faults(page) == []


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_export_gives_the_librarys_numbers(page, tmp_path):
    example = examples()["05-one-point-short"]
    show(page, export(example), tmp_path)
    assert (tmp_path / "page.html").stat().st_size <= 6e6
    expect(page.locator(".vrw-sentence")).to_have_text(example.sentence)
    drawn = page.locator(".main-svg").first.inner_html()
    page.get_by_role("slider").first.press("ArrowLeft")
    weaker = ask("driving", ref=5, skill=3, turns=10)
    expect(page.locator(".vrw-sentence")).to_have_text(weaker.sentence)
    expect(page.locator("[data-part=table] td").last).to_have_text(weaker.table.written()[-1][-1])
    assert page.locator(".main-svg").first.inner_html() != drawn
    assert fits_the_screen(page)


def test_a_scene_exports_as_a_replay(page, tmp_path):
    example = examples()["08-the-ramp"]
    show(page, export(example), tmp_path)
    expect(page.get_by_role("slider")).to_be_enabled()
    for _ in example.asked.moves:
        page.get_by_role("button", name="Next").click()
    expect(page.locator(".vrw-sentence")).to_have_text(example.sentence)
    expect(page.locator("[data-part=steps]")).to_contain_text("It is a wreck")
    expect(page.locator(".vrw-board")).to_contain_text("wreck")
    make_dark_and_wide(page)
    assert faults(page) == []


@pytest.mark.parametrize("game", GAMES)
def test_a_sheet_can_be_read_by_anyone(page, tmp_path, game):
    show(page, sheet(game, Table()), tmp_path)
    make_dark_and_wide(page)
    assert faults_of_appearance(page) == []


def test_a_strangers_text_stays_text(page, tmp_path):
    show(page, export(nasty_answer()), tmp_path)
    expect(page.locator(".main-svg").first).to_contain_text(NASTY[:13])  # A label wraps.
    for place in ("h1", ".vrw-notes", ".vrw-sentence", "[data-part=table]", "select >> nth=0"):
        expect(page.locator(place)).to_contain_text(NASTY)
    assert (page.title(), page.locator("img").count()) == (NASTY, 0)


def test_a_handout_has_working_examples_that_each_offer_their_file(page, tmp_path):
    names = "05-one-point-short", "08-the-ramp", "01-the-borrowed-racer"
    answers = [*(examples()[name] for name in names), nasty_answer()]
    show(page, handout([(answer, None) for answer in answers], "skill"), tmp_path)
    expect(page.locator("nav li")).to_have_text([f"{a.title} {a.game}" for a in answers])
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    page.get_by_role("link", name=answers[2].title).click()
    sections = page.locator("section")
    expect(sections.nth(2).locator("h2")).to_be_in_viewport()
    sections.first.get_by_role("slider").press("ArrowLeft")
    weaker = ask("driving", ref=5, skill=3, turns=10)
    expect(sections.first.locator(".vrw-sentence")).to_have_text(weaker.sentence)
    expect(sections.nth(2).locator(".vrw-sentence")).to_have_text(answers[2].sentence)
    for section, answer in zip(sections.all(), answers, strict=True):
        with page.expect_download() as download:
            section.get_by_role("link", name="scenario file").click()
        assert repr(load(download.value.path())) == repr(answer)
    assert fits_the_screen(page)
    assert page.locator("img").count() == 0


def test_hp_stops_at_full_for_the_vehicle_in_view(page, tmp_path):
    wall = ask("break-cover", vehicle="av-4", hp=60, cover="thick-steel")
    show(page, handout([(wall, None)], "vehicle, hp"), tmp_path)
    slider, menu, shown = page.get_by_role("slider"), page.locator("select"), page.locator("output")
    expect(slider).to_be_enabled()
    menu.select_option(label="Roadbike")
    expect(shown).to_have_text("full")
    slider.press("ArrowLeft")
    hp = int(shown.inner_text())
    assert 25 < hp < 35
    bike = ask("break-cover", vehicle="roadbike", hp=hp, cover="thick-steel")
    expect(page.locator("[data-part=steps]")).to_contain_text(bike.working.steps[0].text)
    menu.select_option(label="AV-4")
    expect(shown).to_have_text(str(hp))
    slider.press("End")
    expect(page.locator("[data-part=steps]")).to_contain_text("has 100 HP")
    slider.press("ArrowLeft")
    assert 90 < int(shown.inner_text()) < 100


def test_the_reading_view(browser, tmp_path):
    with jupyterlab(tmp_path, "read") as server:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert "/login" in opener.open(f"{server.url}/voila/render/01_handling.ipynb").url
        reader = Reader(browser, server)
        page = reader.page
        page.goto(f"{server.url}/?token={server.token}")
        page.locator(".main-svg").first.wait_for(timeout=PATIENCE_MS)
        page.get_by_role("link", name="1. Handling").click()
        lab = page.locator(".vrw-lab", has_text="side by side")
        lab.locator(".noUi-handle").first.press("ArrowRight")
        expect(lab).to_contain_text("succeed 56% of the time")
        expect(lab.locator(".main-svg").first).to_be_visible()
        for hidden in ("book.lab", "Run All Cells"):
            expect(page.get_by_text(hidden)).to_have_count(0)
        assert (reader.outside, reader.errors) == ([], [])
        reader.context.close()
