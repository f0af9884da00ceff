"""The site's pages: what they show before Python starts, and that all of it then works."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest
from accessible import faults, faults_of_appearance, make_dark_and_wide
from helpers import CHAPTERS, command, each_chapter
from markupsafe import escape
from playwright.sync_api import expect
from visitor import download, expect_code, hosted, open_tab, press, run_in, type_in

from rules_lib import load
from rules_lib._workbook.answers.attribution import NOTICE
from rules_lib._workbook.custom_rules.line_limit import SUSPICIOUS_SECONDS

LAYOUT = """[...document.querySelectorAll(".cell, .noUi-handle")].filter(part => part.offsetParent)
  .flatMap(part => [part.offsetHeight, part.getBoundingClientRect().x])"""
UNFOLD = """() => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  for (const line of document.querySelectorAll(".vrw-opens:not(.mod-active)")) line.click();
}"""
FITS = "document.documentElement.scrollWidth <= innerWidth"
# 6d6 is over 24 in 9,597 of its 46,656 ways.
OPENING = "The cover is destroyed 20.6% of the time."
EVERY_EXAMPLE = """
import json
from rules_lib import ask
from rules_lib._workbook.files.examples import examples
from rules_lib._workbook.topics import QUESTIONS, question_named

def told(a):
    return [a.results, a.sentence, [step.text for step in (*a.steps, *(a.roll or ()))]]

seen = {q: told(ask(q, **question_named(q).example, seed=7)) for q in QUESTIONS}
seen |= {name: told(answer) for name, answer in examples().items()}
text = json.dumps(seen)
print(len(text))
"""


def page_of(chapter):
    return "index.html" if chapter == CHAPTERS[0] else f"{chapter.stem}.html"


def test_the_pages_link_up_and_carry_their_notices(site):
    for path in site.glob("*.html"):
        text = path.read_text("utf-8")
        assert NOTICE in text
        assert "Run All Cells" not in text
        for link in set(re.findall(r'(?:href|src)="([^"]+)"', text)) - {"data:,"}:
            name, _, place = unquote(link).partition("#")
            target = (site / name).read_text("utf-8") if name else text
            assert not place or f'id="{escape(place)}"' in target, link
    licences = (site / "licences.txt").read_text("utf-8")
    for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"):
        assert name in licences
    for name in ("pydantic_core-", "plotly.js-cartesian", "nouislider", "@jupyter-widgets/base"):
        assert f"\n{name}" in licences
    assert "already exists" in command("site", site).output


def test_without_npm_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    built = command("site", tmp_path / "site")
    assert (built.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "apt install npm" in built.output


def test_a_page_reads_with_no_scripts(visit, site):
    page = visit(f"{site.as_uri()}/", java_script_enabled=False).page
    page.goto((site / "06_ramming.html").as_uri())
    expect(page.locator(".vrw-rules-card")).to_contain_text("6d6")
    expect(page.locator(".vrw-answer").first).to_contain_text(OPENING)
    expect(page.locator(".starting").first).to_be_hidden()


@each_chapter
def test_a_chapter_starts_on_a_phone_without_a_jump(on_a_phone, path):
    page = on_a_phone.page
    page.add_init_script(f"addEventListener('DOMContentLoaded', () => window.was = {LAYOUT})")
    held = []
    page.route("**/worker.*.js", lambda route: held.append(route))
    page.goto(on_a_phone.url + page_of(path), wait_until="domcontentloaded")
    expect(page.locator(".starting").last).to_have_text("Loading…")
    sentences = page.locator(".vrw-answer").all_text_contents()
    assert faults(page) == []
    (python,) = held
    python.continue_()
    on_a_phone.wait()
    expect(page.locator(".still, .vrw-refusal:visible")).to_have_count(0)
    expect(page.locator(".vrw-answer")).to_have_text(sentences, timeout=120_000)
    expect(page.locator(".vrw-progress:visible")).to_have_count(0, timeout=120_000)
    for lab in on_a_phone.labs.all():
        expect(lab.locator(".main-svg, .vrw-board").first).to_be_visible()
    assert page.evaluate(LAYOUT) == pytest.approx(page.evaluate("was"), abs=2)
    assert page.evaluate(FITS)
    assert faults_of_appearance(page) == []
    page.evaluate(UNFOLD)
    for lab in on_a_phone.labs.all():
        expect(lab.locator(".vrw-tabs").first).to_be_visible()
    make_dark_and_wide(page)
    assert faults(page) == []


def close_enough(got, expected):
    """The last bit of a float can depend on the order of a sum."""
    if isinstance(expected, dict):
        return got.keys() == expected.keys() and all(close_enough(got[k], expected[k]) for k in got)
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(close_enough, got, expected))
    return got == (pytest.approx(expected, rel=1e-12) if isinstance(expected, float) else expected)


def test_every_example_gives_what_cpython_gives(on_a_phone):
    exec(EVERY_EXAMPLE, names := {})
    expected = json.loads(names["text"])
    on_a_phone.open("09_designers_bench.html")
    cell = on_a_phone.page.locator(".shows-its-code").last
    run_in(cell, EVERY_EXAMPLE)
    printed, text, most = cell.locator(".printed"), "", 19_000  # A longer printout is cut short.
    for start in range(0, int(printed.text_content()), most):
        run_in(cell, f"print({start}, text[{start}:{start + most}], sep=':')")
        expect(printed).to_contain_text(re.compile(f"^{start}:"))
        text += printed.text_content().partition(":")[2].removesuffix("\n")
    got = json.loads(text)
    assert got.keys() == expected.keys() and len(got) > 40
    assert [name for name in got if not close_enough(got[name], expected[name])] == []
    # An export keeps to its time by this clock, which a browser's Python needn't have.
    run_in(cell, "from time import process_time as t\nt0 = t(); sum(range(10**6)); print(t() > t0)")
    expect(printed).to_have_text("True")


def test_a_lab_works_by_touch_and_follows_the_theme(on_a_phone):
    on_a_phone.open("index.html")
    page, lab = on_a_phone.page, on_a_phone.labs.first
    lab.locator(".noUi-base").first.scroll_into_view_if_needed()
    box = lab.locator(".noUi-handle").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    screen = page.context.new_cdp_session(page)
    for kind, at in (("Start", x), ("Move", x - 30), ("Move", 1), ("End", None)):
        page.wait_for_timeout(300)  # After a flick, the browser would ignore the next tap.
        points = [{"x": at, "y": y}] if at else []
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(lab.locator(".vrw-answer")).to_contain_text("The cover is destroyed 100% of the time")
    lab.get_by_role("button", name="Roll ×100").tap()
    expect(lab.locator(".legend")).to_contain_text("Your rolls")
    for scheme, ink in (("dark", "rgb(232, 232, 232)"), ("light", "rgb(33, 33, 33)")):
        page.emulate_media(color_scheme=scheme)
        expect(lab.locator(".xtick text").first).to_have_css("fill", ink)


def test_dice_exercises_studies_and_downloads(visitor, tmp_path):
    visitor.open("06_ramming.html")
    page, lab = visitor.page, visitor.labs.first
    type_in(lab, "Or your own dice", "6+6+6+6+1+1")
    expect(lab.locator(".vrw-roll")).to_contain_text("26")
    guess = page.locator(".vrw-quiz").first
    guess.get_by_role("radio").first.check()
    expect(guess.locator(".vrw-verdict")).to_be_visible()
    type_in(lab, "Target's HP", 36)
    open_tab(lab, "Share")
    for label, name in (("Save", "case.toml"), ("Export", "case.html")):
        (tmp_path / name).write_bytes(download(lab, label))
        assert load(tmp_path / name).inputs["target_hp"] == 36
    assert download(lab, "Save picture").startswith(b"\x89PNG")
    exported = visitor.context.new_page()
    visitor.allowed.append(tmp_path.as_uri())
    exported.goto((tmp_path / "case.html").as_uri())
    expect(exported.locator(".main-svg").first).to_be_visible()
    open_tab(lab, "Sweep")
    expect(lab.locator(".vrw-study-plot .main-svg").first).to_be_visible()
    assert b"p_target_down" in download(lab, "Download CSV")


def test_search_lands_on_the_rule(visitor):
    visitor.open("12_reference.html")
    search = visitor.page.locator(".vrw-search")
    search.get_by_role("textbox").fill("What happens when I hit another car?")
    expect(search.locator(".vrw-rule").first).to_contain_text("Ramming")
    search.get_by_role("link").first.click()
    rule = visitor.page.locator(".vrw-is-R9").first
    expect(rule).to_have_css("outline-style", "solid")
    visitor.wait()
    expect(rule).to_be_in_viewport()
    expect(rule).to_have_css("outline-style", "solid")


def test_states_merge_and_icepool_is_fetched_when_it_is_imported(visit, host):
    visitor = visit(host.url, service_workers="block")
    visitor.open("11_chase_workshop.html")
    cell = visitor.page.locator(".shows-its-code").last
    run_in(cell, "import sys\nprint(book.ask(chase, head_start=7).exact, 'icepool' in sys.modules)")
    expect(cell.locator(".printed")).to_have_text("True False")
    host.requests.clear()
    rule = "import icepool\nSTAT = icepool.d6.highest(4, 3)\n"
    rule += "@question\ndef stat(dice):\n    return dice.pick(STAT)\n"
    asked = "ways = book.ask(stat).odds('result')[18] * 6**4\n"
    run_in(cell, rule + asked + "print(round(ways), 'icepool' in sys.modules)")
    # Four sixes, or three and one of five other faces in any of four places.
    expect(cell.locator(".printed")).to_have_text("21 True")
    assert any("icepool" in path for path, _ in host.requests)


def test_a_designer_edits_a_rule(visitor):
    visitor.open("10_collision_workshop.html")
    cell = visitor.page.locator(".cell[data-source*='def crash']")
    lab, original = visitor.labs.first, cell.get_attribute("data-source")
    rule = """@question(chart=lambda odds: {"data": [{"type": "pie", "values": [1, 2]}]})
def crash(dice, band: int = 3):
    return {"wrecked": dice.roll("d8") <= band}"""
    run_in(cell, rule)
    expect(lab.locator(".vrw-answer")).to_contain_text("50%")
    expect(lab.locator(".pielayer .slice")).to_have_count(2)
    type_in(lab, "Band", 1)
    run_in(cell, rule.replace("d8", "d10"))
    expect(lab.locator(".vrw-answer")).to_contain_text("10%")
    run_in(cell, 'book.ask("ram", vehicle="roadbike", target="cover", target_hp=25).figure()')
    expect(cell.locator(".barlayer .point").first).to_be_attached()
    run_in(cell, "type('Odd', (), {'__repr__': lambda _: 1 / 0})()")
    expect(cell.locator(".vrw-refusal")).to_contain_text("ZeroDivisionError")
    run_in(cell, "def crash(dice:")
    expect(cell.locator(".vrw-refusal")).to_contain_text("SyntaxError")
    endless = "@question\ndef crash(dice, band: int = 3):\n    while True: band += 1"
    run_in(cell, endless)
    expect(visitor.page.locator(".cell[data-source^='book.lab(crash']")).to_contain_text(
        "It doesn't seem to end"
    )
    visitor.reload()
    expect_code(cell, endless)
    expect(lab.locator(".vrw-refusal")).to_have_count(0)
    press(cell, "Back to the book's")
    expect_code(cell, original)
    visitor.reload()
    expect_code(cell, original)
    cell.get_by_text("Another version of yours").click()
    press(cell, "Use this one")
    expect_code(cell, endless)


def test_a_slow_download_isnt_taken_for_an_endless_rule(visit, host):
    visitor = visit(host.url, service_workers="block")
    visitor.open("10_collision_workshop.html")
    held = []

    def hold_up(route):
        held.append(route.request.url)
        visitor.page.wait_for_timeout(1000 * (SUSPICIOUS_SECONDS + 1))
        route.continue_()

    visitor.context.route("**/pack-*", hold_up, times=1)
    rule = """@question(chart=lambda odds: {"data": [{"type": "pie", "values": [1, 2]}]})
def crash(dice, band: int = 3):
    return {"wrecked": dice.roll("d8") <= band}"""
    run_in(visitor.page.locator(".cell[data-source*='def crash']"), rule)
    expect(visitor.labs.first.locator(".vrw-answer")).to_contain_text("50%")
    assert held


@pytest.mark.parametrize(
    ("file", "damage", "reason"),
    [
        ("pack-first.js", None, "pack-first.js is missing"),
        ("pack-pyodide.js", 'x="H4sIAAAAAAAAAwMAAAAAAAAAAAA="', "WebAssembly"),
        ("worker.js", None, "worker.js couldn't be loaded"),
    ],
)
def test_if_python_cannot_start_it_says_why(visit, site, tmp_path, file, damage, reason):
    broken = shutil.copytree(site, tmp_path / "broken")
    (path,) = broken.glob(file.replace(".js", ".*.js"))
    path.write_text(damage) if damage else path.unlink()
    with hosted(broken) as host:
        visitor = visit(host.url)
        visitor.open("index.html", until="failed")
        expect(visitor.page.get_by_role("alert")).to_contain_text(reason)
        expect(visitor.labs.first).to_contain_text(OPENING)
        expect(visitor.labs.first.locator(".main-svg").first).to_be_visible()
        expect(visitor.page.locator(".starting").first).to_contain_text("Not live")
        visitor.errors.clear()
