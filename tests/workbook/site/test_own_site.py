"""A designer's own folder as a site. Builds are slow, so each test checks much of one."""

import base64
import gzip
import json
import lzma
import re
import shutil

import pytest
from helpers import command
from photos import PLACE, photo
from playwright.sync_api import expect
from try_page import TryPage
from visitor import hosted, press, type_in

from rules_lib import ask
from rules_lib._workbook.files.chapters import TABLE_VARIABLE, originals
from rules_lib._workbook.files.link import to_link
from rules_lib._workbook.files.scenario import to_text
from rules_lib._workbook.site import baking, remedies

# Building our own site fills the cache that these builds start from.
pytestmark = pytest.mark.usefixtures("site")

SECRET = "The butler did it"
OURS = r"Talsorian|Cyberpunk|\bRED\b|d100|[Dd]esigner.{1,5}s own|own rule|scenes|your table"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="20"/>'
MODULE = '''from pathlib import Path
from rules_lib import question

ROUNDS = int(Path("data/rounds.txt").read_text())

def never_called():
    from far.off import BONUS

@question
def flee(dice, lead: int = 0):
    """Fleeing."""
    for _ in range(ROUNDS):
        lead += dice.roll("d2") * 2 - 3
    return {"away": lead > 0}
'''
PROSE = r"""Fines are $5 and $10. The chance is $\frac{k}{2^n}$. <!-- SECRET -->

![The map](<pictures/the map.svg>) <img src="attachment:image.svg" onload="alert(1)">

<script>alert(1)</script>

[Back](01_first_chapter.ipynb), [on](draft.ipynb) or [out](../outside.txt).
""".replace("SECRET", SECRET)
TABLE = f"""format = 2
red_vehicles = [{{ name = "Truck", hp = 88, seats = 3, move = 15, notes = "{SECRET}" }}]
"""


def prose(source, **more):
    return {"cell_type": "markdown", "source": source, "metadata": {}, **more}


def code(source, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], **more}


def notebook(*cells):
    """As Jupyter saved them before cells had ids."""
    return json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells})


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def build(folder, *options):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(TABLE_VARIABLE, raising=False)
        return command("site", folder / "public", "--from", folder, *options)


def everything_in(site):
    files = [path.read_bytes() for path in site.iterdir()]
    packs = (path.read_bytes().split(b'"')[1] for path in site.glob("pack-*.js"))
    for pack in map(base64.b64decode, packs):
        files.append((lzma if pack.startswith(b"\xfd7zXZ") else gzip).decompress(pack))
    return b"".join(files)


@pytest.fixture(scope="module")
def game(site, tmp_path_factory):
    """The folder, with its site inside it, and what the build said."""
    folder = tmp_path_factory.mktemp("own") / "game"
    command("new", folder)
    pasted = {"image.svg": {"image/svg+xml": base64.b64encode(SVG.format(70).encode()).decode()}}
    stored = [{"output_type": "stream", "name": "stdout", "text": SECRET}]
    chase = notebook(
        code("import math, rules_lib\nfrom chases import flee\nmath.tau = 'leaked'", id="same"),
        {"cell_type": "raw", "source": SECRET, "metadata": {}},
        code(""),
        prose("## The chase\n\n" + PROSE, attachments=pasted, id="same"),
        code("rules_lib.Workbook.open().lab(flee)", outputs=stored),
        code("a = rules_lib.Workbook.open().ask(flee)\nprint(a.exact, a.results['p_away'])"),
        code("open('log.txt', 'w').close()\nlater = lambda: open('late.csv')"),
    )
    strays = ("stray.py", "random.py", "notes.md", "log.txt", "late.csv", "examples/07-mine.toml")
    fill(folder, dict.fromkeys((*strays, "scenes/kept.toml", "../outside.txt"), SECRET))
    files = {
        "02_chase.ipynb": chase,
        "draft.ipynb": notebook(prose(SECRET)),
        "03_odd name & #1.ipynb": notebook(code("import math, rules_lib.red\nprint(math.tau)")),
        "chases.py": MODULE,
        "far/off.py": "BONUS = 100",
        "data/rounds.txt": "41",
        "pictures/the map.svg": SVG.format(50),
        "table.toml": TABLE,
    }
    fill(folder, files)
    built = build(folder)
    assert built.exit_code == 0, built.output
    return folder, built.output


def test_it_publishes_what_the_chapters_use_and_says_so(game):
    folder, said = game
    site = folder / "public"
    pages = ["index.html", "02_chase.html", "03_odd-name-1.html"]
    assert {path.name for path in site.glob("*.html")} - {"try.html", "example.html"} == {*pages}
    assert said.partition("of yours:\n")[2].splitlines()[:5] == [
        "  Chapters: 01_first_chapter.ipynb, 02_chase.ipynb, 03_odd name & #1.ipynb",
        "  Modules: chases.py, far/off.py",
        "  Data files: data/rounds.txt",
        "  Pictures and linked files: pictures/the map.svg, image.svg (pasted into 02_chase.ipynb)",
        "  Vehicles: Truck",
    ]
    assert "late.csv isn't published" in said
    assert "../outside.txt is outside" in said
    published = everything_in(site)
    assert b"BONUS = 100" in published
    assert SECRET.encode() not in published
    assert b"Everyone at the table turns to the GM" not in published

    first, chase, odd = ((site / name).read_text("utf-8") for name in pages)
    assert "<title>Lantern and Key</title>" in first
    assert 'href="try.html"' in first
    assert not re.search("Talsorian|Vehicle Rules Workbook|Temml", first)
    assert 'class="vrw-game">Lantern and Key<' in first
    for name in (*pages, "example.html", "try.html"):
        assert not re.search(OURS, (site / name).read_text("utf-8")), name
    assert "<title>The chase</title>" in chase
    assert "Fines are $5 and $10." in chase
    assert "<title>Odd name &amp; #1</title>" in odd
    assert "6.283185307179586" in odd
    # 41 even steps end ahead half the time. Playing all 2**41 paths couldn't give that exactly.
    assert re.search(r"True (0\.5|0\.49999999|0\.50000000)", chase)


def test_its_pages_are_live(game, visit):
    with hosted(game[0] / "public") as host:
        visitor = visit(host.url)
        page = visitor.page
        page.on("dialog", lambda _: visitor.errors.append("A chapter's text ran as a script."))
        visitor.open("index.html")
        # Two or more of four dice, each at one in three: 33 in 81.
        expect(visitor.labs.first).to_contain_text("Opens: 40.7%")
        expect(page.locator(".editor[open]")).to_have_count(1)
        expect(page.locator("#status")).to_have_text("Works offline", timeout=60_000)
        visitor.open("02_chase.html")
        type_in(visitor.labs.first, "Lead", 50)
        expect(visitor.labs.first).to_contain_text("Away: 100%", timeout=30_000)
        widths = page.locator(".prose img").evaluate_all("all => all.map(i => i.naturalWidth)")
        assert widths == [50, 70]
        expect(page.locator("math mfrac")).to_be_visible()
        expect(page.locator(".prose")).to_contain_text("<script>alert(1)</script>")
        expect(page.get_by_role("link", name="Back", exact=True)).to_have_attribute(
            "href", "index.html"
        )


def test_the_notice_comes_only_with_red(game, visit):
    with hosted(game[0] / "public") as host:
        visitor = visit(host.url)
        body = visitor.page.locator("body")
        visitor.open(
            to_link(host.url, to_text(ask("ram", vehicle="roadbike", target="cover", target_hp=5)))
        )
        expect(visitor.page.locator("footer")).to_contain_text("R. Talsorian Games")
        visitor.open("try.html")
        try_page = TryPage(visitor)
        try_page.wait()
        expect(try_page.lab.locator(".vrw-game")).to_have_text("Lantern and Key")
        try_page.run("print(len(red.Vehicle.stock()))")
        expect(try_page.shown).to_contain_text("R. Talsorian Games")
        try_page.run("red = [1, 6]\nprint('Sixes:', red.count(6))")
        expect(try_page.shown).to_contain_text("Sixes: 1")
        for part in (try_page.shown, body):
            expect(part).not_to_contain_text("Talsorian")


def test_beside_our_games_a_rule_is_a_designers_own(game, tmp_path):
    folder = shutil.copytree(game[0], tmp_path / "game")
    asked = "rules_lib.ask('ram', vehicle='roadbike', target='cover', target_hp=5)"
    printed = f"import rules_lib\nprint({asked}.sentence)"
    fill(folder, {"02_chase.ipynb": notebook(code(printed))})
    assert build(folder, "--force").exit_code == 0
    first = (folder / "public" / "index.html").read_text("utf-8")
    assert 'class="vrw-game">Designer&#39;s own<' in first and "Talsorian" in first


def test_a_second_build_runs_only_what_changed_and_is_never_stale(game, tmp_path):
    folder = shutil.copytree(game[0], tmp_path / "game")

    def rebuilt(files):
        fill(folder, files)
        built = build(folder, "--force")
        assert built.exit_code == 0, built.output
        pages = "".join(path.read_text("utf-8") for path in folder.glob("public/[0i]*.html"))
        return re.findall(r"Running (\d\d)", built.output), pages

    text = (folder / "02_chase.ipynb").read_text().replace("Fines are", "In Cyberpunk RED they are")
    ran, pages = rebuilt({"02_chase.ipynb": text, "pictures/the map.svg": SVG.format(51)})
    assert (ran, "In Cyberpunk RED they are" in pages, "Talsorian" in pages) == ([], True, True)
    assert [p.read_text() for p in folder.glob("public/the-map.*")] == [SVG.format(51)]
    ran, pages = rebuilt({"data/rounds.txt": "2"})
    assert (ran, "True 0.25<" in pages.replace("\n", "")) == (["02"], True)
    ran, pages = rebuilt({"chases.py": MODULE.replace("lead > 0", "lead >= 0")})
    assert (ran, "True 0.75<" in pages.replace("\n", "")) == (["02"], True)
    (folder / "03_odd name & #1.ipynb").unlink()
    ran, pages = rebuilt({"table.toml": "format = 2\nhouse_rules = { ram_dice = 8 }"})
    assert sorted(ran) == ["01", "02"]
    assert not (folder / "public/03_odd-name-1.html").exists()


@pytest.mark.parametrize(
    ("cell", "line", "remedy"),
    [
        (code("x = 1\n1 / 0"), 2, "ZeroDivisionError.*Mend the cell"),
        (
            code("from rules_lib import load\nload('examples/07-sit-still.toml').frame()"),
            2,
            "pandas.*browser",
        ),
        (code("def later():\n    import matplotlib.pyplot"), 2, "browser lacks.*plotly"),
        (code("x = 1\n%matplotlib inline"), 2, "no magics"),
        (code("\n\ninput('Name?')"), 3, "can't wait for typing"),
        (code("open('scenes/kept.toml')"), 1, "never published"),
        (code("open('linked.txt')"), 1, "outside the chapters' folder"),
        (code("x = 1\nwhile True: pass"), 2, "still running"),
        (prose("A\n![](../outside.png)"), 2, "outside the chapters' folder"),
        (prose("A\n![](https://example.org/a.png)"), 2, "Save the picture"),
        (prose("A\n$\\frak{$"), 2, "Mend the formula"),
    ],
)
def test_a_fault_stops_it_with_the_place_and_a_remedy(tmp_path, monkeypatch, cell, line, remedy):
    if "while" in cell["source"]:
        for module in (baking, remedies):
            monkeypatch.setattr(module, "CELL_SECONDS", 2)
    folder = tmp_path / "game"
    strays = dict.fromkeys(("scenes/kept.toml", "../outside.png"), SECRET)
    fill(folder, strays | {"07_bad.ipynb": notebook(prose("# Bad"), code(""), cell)})
    (folder / "linked.txt").symlink_to(tmp_path / "outside.png")
    built = build(folder)
    assert built.exit_code == 2
    assert re.search(f"(?s)07_bad.ipynb: cell 3, line {line}: .*{remedy}", built.stderr)
    assert not (folder / "public").exists()


def test_no_file_with_vehicles_notes_is_published(tmp_path):
    cars = "name,hp,seats,move{}\nTruck,88,3,15{}\n"
    reading = "import rules_lib\nfor name in ('cars.csv', 'examples/garage.csv'): open(name).read()"
    chapter = notebook(prose("[Ours](ours.toml)"), code(reading))
    garage = (originals() / "examples/garage.csv").read_text("utf-8")
    files = {"cars.csv": cars.format(",owner", f",{SECRET}"), "ours.toml": TABLE}
    fill(tmp_path, files | {"01_a.ipynb": chapter, "examples/garage.csv": garage})
    for name, mended in (("ours.toml", "format = 2"), ("cars.csv", cars.format("", ""))):
        assert re.search(f"{name}: has notes.*Truck.*{SECRET}", build(tmp_path).stderr)
        assert not (tmp_path / "public").exists()
        fill(tmp_path, {name: mended})
    assert build(tmp_path).exit_code == 0


SHOWING = """import base64, ipywidgets as w, plotly.graph_objects as go
text = base64.b64encode(open("read.jpg", "rb").read()).decode()
w.HTML(f'<img alt="" src="data:image/jpeg;base64,{text}">')"""
INTERACTING = """@w.interact(bars=w.IntText(2))
def draw(bars):
    print("Each has", 12 // bars)
    go.Figure(go.Bar(y=[1] * bars)).show()"""
LOGGING = """log, more = w.Output(), w.Button(description="More")
log.append_stdout("<b>First</b>\\n")
log.append_display_data(w.Label("Second"))
more.on_click(log.capture()(lambda _: print("Third")))
display(more, log)"""


@pytest.fixture(scope="module")
def album(site, tmp_path_factory):
    """A site with a photo in it by every way that there is, and with an author's own widgets."""
    folder = tmp_path_factory.mktemp("album")
    for name in ("shown.jpeg", "linked.jpg", "read.jpg"):
        (folder / name).write_bytes(photo("JPEG"))
    text = base64.b64encode(photo("JPEG")).decode()
    address = f"data:image/jpeg;base64,{text}"
    markdown = f"![](shown.jpeg) ![](attachment:a.jpg) ![]({address}) [Ours](linked.jpg)"
    first = prose(markdown, attachments={"a.jpg": {"image/jpeg": text}})
    cells = map(code, (SHOWING, f"unused = '{address}'", INTERACTING, LOGGING))
    fill(folder, {"01_a.ipynb": notebook(first, *cells)})
    built = build(folder)
    assert built.exit_code == 0, built.output
    return folder / "public"


def test_no_photo_says_where_it_was_taken(album):
    page = (album / "index.html").read_text("utf-8")
    inline = re.findall(r"data:image/jpeg;base64,([\w+/=]{99,})", page)
    assert len(inline) >= 2
    assert PLACE not in everything_in(album) + b"".join(map(base64.b64decode, inline))


def test_an_authors_own_widgets_work_as_in_jupyter(album, visit):
    with hosted(album) as host:
        visitor = visit(host.url)
        visitor.open("index.html")
        page = visitor.page
        sizes = "all => all.map(i => [i.naturalWidth, i.naturalHeight])"
        assert page.locator("main img").evaluate_all(sizes) == [[32, 64]] * 4
        drawing, log = page.locator(".widget-output").all()
        for bars, words in ((3, "Each has 4"), (0, "ZeroDivisionError"), (6, "Each has 2")):
            type_in(page, "bars", bars)
            expect(drawing).to_contain_text(words)
            expect(drawing.locator(".bars .point")).to_have_count(bars)
            expect(drawing.locator(".printed, .vrw-refusal")).to_have_count(1)
        press(page, "More")
        expect(log).to_have_text(re.compile(r"^<b>First</b>\s*Second\s*Third\s*$"))


def test_a_folder_that_is_no_workbook_is_refused(tmp_path):
    assert "isn't a folder" in build(tmp_path / "nowhere").stderr
    assert "has no chapters" in build(tmp_path).stderr
    fill(tmp_path, {"01_a.ipynb": "[]"})
    assert "01_a.ipynb: isn't a notebook" in build(tmp_path).stderr
    fill(tmp_path, dict.fromkeys(("01_a.ipynb", "02_b c.ipynb", "02_b-c.ipynb"), notebook()))
    assert "same page" in build(tmp_path).stderr
