"""The table on the built site: every cell follows it, and what is downloaded is what was seen."""

import tomllib
from contextlib import suppress

from bs4 import BeautifulSoup
from helpers import ROOT, written
from house_table import HOUSE_TABLE
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect
from visitor import download, press, type_in, upload

PAGES = [
    "index.html" if path.name.startswith("00") else f"{path.stem}.html"
    for path in sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
]
SUMS = """[...document.querySelectorAll("[data-sum]")].map((slot) =>
  `${slot.closest(".cell").id} ${slot.dataset.sum}`)"""


def page_of(site, names, keeps_lab=lambda source: False):
    """Some chapters' cells as one page. The labs are left out: test_chapter_labs.py has them."""
    page = BeautifulSoup((site / PAGES[0]).read_bytes(), "html.parser")
    page.main.clear()
    for name in names:
        for cell in BeautifulSoup((site / name).read_bytes(), "html.parser").select(".cell"):
            cell["id"] = cell["id"].replace("=", f"={name}/")
            if cell.select(".still") and not keeps_lab(cell["data-source"]):
                cell["data-source"] = cell["data-source"].partition("book.")[0]
                cell.select_one(".outputs").clear()
            page.main.append(cell)
    return page


def serve(visitor, name, page):
    reply = {"body": str(page), "content_type": "text/html"}
    visitor.context.route(visitor.url + name, lambda route: route.fulfill(**reply))


def test_every_text_of_every_chapter_equals_a_reload(visit, host, site, tmp_path):
    """From a table of house rules back to the site's, under which the build ran each cell.

    The chapters share a page, to spare a start of Python for each. The change is in another tab.
    """
    visitor = visit(host.url, service_workers="block")
    whole = page_of(site, PAGES)
    bench = page_of(site, ["09_designers_bench.html"], lambda source: "table_editor" in source)
    serve(visitor, "whole.html", whole)
    serve(visitor, "bench.html", bench)
    visitor.open("bench.html")
    editor = visitor.page.locator(".vrw-table-editor")
    upload(editor, "Open a table.toml", written(tmp_path, HOUSE_TABLE))
    expect(visitor.banner).to_contain_text("own game")
    visitor.wait_until_saved()
    page = visitor.in_another_tab("whole.html").page
    built = [
        f"{slot.find_parent(class_='cell')['id']} {slot['data-sum']}"
        for slot in whole.select("[data-sum]")
    ]
    moved = set(page.evaluate(SUMS)) - set(built)
    assert all(any(name in text for text in moved) for name in PAGES)
    press(editor, "Back to the site's table")
    with suppress(PlaywrightTimeout):  # The comparison says which cells are behind.
        page.wait_for_function(f"(built) => `${{{SUMS}}}` === `${{built}}`", arg=built, polling=250)
    assert page.evaluate(SUMS) == built


def test_a_download_is_refused_until_it_is_what_the_editor_shows(visitor):
    visitor.open("09_designers_bench.html")
    editor = visitor.page.locator(".vrw-table-editor")
    type_in(editor, "d6 in a ram", -5)
    type_in(editor, "DV of a jump", 20)
    expect(visitor.banner).to_contain_text("20 (house rule)")
    press(editor, "Download table.toml")
    expect(editor.locator(".vrw-refusal")).to_contain_text("d6 in a ram")
    type_in(editor, "d6 in a ram", 8)
    expect(editor.locator(".vrw-refusal")).to_have_count(0)
    saved = tomllib.loads(download(editor, "Download table.toml").decode())
    assert saved["house_rules"] == {"ram_dice": 8, "jump_dv": 20}
    press(editor, "Back to the book's rules")
    expect(visitor.banner).to_contain_text("default rulings")
    visitor.reload()
    press(editor, "Undo “Back to the book's rules”")
    expect(visitor.banner).to_contain_text("20 (house rule)")
