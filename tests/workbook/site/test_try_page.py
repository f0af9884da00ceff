"""The page to try a rule, as its readers use it."""

import base64
import json
import tomllib
import zlib

import nbformat
from accessible import faults
from helpers import code_in_link
from playwright.sync_api import expect
from try_page import TryPage, fixture_link
from visitor import download, open_tab, press, type_in

from rules_lib._workbook.files.link import LinkedCode, to_code_link
from rules_lib._workbook.site.try_page import starters

STUNT = code_in_link(fixture_link("stunt")).code
SLOW = """import time
@question
def slow(dice):
    rolls = [dice.roll("d20") for _ in range(9)]
    time.sleep(0.05)
    return {"odd": hash((*rolls,)) % 2 == 1}
"""


def packed(raw):
    return f"v2.{base64.urlsafe_b64encode(zlib.compress(raw)).decode().strip('=')}Z"


def test_a_link_is_opened_changed_and_sent_back(visit, host, on_a_phone):
    visitor = visit(host.url, permissions=["clipboard-read", "clipboard-write"])
    sender, page = TryPage(visitor), visitor.page
    visitor.open("try.html")
    expect(sender.answer).to_contain_text("27.8%")  # 9 or more on 2d6.
    page.locator("#help summary").press("Tab")
    expect(sender.lab.get_by_role("slider")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(sender.answer).to_contain_text("success 41.7%")
    for starter in starters()["starter"][1:]:
        press(page, starter["name"])
        sender.wait()
        expect(sender.lab).to_contain_text(starter["code"].split('"""')[1].rstrip("."))
        expect(sender.frame.locator(".vrw-refusal")).to_have_count(0)
    assert sender.drafts() == []

    sender.run(STUNT.replace("+ skill", "+ skil"))
    expect(page.locator(".cm-mistaken")).to_contain_text("+ skil >= 10")
    expect(page.locator(".cm-mistake")).to_contain_text("skil")
    sender.run(STUNT)
    expect(sender.shown).to_contain_text("Café <b>open</b>")
    type_in(sender.lab, "Skill", 2)
    expect(sender.answer).to_contain_text("41.7%")
    open_tab(sender.lab, "Sweep")
    expect(sender.frame.locator(".vrw-study-plot .main-svg").first).to_be_visible()
    link = sender.link()
    assert page.evaluate("navigator.clipboard.readText()") == link
    code, case = code_in_link(link)
    assert (code, tomllib.loads(case)["inputs"]) == (STUNT, {"skill": 2})
    assert "skill" in tomllib.loads(case)["sweep"]["vary"]
    assert faults(page, iframes=False) == []
    inside = page.locator("#result iframe").element_handle().content_frame()
    # The frame lies in the page's landmarks, under its heading.
    of_a_page = ("landmark-one-main", "page-has-heading-one", "region")
    assert faults(inside, rules={rule: {"enabled": False} for rule in of_a_page}) == []

    # From disk, with no network.
    friend = TryPage(on_a_phone)
    on_a_phone.open(link.removeprefix(host.url))
    expect(friend.editor).to_contain_text("A stunt on 2d6")
    expect(friend.shown).to_have_text("")
    friend.run()
    expect(friend.answer).to_be_in_viewport(ratio=1)
    expect(friend.answer).to_contain_text("41.7%")
    expect(friend.frame.locator(".vrw-study-plot .main-svg").first).to_be_visible()
    friend.run(STUNT.replace(">= 10", ">= 12"))
    expect(friend.answer).to_contain_text("16.7%")
    assert friend.page.evaluate("document.documentElement.scrollWidth") <= 390
    open_tab(friend.lab, "Share")
    for label, start in (("Save", b"format"), ("Export", b"<!"), ("Save picture", b"\x89PNG")):
        press(friend.lab, label)
        expect(friend.panel).to_contain_text("only if you trust the sender")
        with friend.page.expect_download() as coming:
            press(friend.panel, "Download")
        assert coming.value.path().read_bytes().startswith(start)
    press(friend.lab, "Copy for a forum")
    assert "A stunt on 2d6" in friend.panel.get_by_role("textbox").input_value()
    press(friend.panel, "Close")
    press(friend.lab, "Copy link")
    back = friend.panel.get_by_role("textbox").input_value()

    page.goto(f"{host.url}try.html#{back.partition('#')[2]}")
    expect(sender.editor).to_contain_text(">= 12")
    expect(sender.shown).to_have_text("")
    sender.run()
    expect(sender.answer).to_contain_text("16.7%")
    assert [draft["code"] for draft in sender.drafts()] == [STUNT]


def test_stop_bad_links_and_going_offline(visit, host):
    visitor = visit(host.url)
    try_page, page = TryPage(visitor), visitor.page
    visitor.open(fixture_link("stunt"))
    expect(page.locator("#status")).to_have_text("Works offline")
    visitor.context.set_offline(True)
    visitor.reload()
    expect(page.locator("#whose")).to_contain_text("came in a link")
    expect(try_page.shown).to_have_text("")
    try_page.editor.press("Shift+Enter")
    expect(try_page.answer).to_contain_text("58.3%")  # 7 or more, at the link's skill of 3.

    try_page.editor.fill("while True: pass")
    press(page, "Run")
    expect(try_page.lab).to_have_count(0)
    press(page, "Stop")
    expect(try_page.editor).to_have_text("while True: pass")
    try_page.run(STUNT)
    expect(try_page.answer).to_contain_text("58.3%")
    try_page.run("print(stunt)")
    expect(try_page.shown).to_contain_text("NameError")

    whole = fixture_link("stunt").partition("#")[2]
    for fragment, words in (
        (f"{whole[:80]}Z", "cut short or changed"),
        (packed(b" " * 2_000_000), "limit of 1 MB"),
        (packed(b'{"code": 1}'), "cut short or changed"),
        (f"v2.{'A' * 50_000}Z", "50,000 characters"),
        (whole[:60] + whole[61:], "cut short or changed"),
        ("v3.AAAAZ", "newer workbook"),
    ):
        page.evaluate("(fragment) => void (location.hash = fragment)", fragment)
        expect(page.locator("#alert")).to_contain_text(words)
        expect(try_page.editor).to_contain_text("print(stunt)")
    misfit = LinkedCode(STUNT, 'format = 3\nquestion = "own:stunt"\ninputs = { luck = 1 }')
    page.goto(to_code_link(visitor.url, misfit) + ").")
    expect(try_page.editor).to_contain_text("A stunt")
    try_page.run()
    expect(try_page.shown).to_contain_text("Not all of the case suits this code")
    expect(try_page.answer).to_contain_text("27.8%")


def test_a_changed_default_is_used_and_only_an_answer_is_done(visitor):
    """The chances are of 7, 10 and 8 or more on 2d6."""

    def rule(skill, other="luck"):
        body = f'return {{"clean": dice.roll("2d6") + skill + {other} >= 10}}'
        return f"@question\ndef stunt(dice, skill={skill}, {other}=0):\n    {body}\n"

    try_page, page = TryPage(visitor), visitor.page
    behind = try_page.frame.get_by_text("isn't running the code on screen")
    older = 'format = 3\nquestion = "own:stunt"\ninputs = { skill = 2, luck = 0 }'
    visitor.open(to_code_link(visitor.url, LinkedCode(rule(2), older)))
    try_page.run(rule(3))
    expect(try_page.answer).to_contain_text("58.3%")
    expect(behind).to_be_hidden()
    visitor.reload()
    try_page.run(rule(0))
    expect(try_page.answer).to_contain_text("16.7%")

    type_in(try_page.lab, "Skill", 2)
    expect(try_page.answer).to_contain_text("41.7%")
    type_in(try_page.lab, "Luck", 1)
    expect(try_page.answer).to_contain_text("58.3%")
    try_page.editor.fill(rule(0, "grit"))
    expect(behind).to_be_visible()
    try_page.run()
    expect(try_page.answer).to_contain_text("41.7%")
    expect(behind).to_be_hidden()

    try_page.run("import random\n" + rule(0).replace("10", "random.random()"))
    expect(try_page.frame.locator(".vrw-refusal")).to_be_visible()
    expect(page.locator("#doing")).not_to_contain_text("Done")


def test_code_from_0_2_0_runs_though_its_imports_have_moved(visitor):
    """In a link, and then as a draft. 2d6 comes to 10 or more in 6 of its 36 ways."""
    try_page, link = TryPage(visitor), fixture_link("moved-imports")
    old = code_in_link(link).code
    for module in ("basics.dice", "basics.rule", "odds.distribution"):
        assert f"from rules_lib.{module} import" in old
    visitor.open(link)
    try_page.run()
    expect(try_page.answer).to_contain_text("16.7%")
    expect(try_page.shown).to_contain_text("Throw Step Distribution")

    draft = {"code": old.replace(">= 10", ">= 7"), "case": "", "when": 1}
    visitor.stored({"draft:1": draft})
    visitor.open("try.html")
    expect(try_page.editor).to_contain_text(">= 7")
    try_page.run()
    expect(try_page.answer).to_contain_text("58.3%")
    expect(try_page.shown).to_contain_text("Throw Step Distribution")


def test_code_waits_only_for_the_packs_that_it_needs(visit, host):
    visitor = visit(host.url, service_workers="block")
    try_page, page, held = TryPage(visitor), visitor.page, []
    page.route("**/pack-more-*", lambda route: held.append(route))
    visitor.open("try.html")
    expect(try_page.answer).to_contain_text("27.8%")
    try_page.editor.fill(f"import colorsys, numpy.ma\nprint(numpy.ma.ones(3).sum())\n{STUNT}")
    press(page, "Run")
    expect(page.locator("#doing")).to_contain_text("needs more of Python")
    for route in held:
        route.continue_()
    expect(page.locator("#doing")).to_have_text("Done.", timeout=60_000)
    expect(try_page.shown).to_contain_text("3.0")
    expect(try_page.lab).to_be_visible()
    expect(page.locator(".cm-mistaken")).to_have_count(0)


def test_a_rule_too_slow_for_a_rough_figure_shows_progress_before_it_has_a_lab(visitor):
    try_page, page = TryPage(visitor), visitor.page
    visitor.open(to_code_link(visitor.url, LinkedCode(SLOW, "")))
    press(page, "Run")
    expect(page.locator("#progress")).to_be_visible()
    expect(page.locator("#doing")).to_contain_text("Working out slow")
    press(page, "Stop")
    expect(page.locator("#progress")).to_be_hidden()
    expect(try_page.editor).to_contain_text("def slow")


def test_drafts_are_never_lost(visitor, tmp_path):
    try_page, page = TryPage(visitor), visitor.page
    visitor.open(fixture_link("stunt"))
    mine = STUNT.replace("A stunt", "My stunt")
    try_page.editor.fill(mine)
    notebook = nbformat.reads(download(page.locator("#tools"), "Download notebook"), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.startswith("# My stunt on 2d6\n\nThis code began in a link")
    names = {"__name__": "__main__"}
    for cell in notebook.cells[1:-1]:
        exec(cell.source, names)
    assert "58.3%" in eval(notebook.cells[-1].source, names).answer.sentence  # The link's skill.
    exec(mine.replace("skill", "luck"), names)
    assert "suits this code" in eval(notebook.cells[-1].source, names).misfit.value

    # A changed link is still a stranger's, so it waits for Run in another tab too.
    other = TryPage(visitor.in_another_tab("try.html"))
    expect(other.editor).to_contain_text("My stunt")
    expect(other.shown).to_have_text("")
    other.editor.fill(mine + "# Second")
    expect(try_page.editor).to_contain_text("# Second")
    other.page.close()
    # As if a tab had written, and word of it hadn't come yet.
    ((key, draft),) = visitor.stored().items()
    visitor.stored({key: draft | {"code": "# Unseen"}})
    try_page.editor.fill(mine)
    assert sorted(draft["code"] for draft in try_page.drafts()) == ["# Unseen", mine]

    page.locator("#kept summary").click()
    (tmp_path / "backup.json").write_bytes(download(page.locator("#kept"), "Download a backup"))
    assert json.loads((tmp_path / "backup.json").read_bytes())["entries"][key]["code"] == mine
    try_page.editor.fill("# Later")
    for _ in range(2):
        page.locator("#kept input").set_input_files(tmp_path / "backup.json")
        expect(page.locator("#kept")).to_contain_text("Restored")
    assert sorted(draft["code"] for draft in try_page.drafts()) == ["# Later", "# Unseen", mine]

    count = page.locator("#drafts summary")
    count.press("Enter")
    press(page.get_by_role("group", name="# Later"), "Delete")
    expect(count).to_have_text("Your drafts (2)")
    expect(try_page.editor).to_contain_text("risky_move")
    assert faults(page, iframes=False) == []
    press(page.locator("#alert"), "Undo")
    expect(count).to_have_text("Your drafts (3)")
    press(page.get_by_role("group", name="# Later"), "Open")
    expect(try_page.editor).to_have_text("# Later")
