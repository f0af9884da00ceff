"""Markdown in notes, and a handout's title."""

import pytest
from bs4 import BeautifulSoup
from helpers import RAM, command, written

from rules_lib import Workbook, ask, save_page
from rules_lib._workbook.display.notes import notes_html
from rules_lib._workbook.files.post import as_post

NOTES = "**Bold** and *slanted*.\n\n- one\n- [two](https://example.org/a?b=1&c=2)\n\n<b>raw</b>"


def soup(html):
    return BeautifulSoup(str(html), "html.parser")


def test_a_page_a_lab_and_an_answer_show_the_same_notes(tmp_path):
    answer, lab = (
        ask("ram", notes=NOTES, **Workbook().lab("ram").answer.inputs),
        Workbook().lab("ram"),
    )
    lab.open_answer(answer)
    save_page(answer, tmp_path / "page.html", controls="sp")
    for html in ((tmp_path / "page.html").read_text(), lab._heading.value, answer.html()):
        notes = soup(html).select_one(".vrw-notes")
        assert (notes.strong.text, notes.em.text, len(notes("li"))) == ("Bold", "slanted", 2)
        assert notes.a["href"] == "https://example.org/a?b=1&c=2"
        assert "<b>raw</b>" in notes.text and not notes.b
    assert "Bold and slanted. • one • two" in as_post(answer)


@pytest.mark.parametrize(
    "notes",
    [
        "[x](javascript:alert(1)) [x](JaVaScRiPt&#58;alert(1)) [x](data:text/html,x) [x](/api)",
        "![x](https://example.org/x.png) <img src=x onerror=alert(1)> *",
        '[x](https://example.org/"onmouseover="alert(1) "t") <javascript:alert(1)>',
        "- a\n<script>alert(1)</script>\n- b\n# big\n<div>\n\n<style>*{}</style>",
        "[" * 900 + "*a" * 40,
        "- " * 5000 + "*",
        "*" * 100_000,
    ],
    ids=range(7),
)
def test_nothing_runs_or_is_fetched(notes):
    for tag in soup(notes_html(notes))():
        assert tag.name in {"p", "a", "ul", "li", "em", "strong", "br", "hr"}
        assert tag.attrs.keys() <= {"href", "target", "rel", "class"}
        assert tag.get("href", "https://").startswith("https://")


def test_dice_and_names_are_not_emphasis():
    notes = "2d6*2 + 1d4*3 for ram_dice and target_hp"
    assert soup(notes_html(notes)).text.strip() == notes


@pytest.mark.parametrize("copies", [1, 2])
def test_a_handout_takes_a_title(tmp_path, copies):
    files, page = [written(tmp_path, RAM)] * copies, tmp_path / "page.html"
    ran = command("export", *files, "-o", page, "--title", "<i>Tonight</i>", "--controls", "sp")
    assert ran.exit_code == 0, ran.output
    shown = soup(page.read_text())
    assert [tag.text for tag in (shown.title, *shown("h1"))] == ["<i>Tonight</i>"] * 2
