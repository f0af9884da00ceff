"""Exports, the static site, the sheets and the reading view, in Chromium with the network shut."""

import re
import urllib.error
import urllib.request

import pytest
from browser import PATIENCE_MS, Reader, jupyterlab
from helpers import NASTY, command, nasty_answer
from playwright.sync_api import expect

from rules_lib import Table, ask
from rules_lib.workbook.files.examples import examples
from rules_lib.workbook.topics.problem import pose
from rules_lib.workbook.topics.quizzes import QUIZZES
from rules_lib.workbook.web.export import export
from rules_lib.workbook.web.html import NOTICE
from rules_lib.workbook.web.sheet import sheet

pytestmark = pytest.mark.browser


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


def test_a_strangers_text_stays_text(page, tmp_path):
    show(page, export(nasty_answer()), tmp_path)
    expect(page.locator(".main-svg").first).to_contain_text(NASTY[:28])
    for place in ("h1", ".vrw-notes", ".vrw-sentence", "[data-part=table]", "select >> nth=0"):
        expect(page.locator(place)).to_contain_text(NASTY)
    assert (page.title(), page.locator("img").count()) == (NASTY, 0)


@pytest.mark.parametrize("game", ["d100", "RED"])
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_sheet_prints_on_one_page(page, tmp_path, game, paper):
    show(page, sheet(game, Table().with_house_rules({"ram_dice": 9, "glide_drop": 3})), tmp_path)
    expect(page.locator(".entry", has_text="(house rule)")).to_contain_text(
        re.compile("9d6|Speed − 3")
    )
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rules_lib.workbook.web.static_tools.STATES_IN_A_LAB", 60)
        assert command("site", folder).exit_code == 0
    return folder


def test_the_site_links_up_and_stores_plotly_once(site):
    for path in site.glob("*.html"):
        text = path.read_text("utf-8")
        assert len(text) < 2e6
        assert NOTICE in text or path.name == "sheet-d100.html"
        assert "Run All Cells" not in text
        for link in set(re.findall(r'(?:href|src)="([^"]+)"', text)) - {"data:,"}:
            name, _, heading = link.partition("#")
            target = (site / name).read_text("utf-8")
            assert not heading or f'id="{heading}"' in target, link
    assert command("site", site).exit_code == 2


def test_every_page_of_the_site_draws(site, page):
    for path in sorted(site.glob("[0-9i]*.html")):
        page.goto(path.as_uri())
        expect(page.locator(".js-plotly-plot")).to_have_count(page.locator(".explorer").count())
        assert fits_the_screen(page), path.name


def test_the_site_is_explorable(site, page):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="6. Ramming").last.click()
    lab = page.locator(".lab", has_text="Through the wall")
    lab.get_by_role("combobox").first.select_option(label="Thick steel")
    expected = ask("break-cover", vehicle="compact-groundcar", cover="thick-steel").sentence
    expect(lab.locator(".vrw-sentence")).to_have_text(expected)
    card = page.locator(".card", has_text="DEX + Evasion is")
    card.get_by_role("textbox").fill(
        f"{pose(QUIZZES['ramming'].exercises[3], 0, Table()).right:.0f}%"
    )
    card.get_by_role("textbox").press("Enter")
    expect(card).to_contain_text("✓ Right.")
    prompts = set()
    for _ in range(10):
        prompts.add(card.locator(".prompt").inner_text())
        card.get_by_role("button").click()
    assert len(prompts) == 10
    page.goto((site / "11_reference.html").as_uri())
    page.get_by_role("searchbox").fill("do passengers take the 6d6?")
    expect(page.locator(".search .entry:visible").first).to_contain_text("What Whiplash does")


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
