"""A chapter's cells on the site: the editor, its marks, and Stop. Each page load checks much."""

from helpers import written
from playwright.sync_api import expect
from visitor import code_box, expect_code, press, run_in, type_in, upload

WORKSHOP = "10_collision_workshop.html"
RULE = """@question
def crash(dice, band: int = 3):
    roll = dice.roll("d8")
    if band == 7:
        {}
    return {{"wrecked": roll <= band}}"""
BOXES = """(selector) => [...document.querySelectorAll(`.editor[open] > ${selector}`)]
  .map((box) => [box.offsetWidth, box.offsetHeight, box.parentElement.offsetHeight])"""
STUBBORN = """while True:
    try:
        while True: print("again")
    except BaseException: pass"""


def cell_with(visitor, words):
    return visitor.page.locator(f".cell[data-source*='{words}']")


def stop(visitor, where):
    """Returns once the page is live again, and the old Python has gone."""
    (old,) = visitor.page.workers
    with old.expect_event("close"):
        press(where, "Stop")
    visitor.wait()


def test_the_editor_takes_over_in_place_and_marks_mistakes(visit, host):
    visitor = visit(host.url, service_workers="block")
    page, keyboard, seen = visitor.page, visitor.page.keyboard, {}

    def look(route):
        seen.update(boxes=page.evaluate(BOXES, ".source"), stills=page.locator(".still").count())
        route.continue_()

    visitor.context.route("**/code_editor.*", look)
    visitor.open(WORKSHOP)
    assert seen["stills"] == 0, "It was fetched before the labs were live."
    assert seen["boxes"]
    assert page.evaluate(BOXES, ".cm-editor") == seen["boxes"]

    # Tabbing down the page goes through an editor, and changes nothing.
    last = cell_with(visitor, "import sweep")
    run = last.get_by_role("button", name="Run", exact=True)
    last.locator("summary").focus()
    keyboard.press("Tab")
    expect(last.get_by_text("Esc, then Tab")).to_be_visible()
    keyboard.press("Tab")
    expect(run).to_be_focused()
    expect_code(last, last.get_attribute("data-source"))

    code_box(last).click()
    keyboard.press("ControlOrMeta+a")
    keyboard.type("if 1:\nprint(6 * 7)")
    for key, indent in (("Tab", 8), ("ControlOrMeta+z", 4)):
        keyboard.press(key)
        assert last.locator(".cm-line").last.text_content() == " " * indent + "print(6 * 7)"
    colours = "(spans) => new Set(spans.map((span) => getComputedStyle(span).color)).size"
    assert last.locator(".cm-line span").evaluate_all(colours) > 1
    keyboard.press("Shift+Enter")
    expect(last.locator(".printed")).to_have_text("42")
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(run).to_be_focused()

    for source, line, words in (
        ("a = 1\nif a\n    a = 2", "if a", "Line 2: SyntaxError: expected ':'"),
        ("def half(n):\n    return n / 0\nhalf(1)", "return n / 0", "Line 2: ZeroDivisionError"),
        ("a = 1\nb = input('Speed?')", "b = input('Speed?')", "input() can't be used here"),
    ):
        run_in(last, source)
        expect(last.locator(".cm-mistaken")).to_have_text(line)
        expect(last.locator(".vrw-refusal")).to_contain_text(words)
    run_in(last, "for n in range(300_000): print('x' * 99)")
    expect(last.locator(".printed")).to_contain_text("and 29,980,000 more characters")
    expect(page.locator(".cm-mistaken")).to_have_count(0)

    # A rule's mistake is marked in the rule, whether a lab or a later cell comes upon it.
    rule, lab = cell_with(visitor, "def crash"), visitor.labs.first
    run_in(rule, RULE.format("roll += int(input())"))
    expect(lab.locator(".vrw-answer")).to_contain_text("50%")
    type_in(lab, "Band", 7)
    expect(rule.locator(".cm-mistaken")).to_have_text("roll += int(input())")
    expect(rule.locator(".cm-mistake")).to_contain_text("input() can't be used")
    run_in(rule, RULE.format("roll += '<i>'.luck"))
    run_in(last, "a = 1\nbook.ask(crash, band=7)")
    expect(last.locator(".cm-mistaken")).to_have_text("book.ask(crash, band=7)")
    expect(rule.locator(".cm-mistaken")).to_have_text("roll += '<i>'.luck")
    expect(rule.locator(".cm-mistake")).to_contain_text("'<i>'.luck")
    run_in(last, "book.ask(crash, band=6).sentence")
    expect(rule.or_(last).locator(".cm-mistaken")).to_have_count(0)


def test_stop_ends_a_cell_or_a_rule_and_loses_nothing(on_a_phone, tmp_path):
    visitor, page = on_a_phone, on_a_phone.page
    visitor.open("09_designers_bench.html")
    table = written(tmp_path, "format = 2\n[house_rules]\nram_dice = 8\n", "table.toml")
    upload(page.locator(".vrw-table-editor"), "Open a table.toml", table)
    expect(visitor.banner).to_contain_text("8 (house rule)")
    visitor.open(WORKSHOP)
    kept, lab = visitor.kept(), visitor.labs.first
    rule, later = cell_with(visitor, "def crash"), cell_with(visitor, "import sweep")
    books = lab.locator(".vrw-answer").text_content()

    endless = f"crash\n{STUBBORN}"
    code_box(later).fill(endless)
    press(later, "Run")
    expect(page.locator("#busy")).to_contain_text("Python is still working")
    stop(visitor, later)
    expect_code(later, endless)
    expect(later.locator(".editor")).to_contain_text("Stopped.")
    expect(page.locator("#busy")).to_be_empty()

    # The stopped cell uses `crash`, so this would run it again if it weren't held back.
    stuck = RULE.format("roll += band ** 9**9**9")
    run_in(rule, stuck)
    expect(lab.locator(".vrw-answer")).to_contain_text("50%")
    expect(lab.get_by_text("isn't running the code on screen")).to_be_hidden()
    type_in(lab, "Band", 7)
    stop(visitor, page.locator("#busy"))
    expect_code(rule, stuck)
    expect_code(later, endless)
    expect(page.locator(".starting, [inert]")).to_have_count(0)
    expect(lab.get_by_text("isn't running the code on screen")).to_be_visible()
    expect(lab.locator(".vrw-answer")).to_have_text(books)
    type_in(lab, "Band", 1)
    expect(lab.locator(".vrw-answer")).not_to_have_text(books)
    run_in(later, "print(book.table.rules.ram_dice)")
    expect(later.locator(".printed")).to_have_text("8")
    assert visitor.kept() == kept


def test_a_scene_outlives_stop_and_a_python_that_dies(visit, host):
    visitor = visit(host.url, service_workers="block")
    visitor.open("08_at_the_table.html")
    scene, cell = visitor.labs.first, visitor.page.locator(".cell:has(.editor)").first
    press(scene, "Roll it")
    expect(scene.locator(".vrw-answer")).to_contain_text("Round 1")
    board = scene.locator(".vrw-board").inner_text()
    cell.locator("summary").click()
    code_box(cell).fill("9**9**9")
    press(cell, "Run")
    stop(visitor, cell)
    code_box(cell).fill("import os; os._exit(1)")
    press(cell, "Run")
    press(visitor.page.locator("#alert"), "Start it again")
    visitor.wait()
    expect(visitor.page.locator("#alert")).to_be_empty()
    press(scene, "Resume")
    expect(scene.locator(".vrw-board")).to_have_text(board, use_inner_text=True)
