"""A page's sections and preview, and the search of a site that isn't ours."""

import json

from rules_lib import Table
from rules_lib._workbook.site.frame import Frame
from rules_lib._workbook.site.searching import search_site

TITLES = {"index.html": "Tall Ships", "guns.html": "Guns", "example.html": "A shared example"}
PROSE = {
    "index.html": {
        "a": "<h1>Tall Ships</h1><p><strong>Game: ours</strong></p><p>Wind &amp; <em>sail</em>.</p>"
        "<h2>Ramming</h2><p>A ship that rams another holes it.</p><h3>Oars</h3>",
        "b": '<h2>Ramming</h2><h2>&lt;img src=x&gt; "Fog"</h2><p>Lookouts are blind in fog.</p>',
    },
    "guns.html": {"a": f'<h1>Guns</h1><p>{"Fire a broadside. " * 30}<img src="art/gun.png"></p>'},
}


def found(words, titles=TITLES, prose=PROSE):
    listed = json.loads(Frame(titles, prose, None).scripts()["sections.js"].partition("=")[2])
    return search_site(words, listed, Table())


def test_a_page_lists_its_own_sections_and_neighbours():
    frame = Frame(TITLES, PROSE, None)
    page = frame.pages["index.html"]
    assert [s.anchor for s in page.contents] == ["Ramming", "Ramming-", '<img-src=x>-"Fog"']
    assert '<h2 id="&lt;img-src=x&gt;-&#34;Fog&#34;">' in page.prose["b"]
    assert frame.beside("index.html", 1).title == "Guns"
    assert frame.beside("index.html", -1) is frame.beside("guns.html", 1) is None
    assert frame.beside("example.html", -1) is None


def test_a_heading_keeps_its_authors_id():
    html = '<h1>Guns</h1><h2 id="shot">Round shot</h2>'
    page = Frame(TITLES, {"guns.html": {"a": html}}, None).pages["guns.html"]
    assert [section.anchor for section in page.contents] == ["shot"]
    assert page.prose["a"].endswith('<h2 id="shot">Round shot</h2>')


def test_a_preview_has_the_opening_words_and_a_picture_only_with_an_address():
    frame = Frame(TITLES, PROSE, "https://example.org/ships/")
    assert frame.pages["index.html"].description.startswith("Wind & sail. A ship")
    long = frame.pages["guns.html"].description
    assert 180 < len(long) <= 200 and long.endswith("…")
    assert frame.picture_of("index.html") == "https://example.org/ships/preview.png"
    assert frame.picture_of("guns.html") == "https://example.org/ships/art/gun.png"
    assert frame.pictures()["preview.png"].startswith(b"\x89PNG")
    assert Frame(TITLES, PROSE, None).pictures() == {}


def test_another_games_site_offers_its_own_sections_and_none_of_our_rules():
    html = found("what happens when I ram?")["html"]
    assert 'href="index.html#Ramming"' in html and "vrw-rule" not in html
    assert "<img" not in found("fog")["html"] and "Lookouts" in found("fog")["html"]
    assert found("can I shoot out the tires?")["summary"].startswith("Nothing on this site")


def test_a_site_with_one_of_our_chapters_offers_only_that_ones_rules():
    titles = TITLES | {"06_ramming.html": "6. Ramming"}
    prose = PROSE | {"06_ramming.html": {"a": "<h1>6. Ramming</h1>"}}
    assert 'href="06_ramming.html#cell-id=' in found("ramming", titles, prose)["html"]
    assert "07_shooting" not in found("can I shoot out the tires?", titles, prose)["html"]


def test_search_has_the_rules_of_one_of_our_chapters_that_comes_first(monkeypatch):
    first = "rules_lib._workbook.site.addresses._first_on_this_site"
    monkeypatch.setattr(first, lambda: "06_ramming.ipynb")
    found = search_site("whiplash", [["index.html", "Ramming", "", "Ramming", "Cars."]], Table())
    assert "Whiplash" in found["html"]
    assert 'href="index.html#' in found["html"]
